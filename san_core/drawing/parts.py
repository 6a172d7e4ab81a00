"""The parts that figures and slides share. Places and sizes are in inches from the top left."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from san_core.drawing.captions import wrapped
from san_core.drawing.description import Description
from san_core.drawing.outline import LEGEND
from san_core.drawing.scale import colour_table, ticks
from san_core.language.catalogues import Language

GAP = 0.15


def axes_at(figure: Figure, left: float, down: float, across: float, high: float) -> Axes:
    width, height = figure.get_size_inches()
    return figure.add_axes(
        (left / width, 1 - (down + high) / height, across / width, high / height)
    )


def small_print(figure: Figure, left: float, down: float, lines: list[str], size: float) -> None:
    width, height = figure.get_size_inches()
    place = (left / width, 1 - down / height)
    figure.text(*place, "\n".join(lines), size=size, va="top", color="#444", parse_math=False)


def legend(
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
        return small_print(figure, left, down, wrapped(say(LEGEND), 44), size)
    axes = axes_at(figure, left, down, 2.75 * size / 9, 0.14)
    axes.imshow(colour_table(style)[None], extent=(0, 1, 0, 1), aspect="auto")
    places, labels = zip(*ticks(len(result["attention"][0]) ** 2), strict=True)
    axes.set_xticks(places, list(map(say, labels)), size=size)
    axes.set_yticks([])
    axes.set_xlabel(say("a region's share of the attention"), size=size, labelpad=2)
