"""The one scale of every map, and the colours along it. The viewer reads the same tables.

The scale is fixed, never fitted to a map: a weight has one colour in every layer, question and
model, so a flat map looks flat. It is logarithmic, so that a layer spread over a large object
stays visible beside one that has settled on a single region.
"""

from typing import Any

import cv2
import numpy as np
from PIL import ImageColor

from san_core.drawing.outline import LAYER_COLOURS, layer_colour, rule_json
from san_core.errors import InputError
from san_core.model.architecture import MAX_GRID

_STEPS = np.linspace(0, 1, 256)
_INFERNO = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[None], cv2.COLORMAP_INFERNO)[0, :, ::-1]


def _table(colours: np.ndarray, opacity: dict[float, float]) -> np.ndarray:
    alpha = np.interp(_STEPS, list(opacity), list(opacity.values()))
    return np.column_stack([colours, (255 * alpha).round()]).astype(np.uint8)


# What is laid over the photo at each of 256 levels, as RGBA. Neither ever hides the photo.
STYLES = {
    "spotlight": _table(np.zeros((256, 3)), {0: 0.72, 0.13: 0.62, 0.3: 0.28, 0.5: 0.08, 0.8: 0}),
    "heat": _table(_INFERNO, {0: 0.45, 0.15: 0.45, 0.45: 0.62, 1: 0.66}),
}

# "cells" is the heat map with no smoothing. An outline has no scale: see outline.py.
ALL_STYLES = ("outline", "cells", *STYLES)

# From one map to the next: blue for a loss, grey for no change, orange for a gain.
_LOSS, _SAME, _GAIN = (30, 144, 255), (40, 40, 46), (255, 160, 20)
_SIDES = [
    np.interp(_STEPS, (0.3, 0.5, 0.7), ends) for ends in zip(_LOSS, _SAME, _GAIN, strict=True)
]
CHANGE = _table(np.column_stack(_SIDES).round(), {0: 0.92, 0.35: 0.62, 0.65: 0.62, 1: 0.92})


def colour_table(style: str) -> np.ndarray:
    if style not in ALL_STYLES:
        *some, last = ALL_STYLES
        raise InputError(f"The style must be {', '.join(some)} or {last}, not {style!r}.")
    return STYLES.get(style, STYLES["heat"])


def faint_table(layer: int) -> np.ndarray:
    """For a map with no outline: the layer's colour, as opaque as the level is high."""
    return _table(np.tile(ImageColor.getrgb(layer_colour(layer)), (256, 1)), {0: 0, 1: 1})


def level(weight: np.ndarray | float, regions: int) -> np.ndarray:
    """Where a region's weight lies on the scale: 0 for none of the attention, 1 for all of it."""
    return np.log1p(np.multiply(weight, regions)) / np.log1p(regions)


def ticks(regions: int) -> list[tuple[float, str]]:
    """The legend's marks, as (level, label). "even" is every region's share of a flat map."""
    marks = {0: "0", 1 / regions: "even"}
    marks |= {share: f"{share:.0%}" for share in (0.05, 0.25, 1) if share * regions > 2.5}
    return [(float(level(share, regions)), label) for share, label in marks.items()]


def scale_json() -> dict[str, Any]:
    """The tables and the legends' marks, for viewer/static/scale.js."""
    return {
        "styles": {style: table.ravel().tolist() for style, table in STYLES.items()},
        "outline": rule_json(),
        "layers": LAYER_COLOURS,
        "change": CHANGE.ravel().tolist(),
        "ticks": {grid: ticks(grid**2) for grid in range(1, MAX_GRID + 1)},
    }
