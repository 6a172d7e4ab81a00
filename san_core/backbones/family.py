"""What a backbone's file says about it, for the registry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from torch import nn

from san_core.backbones.sources import Source, Weights

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Family:
    """One backbone, at any image size and with any choice of its outputs.

    `load(weights, size, outputs)` makes its module. Given pixels (photos, 3, size, size), that
    returns (photos, channels, rows, columns) or (photos, regions, channels).
    """

    source: Source
    load: Callable[[Weights, int, Sequence[str]], nn.Module]
    size: int  # the usual one, in pixels a side
    stride: int  # pixels a side of one region
    channels: int  # of each output
    outputs: tuple[str, ...] = ("last",)  # the layers that can be read; the last is the default
    mean: tuple[float, ...] = IMAGENET_MEAN
    std: tuple[float, ...] = IMAGENET_STD
    word_channels: int = 0  # the first so many lie in the space of words
    one_size: bool = False
