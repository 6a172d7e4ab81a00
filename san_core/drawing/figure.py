"""A result as a figure for slides, papers and notebooks: the photo, then each layer."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from san_core.drawing import slides
from san_core.drawing.captions import footnote, heading, wrapped
from san_core.drawing.description import Description
from san_core.drawing.fonts import families_for
from san_core.drawing.panels import Panel, draw_panel, panels_of
from san_core.drawing.parts import GAP, axes_at, legend, small_print
from san_core.errors import InputError
from san_core.language.catalogues import Language, load_language

FORMATS = ("png", "svg", "pdf")
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
MARK = b"Matplotlib"  # which signs its files
LAYOUTS = ("figure", "slide", "steps")
COLUMNS = 4
# In inches.
PANEL, TITLE, SUMMARY, LINE, FOOT, NARROWEST = 3.4, 0.35, 0.4, 0.28, 0.85, 7.25

Shown = tuple[Image.Image, Description]  # a result with its photo

_rendering = Lock()  # matplotlib's font caches are shared by all figures

# A question in a script that the font lacks is drawn with boxes, and needs no warning besides.
warnings.filterwarnings("ignore", "Glyph .* missing from font")


class AttentionFigure(Figure):
    """A Figure that a notebook shows by itself, without pyplot."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.__module__ = Figure.__module__  # by which gr.Plot knows a matplotlib figure

    def _repr_png_(self) -> bytes:
        return figure_file(self, "png")


def require_format(ending: str) -> str:
    kind = ending.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(
            "A figure's name must end in .png, .svg or .pdf, or in .html for the viewer."
        )
    return kind


def figure_file(figure: Figure, ending: str) -> bytes:
    """The same figure gives the same bytes, with no date and no random names."""
    file, kind = io.BytesIO(), require_format(ending)
    with _rendering, rc_context({"svg.hashsalt": "san"}):
        figure.savefig(file, format=kind, dpi=160, metadata=UNDATED.get(kind))
    return file.getvalue()


def still_picture(figure: Figure) -> bytes:
    """A light JPEG, to travel inside HTML."""
    file = io.BytesIO()
    with _rendering:
        figure.savefig(file, format="jpeg", dpi=100, pil_kwargs={"quality": 88})
    return file.getvalue()


def pdf_file(pages: Sequence[Figure]) -> bytes:
    file = io.BytesIO()
    with _rendering, PdfPages(file, metadata=UNDATED["pdf"]) as document:
        for page in pages:
            document.savefig(page, dpi=160)
    return file.getvalue()


def draw_figure(
    photo: Image.Image,
    result: Description,
    style: str,
    layout: str = "figure",
    language: str = "en",
) -> AttentionFigure:
    if layout not in LAYOUTS:
        raise InputError(f"The layout must be figure, slide or steps, not {layout!r}.")
    if layout == "steps":
        raise InputError("The steps are several slides: save them as .pdf, or call `steps()`.")
    say = load_language(language)
    panels = panels_of(photo, result, style, say)
    with _new_figure(say, result) as figure:
        (slides.whole if layout == "slide" else _figure)(figure, panels, result, style, say)
    return figure


def draw_steps(
    photo: Image.Image, result: Description, style: str, language: str = "en"
) -> list[AttentionFigure]:
    """Slides that build up: the photo and the question, each layer, and the answer."""
    say, figures = load_language(language), []
    overview, *layers = panels_of(photo, result, style, say)
    panels = [Panel(photo, ""), *layers, overview if overview.numbers or not layers else layers[-1]]
    for number in range(len(panels)):
        with _new_figure(say, result) as figure:
            slides.step(figure, panels, result, style, say, number)
        figures.append(figure)
    return figures


def draw_pair(first: Shown, second: Shown, style: str, language: str = "en") -> AttentionFigure:
    say = load_language(language)
    with _new_figure(say, first[1], second[1]) as figure:
        for side, (photo, result) in enumerate((first, second)):
            slides.half(figure, panels_of(photo, result, style, say), result, say, side)
        slides.between_halves(figure, first[1] if first[1]["attention"] else result, style, say)
    return figure


@contextmanager
def _new_figure(say: Language, *results: Description) -> Iterator[AttentionFigure]:
    """Of a slide's size. Its text gets a font that has the letters of these results."""
    with _rendering:
        families = families_for(say, " ".join(heading(result, say) for result in results))
        with rc_context({"font.family": families}):
            figure = AttentionFigure(figsize=slides.SLIDE)
            yield figure
            for text in figure.findobj(Text):  # this also makes the ticks, which are otherwise late
                text.set_fontfamily(families)


def _figure(
    figure: Figure, panels: Sequence[Panel], result: Description, style: str, say: Language
) -> None:
    photo = panels[0].picture
    columns, rows = min(len(panels), COLUMNS), math.ceil(len(panels) / COLUMNS)
    tall = PANEL * np.clip(photo.height / photo.width, 0.3, 1.4)
    pitch = TITLE + tall + SUMMARY * any(panel.summary for panel in panels)
    width = max(columns * (PANEL + GAP) + GAP, NARROWEST)
    lines = wrapped(heading(result, say), int(width * 8))
    caption = wrapped(footnote(result, say), int((width - 3.6) * 13))
    top = GAP + LINE * len(lines)
    height = top + rows * pitch + max(FOOT, 0.2 * len(caption) + 2 * GAP)
    figure.set_size_inches(width, height)

    # parse_math: a $ in a question is a dollar, not the start of a formula.
    figure.suptitle("\n".join(lines), y=1 - GAP / height, size=14, parse_math=False)
    margin = (width - columns * (PANEL + GAP) + GAP) / 2
    for at, panel in enumerate(panels):
        row, column = divmod(at, COLUMNS)
        place = (margin + column * (PANEL + GAP), top + TITLE + row * pitch)
        draw_panel(axes_at(figure, *place, PANEL, tall), panel, size=12)

    foot = top + rows * pitch + GAP
    small_print(figure, GAP, foot, caption, size=10)
    legend(figure, width - 3.1, foot, result, style, say, size=9)
