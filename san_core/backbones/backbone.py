"""A backbone as it runs: photos in, one feature vector for each region out."""

import hashlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

from san_core.backbones.family import IMAGENET_MEAN, IMAGENET_STD, Family
from san_core.backbones.probe import probe_picture
from san_core.backbones.registry import family_of
from san_core.backbones.sources import IN_CHECKPOINT, OWN, Weights, from_published
from san_core.backbones.transformer import Transformer
from san_core.errors import InputError
from san_core.model.architecture import MAX_GRID
from san_core.system.device import bfloat16_is_quick, in_full_precision
from san_core.system.scheduler import scheduler

PIXELS_VERSION = 3  # raise it when photos/loading.py decodes any file differently, for the cache


@dataclass(frozen=True)
class BackboneSpec:
    """All that fixes a model's input. It travels in the checkpoint."""

    name: str
    revision: str
    output: str  # the layer that is read; for DINOv2, block numbers joined by "+"
    size: int  # the whole photo is resized to size x size, never cropped
    mean: tuple[float, ...] = IMAGENET_MEAN
    std: tuple[float, ...] = IMAGENET_STD

    def __post_init__(self) -> None:
        family = self.family
        if self.size % family.stride or not 0 < self.size <= MAX_GRID * family.stride:
            raise InputError(
                f"The image size for {self.name} must be a multiple of {family.stride}, up to "
                f"{MAX_GRID * family.stride}, not {self.size}."
            )
        if family.one_size and self.size != family.size:
            raise InputError(
                f"The image size for {self.name} must be {family.size}, not {self.size}."
            )
        if self.taps != [output for output in family.outputs if output in self.taps]:
            raise InputError(
                f"The output of {self.name} must be among {', '.join(family.outputs)}, in that "
                f"order and joined by +, not {self.output!r}."
            )
        if len(self.mean) != 3 or len(self.std) != 3 or min(self.std) <= 0:
            raise InputError("A backbone's normalisation needs three means and three spreads.")

    @property
    def family(self) -> Family:
        return family_of(self.name)

    @property
    def grid(self) -> int:
        return self.size // self.family.stride

    @property
    def channels(self) -> int:
        return self.family.channels * len(self.taps)

    @property
    def word_channels(self) -> int:
        return self.family.word_channels

    @property
    def taps(self) -> list[str]:
        return self.output.split("+")

    @property
    def stored(self) -> bool:
        """Whether the weights are in the checkpoint, so that nothing is downloaded."""
        return self.family.source is IN_CHECKPOINT

    @property
    def users_own(self) -> bool:
        """Whether it came from `register_backbone`. No revision then fixes what it computes."""
        return self.family.source is OWN


def backbone_spec(name: str, size: int = 0, output: str = "") -> BackboneSpec:
    """The named backbone, at its usual size and output unless others are given."""
    family = family_of(name)
    output, size = output or family.outputs[-1], size or family.size
    return BackboneSpec(name, family.source.revision, output, size, family.mean, family.std)


@in_full_precision()
def _build(spec: BackboneSpec, stored: Weights) -> nn.Module:
    def load(weights: Weights) -> nn.Module:
        return spec.family.load(weights, spec.size, spec.taps)

    download = spec.family.source.download
    return from_published(spec.name, download, load) if download else load(stored)


def normalised_pixels(
    photos: Sequence[Image.Image], size: int, mean: Sequence[float], std: Sequence[float]
) -> Tensor:
    """(photos, 3, size, size). The whole photo is resized, never cropped."""
    resized = [np.asarray(p.resize((size, size), Image.Resampling.BICUBIC)) for p in photos]
    return normalised(torch.from_numpy(np.stack(resized)), mean, std)


def normalised(rgb: Tensor, mean: Sequence[float], std: Sequence[float]) -> Tensor:
    """Bytes (photos, size, size, 3) to (photos, 3, size, size)."""
    return ((rgb / 255 - torch.tensor(mean)) / torch.tensor(std)).permute(0, 3, 1, 2)


class Backbone:
    """Photos in, features (photos, regions, channels) out, with the regions in reading order."""

    def __init__(
        self, spec: BackboneSpec, stored: Mapping[str, Tensor] | None = None, rounded: bool = False
    ) -> None:
        """`rounded` lets a transformer multiply in bfloat16, where that is quicker."""
        summaries = bool(spec.word_channels)  # such a backbone also names the whole photo
        self.spec, self.output_shape = spec, (spec.grid**2 + summaries, spec.channels)
        self.token = object()  # names this backbone in caches without keeping it alive
        self.module = _build(spec, stored or {}).float().eval().requires_grad_(False)
        self.rounded = rounded and isinstance(self.module, Transformer) and bfloat16_is_quick()

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the features would."""
        digest = hashlib.sha256(repr((self.spec, PIXELS_VERSION)).encode())
        for weight in self.module.state_dict().values():
            digest.update(weight.cpu().numpy().tobytes())
        if self.spec.users_own:  # its code can change too
            digest.update(self([probe_picture()]).numpy().tobytes())
        return f"{self.spec.name}-{digest.hexdigest()[:16]}" + "-bfloat16" * self.rounded

    def on(self, device: torch.device) -> "Backbone":
        """This backbone, ready to work on `device`. A GPU gets a copy, as others may use it."""
        if device.type == "cpu":
            if isinstance(self.module, Transformer):
                self.module.pack(self.rounded)
            return self
        moved = deepcopy(self)
        moved.module.to(device)
        return moved

    def pixels(self, photos: Sequence[Image.Image]) -> Tensor:
        """The backbone's input: (photos, 3, size, size), normalised."""
        return normalised_pixels(photos, self.spec.size, self.spec.mean, self.spec.std)

    def regions(self, photos: Sequence[Image.Image]) -> Tensor:
        """What the network reads: (photos, regions, channels)."""
        return self(photos)[:, : self.spec.grid**2]

    def __call__(self, photos: Sequence[Image.Image]) -> Tensor:
        """The regions, then a row for the whole photo if the backbone has one."""
        if self.spec.stored:  # that of scenes takes no time
            return self._features(photos)
        return scheduler().run_backbone(lambda: self._features(photos))

    @in_full_precision()
    def _features(self, photos: Sequence[Image.Image]) -> Tensor:
        device = next(self.module.parameters(), torch.empty(0)).device
        features = self.module(self.pixels(photos).to(device))
        if features.ndim == 4:
            features = features.flatten(2).transpose(1, 2)
        if features.shape[1:] != self.output_shape:
            raise InputError(
                f"The backbone {self.spec.name} gave {tuple(features.shape[1:])} regions and "
                f"channels, not {self.output_shape}: check its size, stride and channels."
            )
        return features.half().cpu()  # as in the feature cache, so asking and scoring agree
