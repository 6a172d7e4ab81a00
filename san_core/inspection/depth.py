"""Pictures of a backbone's features early, midway and at its end: alike features, alike colours."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isqrt

import torch
from PIL import Image
from torch import Tensor, nn

from san_core.backbones.backbone import Backbone
from san_core.backbones.dino import Dino
from san_core.backbones.siglip import ImageBlocks
from san_core.backbones.transformer import Transformer
from san_core.errors import InputError
from san_core.system.messages import Message
from san_core.system.scheduler import scheduler

BLOCKS = (1, 6, 12)
DINO_SIZE = 392  # finer than the models' own grid, on which a part is a single cell
POSITION_COMPONENTS = 16


@dataclass(frozen=True)
class FeaturePicture:
    name: str
    picture: Image.Image  # one pixel for each feature vector


def feature_pictures(backbone: Backbone, photo: Image.Image) -> list[FeaturePicture]:
    if backbone.spec.users_own:
        raise InputError("The inside of a backbone of your own cannot be shown.")
    read = _blocks if isinstance(backbone.module, Transformer) else _convolutions
    found = read(backbone, photo)
    return [FeaturePicture(name, _colours(features)) for name, features in found.items()]


def _blocks(backbone: Backbone, photo: Image.Image) -> dict[str, Tensor]:
    reader, positions = _reader(backbone)
    return {
        Message("block {0} of {1}", block, BLOCKS[-1]): features - features @ position.T @ position
        for block, features, position in zip(BLOCKS, reader(photo), positions, strict=True)
    }


@lru_cache(maxsize=1)
def _reader(backbone: Backbone) -> tuple[Callable[[Image.Image], Sequence[Tensor]], list[Tensor]]:
    """Reads a photo at three blocks; and the directions in which each holds only position.

    Position swamps a transformer's early features. It is all that varies across a blank photo.
    """
    if isinstance(backbone.module, Dino):
        output = "+".join(map(str, BLOCKS))
        backbone = Backbone(replace(backbone.spec, size=DINO_SIZE, output=output))

    def read(photo: Image.Image) -> Sequence[Tensor]:
        if isinstance(module := backbone.module, ImageBlocks):
            pixels = backbone.pixels([photo])
            return [x[0] for x in scheduler().run_backbone(lambda: module.read(pixels, BLOCKS))]
        return backbone([photo])[0].float().chunk(len(BLOCKS), dim=-1)

    blank = read(Image.new("RGB", (1, 1), "grey"))
    return read, [_principal_components(features, POSITION_COMPONENTS) for features in blank]


@torch.no_grad()
def _convolutions(backbone: Backbone, photo: Image.Image) -> dict[str, Tensor]:
    module, outputs = deepcopy(backbone.module), []  # a copy, as other threads use the original
    for layer in module.modules():
        if isinstance(layer, nn.ReLU):
            layer.register_forward_hook(lambda _layer, _input, output: outputs.append(output))
    module(backbone.pixels([photo]))
    maps = [output for output in outputs if output.ndim == 4]
    depths = (0, len(maps) // 2) if maps else ()  # a network with no ReLU shows only its end
    early = {Message("convolution {0}", at + 1): _untiled(maps[at]) for at in depths}
    return early | {"last layer": backbone([photo])[0].float()}


def _untiled(maps: Tensor) -> Tensor:
    """(tiles, channels, height, width) to (cells, channels); a scene is read tile by tile."""
    return maps.unflatten(0, (isqrt(len(maps)), -1)).permute(0, 3, 1, 4, 2).flatten(0, 3)


def _principal_components(features: Tensor, count: int) -> Tensor:
    centred = features - features.mean(dim=0)
    return torch.linalg.eigh(centred.T @ centred).eigenvectors.T[-count:].flip(0)


def _colours(features: Tensor) -> Image.Image:
    """The three principal components of a square of features, as red, green and blue."""
    components = (features - features.mean(dim=0)) @ _principal_components(features, 3).T
    colours = torch.sigmoid(1.5 * components / components.std(dim=0).clamp(min=1e-3))
    side = isqrt(len(features))
    return Image.fromarray((255 * colours).byte().view(side, side, 3).numpy())
