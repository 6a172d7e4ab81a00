"""A result as a figure for slides, papers and notebooks: the photo, then each layer."""

import io
import math
import warnings
from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from san_core.drawing.captions import asked, footnote, heading, said, wrapped
from san_core.drawing.description import Description
from san_core.drawing.fonts import families_for
from san_core.drawing.outline import LEGEND
from san_core.drawing.panels import Panel, draw_panel, panels_of
from san_core.drawing.scale import colour_table, ticks
from san_core.errors import InputError
from san_core.language.catalogues import Language, load_language

FORMATS = ("png", "svg", "pdf")
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
MARK = b"Matplotlib"  # which signs its files
LAYOUTS = ("figure", "slide")
HEADLINE = "headline"
COLUMNS = 4
# In inches.
PANEL, GAP, TITLE, LINE, FOOT, NARROWEST = 3.4, 0.15, 0.35, 0.28, 0.85, 7.25
SUMMARY = 0.4
SLIDE = (12, 6.75)  # 1920x1080 as PNG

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


def draw_figure(
    photo: Image.Image,
    result: Description,
    style: str,
    layout: str = "figure",
    language: str = "en",
) -> AttentionFigure:
    colour_table(style)  # refuses a style that there is not
    require_layout(layout)
    draw = _slide if layout == "slide" else _figure
    say = load_language(language)
    panels = panels_of(photo, result, style, say)
    with _rendering:
        families = families_for(say, heading(result, say))
        figure = draw(panels, result, style, say)
        for text in figure.findobj(Text):
            text.set_fontfamily(families)
            if text.get_gid() == HEADLINE:
                _shrink_to_fit(text, figure.dpi)
    return figure


def require_layout(layout: str) -> None:
    if layout not in LAYOUTS:
        raise InputError(f"The layout must be {' or '.join(LAYOUTS)}, not {layout!r}.")


def _figure(
    panels: Sequence[Panel], result: Description, style: str, say: Language
) -> AttentionFigure:
    photo = panels[0].picture
    columns, rows = min(len(panels), COLUMNS), math.ceil(len(panels) / COLUMNS)
    tall = PANEL * np.clip(photo.height / photo.width, 0.3, 1.4)
    pitch = TITLE + tall + SUMMARY * any(panel.summary for panel in panels)
    width = max(columns * (PANEL + GAP) + GAP, NARROWEST)
    lines = wrapped(heading(result, say), int(width * 8))
    caption = wrapped(footnote(result, say), int((width - 3.6) * 13))
    top = GAP + LINE * len(lines)
    height = top + rows * pitch + max(FOOT, 0.2 * len(caption) + 2 * GAP)
    figure = AttentionFigure(figsize=(width, height))

    # parse_math: a $ in a question is a dollar, not the start of a formula.
    figure.suptitle("\n".join(lines), y=1 - GAP / height, size=14, parse_math=False)
    margin = (width - columns * (PANEL + GAP) + GAP) / 2
    for at, panel in enumerate(panels):
        row, column = divmod(at, COLUMNS)
        place = (margin + column * (PANEL + GAP), top + TITLE + row * pitch)
        draw_panel(_axes(figure, *place, PANEL, tall), panel, size=12)

    foot = top + rows * pitch + GAP
    _small_print(figure, GAP, foot, caption, size=10)
    _legend(figure, width - 3.1, foot, result, style, say, size=9)
    return figure


def _slide(
    panels: Sequence[Panel], result: Description, style: str, say: Language
) -> AttentionFigure:
    width, margin, foot = SLIDE[0], 0.3, SLIDE[1] - 0.9
    figure = AttentionFigure(figsize=SLIDE)
    _headline(figure, 0.45, asked(result, say), "normal")
    _headline(figure, 1.1, said(result, say), "bold")

    photo, top = panels[0].picture, 1.45
    summarised = any(panel.summary for panel in panels)

    def arranged(columns: int) -> tuple[float, int, float]:
        """The pictures' width, the columns, and the titles' size in points."""
        rows = math.ceil(len(panels) / columns)
        size = min(20, 60 / columns, 30 / rows)
        room = (foot - top) / rows - size / 72 * (1.7 + 2.6 * summarised)
        across = (width - 2 * margin + GAP) / columns - GAP
        return min(across, room * photo.width / photo.height), columns, size

    across, columns, size = max(map(arranged, range(1, len(panels) + 1)))
    tall, rows = across * photo.height / photo.width, math.ceil(len(panels) / columns)
    step, pitch = max(across + GAP, size / 6), tall + size / 72 * (1.7 + 2.6 * summarised)
    left = (width - columns * step + step - across) / 2
    down = (top + foot - rows * pitch) / 2 + size / 72 * 1.7
    for at, panel in enumerate(panels):
        row, column = divmod(at, columns)
        draw_panel(
            _axes(figure, left + column * step, down + row * pitch, across, tall), panel, size
        )

    _small_print(figure, margin, foot + 0.1, wrapped(footnote(result, say), 60)[:3], size=14)
    _legend(figure, width - 4.4, foot + 0.1, result, style, say, size=12)
    return figure


def _headline(figure: Figure, down: float, words: str, weight: str) -> None:
    """Across a slide, in type as large as fits. A long one takes two lines or three."""
    lines = wrapped(words, max(70, len(words) // 3 + 20))
    text = figure.text(0.5, 1 - down / SLIDE[1], "\n".join(lines), size=30, parse_math=False)
    text.set(ha="center", va="center", weight=weight, gid=HEADLINE)


def _shrink_to_fit(text: Text, dpi: float) -> None:
    across, high = np.divide(text.get_window_extent().size, dpi)
    text.set_fontsize(30 / max(1, across / (SLIDE[0] - 0.6), high / 0.7))


def _axes(figure: Figure, left: float, down: float, across: float, high: float) -> Axes:
    """In inches from the top left corner."""
    width, height = figure.get_size_inches()
    return figure.add_axes(
        (left / width, 1 - (down + high) / height, across / width, high / height)
    )


def _small_print(figure: Figure, left: float, down: float, lines: list[str], size: float) -> None:
    width, height = figure.get_size_inches()
    place = (left / width, 1 - down / height)
    figure.text(*place, "\n".join(lines), size=size, va="top", color="#444", parse_math=False)


def _legend(
    figure: Figure,
    left: float,
    down: float,
    result: Description,
    style: str,
    say: Language,
    size: float,
) -> None:
    if not result["attention"]:
        return
    if style == "outline":
        return _small_print(figure, left, down, wrapped(say(LEGEND), 44), size)
    axes = _axes(figure, left, down, 2.75 * size / 9, 0.14)
    axes.imshow(colour_table(style)[None], extent=(0, 1, 0, 1), aspect="auto")
    places, labels = zip(*ticks(len(result["attention"][0]) ** 2), strict=True)
    axes.set_xticks(places, list(map(say, labels)), size=size)
    axes.set_yticks([])
    axes.set_xlabel(say("a region's share of the attention"), size=size, labelpad=2)
