"""Experiments on one run of a model: cover pixels, block attention, or force it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import torch
from PIL import Image
from torch import Tensor

from san_core.data.boxes import coverage
from san_core.data.example import Box
from san_core.errors import InputError
from san_core.model.architecture import Architecture
from san_core.model.steering import Steering
from san_core.system.messages import Message, joined

WHOLE_PHOTO: Box = (0.0, 0.0, 1.0, 1.0)
COVER_COLOUR = (128, 128, 128)
MAX_BOXES = 1024

Boxes = Sequence[Sequence[float]]
"""Each is x0, y0, x1, y1, in fractions of the upright photo's width and height."""


@dataclass(frozen=True)
class Experiment:
    """What was done to a run. Layers count from 1."""

    cover: tuple[Box, ...] = ()
    block: Mapping[int, tuple[Box, ...]] = field(default_factory=dict)
    force: Mapping[int, tuple[Box, ...]] = field(default_factory=dict)

    @classmethod
    def checked(
        cls, cover: Boxes, block: Mapping[int, Boxes] | None, force: Mapping[int, Boxes] | None
    ) -> "Experiment":
        return cls(_boxes(cover), _by_layer(block), _by_layer(force))

    def __bool__(self) -> bool:
        return bool(self.cover or self.block or self.force)

    def in_words(self) -> str:
        """For a caption, so that a steered map is never taken for the model's own."""
        parts = ["pixels covered"] if self.cover else []
        parts += [Message("layer {0} partly blocked", layer) for layer in sorted(self.block)]
        return joined(
            ", ", *parts, *[Message("layer {0} forced", layer) for layer in sorted(self.force)]
        )

    def covered(self, photo: Image.Image) -> Image.Image:
        painted, (width, height) = photo.copy(), photo.size
        for x0, y0, x1, y1 in self.cover:
            start = (math.floor(x0 * width), math.floor(y0 * height))
            painted.paste(COVER_COLOUR, (*start, math.ceil(x1 * width), math.ceil(y1 * height)))
        return painted

    def steering(self, architecture: Architecture) -> Steering:
        for layer in (*self.block, *self.force):
            if layer not in range(1, architecture.looks + 1):
                raise InputError(
                    Message(
                        "There is no layer {0}: this model has {1}, counted from 1.",
                        f"{layer!r}",
                        architecture.looks,
                    )
                )
        if both := self.block.keys() & self.force.keys():
            raise InputError(
                Message("Layer {0} cannot be both blocked and forced: choose one.", min(both))
            )
        return Steering(
            {layer - 1: _blocked(boxes, architecture.grid) for layer, boxes in self.block.items()},
            {
                layer - 1: architecture.smoothed(_forced(boxes, architecture.grid), layer - 1)
                for layer, boxes in self.force.items()
            },
        )


def _boxes(boxes: Boxes) -> tuple[Box, ...]:
    try:
        if len(boxes) > MAX_BOXES:
            raise InputError(Message("An experiment takes at most {0} boxes.", f"{MAX_BOXES:,}"))
        checked = tuple((float(a), float(b), float(c), float(d)) for a, b, c, d in boxes)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("Give a list of boxes, each four numbers: x0, y0, x1, y1.") from error
    for x0, y0, x1, y1 in checked:
        if not (0 <= x0 <= x1 - 1e-4 and 0 <= y0 <= y1 - 1e-4 and max(x1, y1) <= 1):
            raise InputError(
                Message(
                    "The box {0} must be in fractions of the photo, from 0 to 1, with x0 < x1 and "
                    "y0 < y1.",
                    (x0, y0, x1, y1),
                )
            )
    return checked


def _by_layer(layers: Mapping[int, Boxes] | None) -> dict[int, tuple[Box, ...]]:
    if not isinstance(layers, Mapping | None):
        raise InputError("Give boxes by layer, such as {1: [(0, 0, 0.5, 0.5)]}.")
    return {layer: found for layer, boxes in (layers or {}).items() if (found := _boxes(boxes))}


def _blocked(boxes: Sequence[Box], grid: int) -> Tensor:
    """The regions that a box half covers; of a small box, those that it covers most."""
    shares = torch.from_numpy(coverage(boxes, grid))
    blocked = (shares >= shares.amax(dim=1, keepdim=True) / 2).any(dim=0)
    if blocked.all():
        raise InputError("A layer has to look somewhere: leave part of the photo unblocked.")
    return blocked


def _forced(boxes: Sequence[Box], grid: int) -> Tensor:
    shares = torch.from_numpy(coverage(boxes, grid)).amax(dim=0)
    return shares / shares.sum()
