"""Where a layer looked, as one area. viewer/static/outline.js applies the same rule.

Nothing but the map decides the area, and the rule is the same for every map.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np

from san_core.system.messages import Message, with_ids

SIDE = 84  # the map is enlarged to this many points a side
BLUR = 0.05  # of the photo's side: 0.7 of a region, where there are 14 across
HOLDS = 0.7  # the area is the smallest with this share of the attention,
LEAST = 1.5  # less whatever has under this many even shares
FAINT = 0.45  # a map whose area is left with less of the attention gets no outline
FOCUSED = 0.25  # of the photo, at most
MOSTLY = 0.7  # of an outline's attention, for a word such as "stayed" or "left" to be true of it

LEGEND = Message(
    "Outline: the smallest area with {0} of the smoothed attention, less any part "
    "under {1} times an even share.",
    f"{HOLDS:.0%}",
    LEAST,
)
# Light, so that they stand out on grey, and apart for every common kind of colour blindness.
LAYER_COLOURS = ("#2ec4ff", "#ffa81f", "#ff8fd8", "#f4f06a", "#ffffff", "#3ddc97")

Point = tuple[float, float]  # in fractions of the photo


def layer_colour(layer: int) -> str:
    """Layers count from 1."""
    return LAYER_COLOURS[(layer - 1) % len(LAYER_COLOURS)]


def rule_json() -> dict[str, Any]:
    numbers = {"side": SIDE, "blur": BLUR, "holds": HOLDS, "least": LEAST, "faint": FAINT}
    return numbers | {"mostly": MOSTLY, "focused": FOCUSED, "legend": with_ids(LEGEND)}


@dataclass(frozen=True, eq=False)
class Outline:
    density: np.ndarray  # (SIDE, SIDE), in even shares
    edge: float  # the density along the line

    @property
    def inside(self) -> np.ndarray:
        return self.density >= self.edge

    @property
    def area(self) -> float:
        return float(self.inside.mean())

    @property
    def held(self) -> float:
        """The share of the attention inside."""
        return float(self.density[self.inside].sum() / self.density.size)

    @cached_property
    def peak(self) -> tuple[int, int]:
        """The row and column inside that has the most outlined attention around it."""
        bell, inside = _bell(2 * BLUR), self.inside
        around = inside * (bell @ (inside * self.density) @ bell)
        return divmod(
            int(np.argmax(around > (1 - 1e-4) * around.max())), SIDE
        )  # of ties, the first

    @property
    def centre(self) -> Point:
        row, column = self.peak
        return (column + 0.5) / SIDE, (row + 0.5) / SIDE


def label_places(by_layer: Mapping[int, Outline | None]) -> dict[int, Point]:
    """On each line: over the highest look, under the next and so on, so that they seldom meet."""
    places = {}
    looks = sorted((found.peak[0], layer, found) for layer, found in by_layer.items() if found)
    for step, (row, layer, found) in zip(cycle((-1, 1)), looks):
        column, inside = found.peak[1], found.inside
        while 0 <= row + step < SIDE and inside[row, column]:
            row += step
        places[layer] = ((column + 0.5) / SIDE, (row + 0.5) / SIDE)
    return places


def _bell(width: float) -> np.ndarray:
    points = np.arange(SIDE)
    return np.exp(-0.5 * ((points[:, None] - points) / (width * SIDE)) ** 2)


def outline_of(weights: np.ndarray) -> Outline | None:
    """None for a map that is too flat to have one."""
    regions = ((np.arange(SIDE) + 0.5) * len(weights) / SIDE).astype(int)
    spread = _bell(BLUR) @ np.eye(len(weights))[regions]
    spread /= spread.sum(axis=1, keepdims=True)  # so that a flat map stays flat up to its border
    density = spread @ weights @ spread.T
    density /= density.mean()
    falling = np.sort(density, axis=None)[::-1]
    edge = falling[np.searchsorted(falling.cumsum(), HOLDS * density.size)]
    outline = Outline(density, max(LEAST, float(edge) - 1e-6))
    return outline if outline.held >= FAINT else None


def _share(look: Outline, within: np.ndarray) -> float:
    """Of the attention in its outline."""
    return float(look.density[look.inside & within].sum() / look.density[look.inside].sum())


def moved(before: Outline, after: Outline) -> bool:
    """Whether the later look has left the earlier one. One that only grew around it has not."""
    return max(_share(before, after.inside), _share(after, before.inside)) < 0.5


def direction(before: Outline, after: Outline) -> str:
    """The way of the arrow between them, if most of the later look lies that way too."""
    (dy, dx), (rows, columns) = np.subtract(after.peak, before.peak), np.indices((SIDE, SIDE))
    if abs(dx) >= abs(dy):
        way, further = ("left", "right")[int(dx > 0)], (columns - before.peak[1]) * dx > 0
    else:
        way, further = ("up", "down")[int(dy > 0)], (rows - before.peak[0]) * dy > 0
    slanting = min(abs(dx), abs(dy)) > 0.75 * max(abs(dx), abs(dy))
    return way if _share(after, further) >= MOSTLY and not slanting else ""


def _focus(outline: Outline) -> str:
    share = f"{max(0.01, outline.area):.0%}"
    if outline.area <= FOCUSED:
        return Message("focused on {0} of the photo", share)
    return Message("spread over {0} of the photo", share)


def _movement(before: Outline, after: Outline) -> str:
    if moved(before, after):
        return f"moved {direction(before, after)}".strip()
    within, around = _share(after, before.inside) >= MOSTLY, _share(before, after.inside) >= MOSTLY
    growth = math.log2(after.area / before.area)
    if within and around and abs(growth) < 1:
        return "stayed"
    if within and growth < 0:
        return "narrowed"
    return "widened" if around and growth > 0 else "partly moved"


def summaries(
    outlines: Sequence[Outline | None], parallel: bool, say: Callable[[str], str] = str
) -> list[str]:
    """A line for each layer: whether it moved, and how focused it is. `say` translates."""
    lines = []
    for before, now in zip([None, *outlines], outlines, strict=False):
        parts = [_focus(now) if now else "faint: no clear focus"]
        if before and now and not parallel:
            parts.insert(0, _movement(before, now))
        lines.append(", ".join(map(say, parts)).capitalize())
    return lines
