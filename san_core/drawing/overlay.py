"""Attention maps laid over their photo. viewer/static/overlay.js draws the same pictures."""

from collections.abc import Mapping

import cv2
import numpy as np
from PIL import Image, ImageColor

from san_core.drawing.outline import Outline, layer_colour, outline_of
from san_core.drawing.scale import colour_table, faint_table, level

FINE_GRID = 14  # coarser maps are cut this fine first, so that light stays within its region
DIMMED, TINT = 0.72, 0.12  # the brightness outside an outline, and its colour's share inside
LINE, DARK_EDGE = 0.015, 0.026  # widths, as shares of the photo's `span`


def overlay(
    photo: Image.Image, weights: np.ndarray, style: str = "spotlight", layer: int = 1
) -> Image.Image:
    """The RGB photo under a (rows, columns) map that spans the whole of it."""
    table = colour_table(style)
    if style == "outline":
        found = outline_of(weights)
        photo, table = outlined(photo, {layer: found}), faint_table(layer)
        if found:
            return photo
    cuts = max(1, FINE_GRID // len(weights))
    levels = level(weights, weights.size).repeat(cuts, axis=0).repeat(cuts, axis=1)
    between = cv2.INTER_NEAREST_EXACT if style == "cells" else cv2.INTER_CUBIC
    smooth = cv2.resize(levels.astype(np.float32), photo.size, interpolation=between)
    tint = table[(255 * smooth.clip(0, 1)).round().astype(np.uint8)]
    return Image.alpha_composite(photo.convert("RGBA"), Image.fromarray(tint)).convert("RGB")


def outlined(
    photo: Image.Image, by_layer: Mapping[int, Outline | None], grey: bool = True
) -> Image.Image:
    """Outside the outlines the photo is dimmed, and grey unless its colours must still be seen."""
    outside = photo.convert("L").convert("RGB") if grey else photo
    picture = (DIMMED * np.asarray(outside)).round().astype(np.uint8)
    areas = [
        (ImageColor.getrgb(layer_colour(layer)), cv2.resize(found.density, photo.size) > found.edge)
        for layer, found in by_layer.items()
        if found
    ]
    for colour, inside in areas:
        tinted = (1 - TINT) * np.asarray(photo)[inside] + TINT * np.array(colour)
        picture[inside] = tinted.round()
    # A tall photo is shown small, so its line is bolder. A long one's follows its short side.
    span = min(max(photo.width, 1.4 * photo.height), 2.2 * min(photo.size))
    margin = round(span * LINE / 2)  # a line along the border stays whole
    for colour, inside in areas:
        loops, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        loops = [loop.clip(margin, np.subtract(photo.size, margin + 1)) for loop in loops]
        for pen, width in ((0, 0, 0), DARK_EDGE), (colour, LINE):
            cv2.polylines(picture, loops, True, pen, max(1, round(span * width) - 1), cv2.LINE_AA)
    return Image.fromarray(picture)
