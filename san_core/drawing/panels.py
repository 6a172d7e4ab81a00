"""The row of pictures in a figure or a slide: the photo, then each layer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke
from PIL import Image, ImageOps

from san_core.drawing.description import Description, overview_title
from san_core.drawing.outline import Point, label_places, layer_colour, moved, outline_of, summaries
from san_core.drawing.overlay import outlined, overlay
from san_core.drawing.scale import colour_table
from san_core.language.catalogues import Language
from san_core.system.messages import Message

OUTLINED_SIZE = (900, 900)  # a small photo is enlarged, so that its lines are smooth


@dataclass
class Panel:
    picture: Image.Image
    title: str
    summary: str = ""
    numbers: dict[int, Point] = field(default_factory=dict)  # by layer
    arrows: list[tuple[Point, Point]] = field(default_factory=list)
    boxes: list[tuple[str, Sequence[float]]] = field(default_factory=list)  # forced or blocked


def panels_of(photo: Image.Image, result: Description, style: str, say: Language) -> list[Panel]:
    colour_table(style)  # refuses a style that there is not
    maps = [np.array(weights, dtype=np.float32) for weights in result["attention"]]
    if style == "outline" and maps:
        panels = _outlined_panels(ImageOps.contain(photo, OUTLINED_SIZE), result, maps, say)
    else:
        pictures = (overlay(photo, weights, style) for weights in maps)
        panels = [Panel(photo, "Photo"), *map(Panel, pictures, result["titles"])]
    steering = {"blocked": result["experiment"]["block"], "forced": result["experiment"]["force"]}
    for change, by_layer in steering.items():
        for layer, boxes in by_layer.items():
            if boxes:
                panels[layer].title = Message("{0} ({1})", panels[layer].title, Message(change))
            panels[layer].boxes += [(change, box) for box in boxes]
    for panel in panels:
        panel.title = say(panel.title)
        panel.summary = panel.summary.replace(", ", "\n")
    return panels


def _outlined_panels(
    photo: Image.Image, result: Description, maps: Sequence[np.ndarray], say: Language
) -> list[Panel]:
    outlines = [outline_of(weights) for weights in maps]
    by_layer = dict(enumerate(outlines, start=1))
    first = Panel(photo, "Photo")
    if len(maps) > 1:
        first = Panel(outlined(photo, by_layer, grey=False), overview_title(len(maps)))
        first.numbers = label_places(by_layer)
    if not result["parallel"]:
        first.arrows = [
            (a.centre, b.centre) for a, b in pairwise(outlines) if a and b and moved(a, b)
        ]
    lines = summaries(outlines, result["parallel"], say)
    pictures = (overlay(photo, weights, "outline", at + 1) for at, weights in enumerate(maps))
    return [first, *map(Panel, pictures, result["titles"], lines)]


def draw_panel(axes: Axes, panel: Panel, size: float, captioned: bool = True) -> None:
    """`size` is the title's, in points."""

    def pixel(point: Sequence[float]) -> tuple[float, float]:
        return point[0] * panel.picture.width - 0.5, point[1] * panel.picture.height - 0.5

    axes.imshow(panel.picture)
    axes.set_axis_off()
    axes.set_title(panel.title * captioned, size=size)
    edged = [withStroke(linewidth=size / 4, foreground="black")]
    for change, box in panel.boxes:
        (x0, y0), (x1, y1) = pixel(box[:2]), pixel(box[2:])
        hatch = "//" if change == "blocked" else None
        pen: dict[str, Any] = {"fill": False, "ec": "white", "lw": size / 10, "path_effects": edged}
        axes.add_patch(Rectangle((x0, y0), x1 - x0, y1 - y0, hatch=hatch, **pen))
    for start, end in panel.arrows:
        arrow = {"arrowstyle": "simple", "mutation_scale": 2 * size, "path_effects": edged}
        tail = pixel(np.average([start, end], axis=0, weights=(3, 1)).tolist())
        axes.annotate("", pixel(end), tail, arrowprops=arrow | {"color": "white"})
    for layer, (x, y) in panel.numbers.items():
        disc = {"boxstyle": "circle,pad=0.2", "fc": layer_colour(layer), "lw": size / 10}
        place = pixel((min(max(x, 0.05), 0.95), min(max(y, 0.07), 0.93)))
        axes.text(*place, str(layer), size=size, weight="bold", ha="center", va="center", bbox=disc)
    if panel.summary and captioned:
        axes.annotate(
            panel.summary,
            (0.5, 0),
            (0, -size / 3),
            "axes fraction",
            "offset points",
            size=0.8 * size,
            ha="center",
            va="top",
        )
