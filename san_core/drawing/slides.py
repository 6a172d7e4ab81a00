"""Slides of 16:9, in type for a projector: a result whole, step by step, or beside another."""

import math
from collections.abc import Sequence
from dataclasses import replace

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from san_core.drawing.captions import asked, footnote, said, wrapped
from san_core.drawing.description import Description
from san_core.drawing.outline import layer_colour
from san_core.drawing.panels import Panel, draw_panel
from san_core.drawing.parts import GAP, axes_at, legend, small_print
from san_core.language.catalogues import Language

WIDTH, HEIGHT = SLIDE = (12, 6.75)  # inches: 1920x1080 as PNG
MARGIN, FOOT = 0.3, HEIGHT - 0.9
Area = tuple[float, float, float, float]  # left, top, width and height


def whole(
    figure: Figure, panels: Sequence[Panel], result: Description, style: str, say: Language
) -> None:
    across = WIDTH - 2 * MARGIN
    _fitted(figure, asked(result, say), (MARGIN, 0.1, across, 0.7))
    _fitted(figure, said(result, say), (MARGIN, 0.75, across, 0.7), weight="bold")
    _grid(figure, panels, (MARGIN, 1.45, across, FOOT - 1.45))
    _foot(figure, result, style, say)


def step(
    figure: Figure,
    panels: Sequence[Panel],
    result: Description,
    style: str,
    say: Language,
    number: int,
) -> None:
    """`panels` has one for each step. The picture keeps its place, and the list beside it grows."""
    _fitted(figure, asked(result, say), (MARGIN, 0.1, WIDTH - 2 * MARGIN, 0.8), size=34)
    room, picture = (7.3, FOOT - 1.05), panels[0].picture
    across = min(room[0], room[1] * picture.width / picture.height)
    tall = across * picture.height / picture.width
    left = MARGIN + (room[0] - across) / 2
    axes = axes_at(figure, left, 1 + (room[1] - tall) / 2, across, tall)
    draw_panel(axes, panels[number], 26, captioned=False)

    left, pitch = 2 * MARGIN + room[0], room[1] / max(3, len(panels) - 1)
    wide, layers = WIDTH - MARGIN - left, panels[1:-1]
    for at, layer in enumerate(layers[:number]):
        top, colour = 1 + at * pitch, layer_colour(at + 1)
        title = (left + 0.1, top + 0.07 * pitch, wide - 0.2, 0.3 * pitch)
        _fitted(figure, layer.title, title, align="left", weight="bold", ground=colour)
        lines = (left, top + 0.45 * pitch, wide, 0.5 * pitch)
        _fitted(figure, layer.summary, lines, size=22, align="left")
    if number > len(layers):
        place = (left, 1 + len(layers) * pitch, wide, pitch)
        _fitted(figure, said(result, say), place, size=40, align="left", weight="bold")
    _foot(figure, result, style if number else "", say)


def half(
    figure: Figure, panels: Sequence[Panel], result: Description, say: Language, side: int
) -> None:
    """One of two results, on the left for `side` 0. Its outlines share one picture."""
    across = WIDTH / 2 - 1.5 * MARGIN
    left = MARGIN + side * (across + MARGIN)
    _fitted(figure, asked(result, say), (left, 0.1, across, 0.85), size=26)
    _fitted(figure, said(result, say), (left, 0.95, across, 0.6), weight="bold")
    maps = panels[:1] if panels[0].numbers else panels[1:]
    _grid(figure, maps or panels, (left, 1.6, across, FOOT - 2.1), summaries=False)
    _fitted(figure, footnote(result, say), (left, FOOT - 0.45, across, 0.6), size=18)


def between_halves(figure: Figure, result: Description, style: str, say: Language) -> None:
    figure.add_artist(Line2D((0.5, 0.5), (0.13, 0.97), color="#bbb"))
    legend(figure, WIDTH / 2 - 1.85, HEIGHT - 0.68, result, style, say, size=11)


def _foot(figure: Figure, result: Description, style: str, say: Language) -> None:
    small_print(figure, MARGIN, FOOT + 0.1, wrapped(footnote(result, say), 60)[:3], size=14)
    if style:
        legend(figure, WIDTH - 4.4, FOOT + 0.1, result, style, say, size=12)


def _grid(figure: Figure, panels: Sequence[Panel], area: Area, summaries: bool = True) -> None:
    """In as many columns as make the pictures largest."""
    (left, top, width, height), photo = area, panels[0].picture
    lines = 1.7 + 2.6 * (summaries and any(panel.summary for panel in panels))

    def arranged(columns: int) -> tuple[float, int, float]:
        """The pictures' width, the columns, and the titles' size in points."""
        rows = math.ceil(len(panels) / columns)
        size = min(
            20, (5.3 if summaries else 8) * width / columns, (30 if summaries else 40) / rows
        )
        room = height / rows - size / 72 * lines
        return min((width + GAP) / columns - GAP, room * photo.width / photo.height), columns, size

    across, columns, size = max(map(arranged, range(1, len(panels) + 1)))
    tall, rows = across * photo.height / photo.width, math.ceil(len(panels) / columns)
    stride, pitch = max(across + GAP, size / 6), tall + size / 72 * lines
    left += (width - columns * stride + stride - across) / 2
    top += (height - rows * pitch) / 2 + size / 72 * 1.7
    for at, panel in enumerate(panels):
        row, column = divmod(at, columns)
        axes = axes_at(figure, left + column * stride, top + row * pitch, across, tall)
        draw_panel(axes, panel if summaries else replace(panel, summary=""), size)


def _fitted(
    figure: Figure,
    words: str,
    area: Area,
    size: float = 30,
    align: str = "center",
    weight: str = "normal",
    ground: str = "",
) -> None:
    """On as many lines as let the type be largest, up to `size`, within the area."""
    left, top, width, height = area
    x = left + width / 2 * (align == "center")
    text = figure.text(x / WIDTH, 1 - (top + height / 2) / HEIGHT, "", parse_math=False)
    text.set(ha=align, va="center", weight=weight, size=size)
    if ground:
        text.set_bbox({"boxstyle": "round,pad=0.2", "fc": ground})

    def tried(columns: int) -> tuple[float, int, str]:
        lines = "\n".join(line for part in words.split("\n") for line in wrapped(part, columns))
        text.set_text(lines)
        across, high = (side / figure.dpi for side in text.get_window_extent().size)
        return size / max(1, across / width, high / height), columns, lines

    longest = max(map(len, words.split()), default=1)
    splits = {max(min(longest, 20), 2 * len(words) // count + 1) for count in (1, 3, 4, 5, 7)}
    points, _, lines = max(map(tried, splits))
    text.set(text=lines, size=points)
