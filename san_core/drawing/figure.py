"""A result as a figure for slides, papers and notebooks: the photo, then each layer."""

import io
import math
import textwrap
import warnings
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from san_core.data.example import Box
from san_core.drawing.overlay import overlay
from san_core.drawing.scale import colour_table, ticks
from san_core.errors import InputError

if TYPE_CHECKING:
    from san_core.result import Result

FORMATS = ("png", "svg", "pdf")
COLUMNS = 4
# In inches.
PANEL, GAP, TITLE, LINE, FOOT, NARROWEST = 3.4, 0.15, 0.35, 0.28, 0.85, 7.25

_rendering = Lock()  # matplotlib's font caches are shared by all figures

# A question in a script that the font lacks is drawn with boxes, and needs no warning besides.
warnings.filterwarnings("ignore", "Glyph .* missing from font")


class AttentionFigure(Figure):
    """A Figure that a notebook shows by itself, without pyplot."""

    def _repr_png_(self) -> bytes:
        return figure_file(self, "png")


def figure_file(figure: Figure, ending: str) -> bytes:
    kind = ending.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError("A figure's name must end in .png, .svg or .pdf.")
    file = io.BytesIO()
    with _rendering:
        figure.savefig(file, format=kind, dpi=160)
    return file.getvalue()


def draw_figure(result: "Result", style: str) -> AttentionFigure:
    table = colour_table(style)
    pictures = [result.photo, *(overlay(result.photo, p, style) for p in result.attention)]
    columns, rows = min(len(pictures), COLUMNS), math.ceil(len(pictures) / COLUMNS)
    tall = PANEL * np.clip(result.photo.height / result.photo.width, 0.3, 1.4)
    width = max(columns * (PANEL + GAP) + GAP, NARROWEST)
    heading = textwrap.wrap(_printable(f"{result.question}  →  {_verdict(result)}"), int(width * 8))
    caption = textwrap.wrap(_printable(_caption(result)), int((width - 3.6) * 13))
    top = GAP + LINE * len(heading)
    height = top + rows * (TITLE + tall) + max(FOOT, 0.2 * len(caption) + 2 * GAP)
    figure = AttentionFigure(figsize=(width, height))

    def axes_at(left: float, down: float, across: float, high: float) -> Axes:
        return figure.add_axes(
            (left / width, 1 - (down + high) / height, across / width, high / height)
        )

    # parse_math: a $ in a question is a dollar, not the start of a formula.
    figure.suptitle("\n".join(heading), y=1 - GAP / height, size=14, parse_math=False)
    margin = (width - columns * (PANEL + GAP) + GAP) / 2
    for at, (picture, title) in enumerate(zip(pictures, ["Photo", *result.titles], strict=True)):
        row, column = divmod(at, COLUMNS)
        down = top + TITLE + row * (TITLE + tall)
        axes = axes_at(margin + column * (PANEL + GAP), down, PANEL, tall)
        axes.imshow(picture)
        axes.set_axis_off()
        for change, boxes in (
            ("blocked", result.experiment.block.get(at, ())),
            ("forced", result.experiment.force.get(at, ())),
        ):
            title += f" ({change})" * bool(boxes)
            for box in boxes:
                _outline(axes, box, picture.size, hatched=change == "blocked")
        axes.set_title(title, size=12)

    foot = top + rows * (TITLE + tall) + GAP
    place = (GAP / width, 1 - foot / height)
    figure.text(*place, "\n".join(caption), size=10, va="top", color="#444", parse_math=False)
    if len(result.attention):
        _legend(axes_at(width - 3.1, foot, 2.75, 0.14), table, result.attention[0].size)
    return figure


def _printable(text: str) -> str:
    """Control characters would make an SVG file invalid."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _verdict(result: "Result") -> str:
    return f"{result.answer} ({result.top[0][1]:.0%}{', unsure' * result.unsure})"


def _caption(result: "Result") -> str:
    parts = [
        f"Model {result.model}, {'taught where to look' if result.guided else 'answers only'}."
    ]
    if result.experiment:
        parts.append(f"Experiment: {result.experiment}.")
    if result.unknown_words:
        parts.append(f"Unknown words: {', '.join(result.unknown_words)}.")
    return " ".join(parts)


def _outline(axes: Axes, box: Box, size: tuple[int, int], hatched: bool) -> None:
    x0, y0, x1, y1 = np.multiply(box, size * 2) - 0.5
    hatch = "//" if hatched else None
    axes.add_patch(Rectangle((x0, y0), x1 - x0, y1 - y0, fill=False, ec="#4cc9f0", hatch=hatch))


def _legend(axes: Axes, table: np.ndarray, regions: int) -> None:
    axes.imshow(table[None], extent=(0, 1, 0, 1), aspect="auto")
    places, labels = zip(*ticks(regions), strict=True)
    axes.set_xticks(places, labels, size=9)
    axes.set_yticks([])
    axes.set_xlabel("a region's share of the attention", size=9, labelpad=2)
