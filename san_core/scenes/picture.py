"""Draws a scene."""

import math
from functools import lru_cache
from typing import Any

from PIL import Image, ImageDraw

from san_core.errors import InputError
from san_core.scenes.world import COLOURS, SHAPES, Scene

BACKGROUND = (250, 249, 245)
PICTURE_SIZE = 512

_SIZE_LIMITS = (32, 2048)
_STENCIL = 1024  # shapes are drawn this large once, and shrinking them smooths their edges
_DARKER = 0.7
_EDGE = 0.022  # of an object's width; a darker edge keeps yellow visible on a projector

Point = tuple[float, float]


def draw(scene: Scene, size: int = PICTURE_SIZE) -> Image.Image:
    """The scene as an RGB picture, `size` pixels a side."""
    low, high = _SIZE_LIMITS
    if not low <= size <= high:
        raise InputError(f"A scene cannot be drawn at {size} pixels; choose {low} to {high}.")
    picture = Image.new("RGB", (size, size), BACKGROUND)
    for item in scene.objects:
        x0, y0, x1, _ = (edge * size for edge in item.box)
        whole, inside = _masks(item.shape, round(x1 - x0))
        corner, colour = (round(x0), round(y0)), COLOURS[item.colour]
        picture.paste(tuple(round(_DARKER * channel) for channel in colour), corner, whole)
        picture.paste(colour, corner, inside)
    return picture


def picture_json() -> dict[str, Any]:
    """What demo/static/browser/scenes.js draws a scene from."""
    look = {"background": BACKGROUND, "size": PICTURE_SIZE, "edge": _EDGE, "darker": _DARKER}
    outlines = {shape: [(round(x, 4), round(y, 4)) for x, y in _outline(shape)] for shape in SHAPES}
    return look | {"colours": COLOURS, "outlines": outlines}


@lru_cache(maxsize=256)
def _masks(shape: str, width: int) -> tuple[Image.Image, ...]:
    return tuple(s.resize((width, width), Image.Resampling.BOX) for s in _stencils(shape))


@lru_cache
def _stencils(shape: str) -> tuple[Image.Image, Image.Image]:
    """The shape with its edge, and without."""
    pen = _EDGE * _STENCIL
    points = [
        (_STENCIL / 2 + x * (_STENCIL - pen) / 2, _STENCIL / 2 + y * (_STENCIL - pen) / 2)
        for x, y in _outline(shape)
    ]

    def stencil(edge: int) -> Image.Image:
        image = Image.new("L", (_STENCIL, _STENCIL))
        canvas = ImageDraw.Draw(image)
        canvas.polygon(points, fill=255)
        canvas.line([*points, points[0]], fill=edge, width=round(pen))
        for point in points:
            canvas.circle(point, pen / 2, fill=edge)
        return image

    return stencil(255), stencil(0)


def _outline(shape: str) -> list[Point]:
    """Corners within -1..1, with y pointing down."""
    match shape:
        case "circle":
            return _arc(0, 0.96, 0, 360)
        case "square":
            return _four_turns([(0.86, 0.86)])
        case "triangle":
            return [(0, -0.9), (1, 0.86), (-1, 0.86)]
        case "diamond":
            return [(0, -1), (0.74, 0), (0, 1), (-0.74, 0)]
        case "star":
            spokes = [(0.46 if i % 2 else 1.05, math.radians(36 * i)) for i in range(10)]
            return [(r * math.sin(a), 0.09 - r * math.cos(a)) for r, a in spokes]
        case "cross":
            return _four_turns([(0.96, -0.3), (0.96, 0.3), (0.3, 0.3)])
        case "heart":
            return [_heart(math.radians(angle)) for angle in range(0, 360, 3)]
        case _:  # the moon: two arcs that meet at its horns
            return _arc(0.2, 1, 60, 300) + _arc(0.7, math.sqrt(0.75), 270, 90)


def _arc(centre_x: float, radius: float, start: int, end: int) -> list[Point]:
    angles = map(math.radians, range(start, end, 3 if end > start else -3))
    return [(centre_x + radius * math.cos(a), radius * math.sin(a)) for a in angles]


def _four_turns(points: list[Point]) -> list[Point]:
    turned = (complex(*point) * 1j**turn for turn in range(4) for point in points)
    return [(z.real, z.imag) for z in turned]


def _heart(t: float) -> Point:
    height = 13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)
    return math.sin(t) ** 3, -(height + 2.5) / 15.5
