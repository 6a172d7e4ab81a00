"""The frozen networks that turn a photo into one feature vector per region."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from san_core.errors import BackboneUnavailable, InputError
from san_core.model.dino import PATCH, Dino
from san_core.model.registry import HOW_TO_REGISTER
from san_core.model.scene_backbone import SceneBackbone
from san_core.turns import BACKBONES

MAX_GRID = 32
PIXELS_VERSION = 3  # raise it when data/photos.py decodes any file differently, for the cache


@dataclass(frozen=True)
class BackboneSpec:
    """All that fixes a model's input. It travels in the checkpoint."""

    name: str
    revision: str
    output: str  # the layer that is read; for DINOv2, block numbers joined by "+"
    size: int  # the whole photo is resized to size x size, never cropped
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    std: tuple[float, ...] = (0.229, 0.224, 0.225)

    def __post_init__(self) -> None:
        family = _family(self.name)
        if self.size % family.stride or not 0 < self.size <= MAX_GRID * family.stride:
            raise InputError(
                f"The image size for {self.name} must be a multiple of {family.stride}, up to "
                f"{MAX_GRID * family.stride}, not {self.size}."
            )
        taps = self.output.split("+")
        if taps != [output for output in family.outputs if output in taps]:
            raise InputError(
                f"The output of {self.name} must be among {', '.join(family.outputs)}, in that "
                f"order and joined by +, not {self.output!r}."
            )
        if len(self.mean) != 3 or len(self.std) != 3 or min(self.std) <= 0:
            raise InputError("A backbone's normalisation needs three means and three spreads.")

    @property
    def grid(self) -> int:
        return self.size // FAMILIES[self.name].stride

    @property
    def channels(self) -> int:
        return FAMILIES[self.name].channels * len(self.output.split("+"))

    @property
    def stored(self) -> bool:
        """Whether the weights are in the checkpoint, so that nothing is downloaded."""
        return self.name == "scenes"


@dataclass(frozen=True)
class Family:
    repository: str
    revision: str
    outputs: tuple[str, ...]  # the last is the default
    size: int
    stride: int
    channels: int
    build: Callable[[], nn.Module] | None = None  # of a registered one, with its weights loaded


FAMILIES = {
    "dinov2-small": Family(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        tuple(str(block) for block in range(1, 13)),
        196,
        PATCH,
        384,
    ),
    "resnet18": Family(
        "timm/resnet18.a1_in1k",
        "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        ("layer4",),
        448,
        32,
        512,
    ),
    "resnet50": Family(
        "timm/resnet50.a1_in1k",
        "767268603ca0cb0bfe326fa87277f19c419566ef",
        ("layer4",),
        448,
        32,
        2048,
    ),
    "vgg19": Family("torchvision", "IMAGENET1K_V1", ("pool5",), 448, 32, 512),
    "scenes": Family(
        "",
        "stored",
        ("last",),
        SceneBackbone.SIZE,
        SceneBackbone.SIZE // SceneBackbone.GRID,
        SceneBackbone.WIDTH,
    ),
}


def register_backbone(name: str) -> Callable[[Any], Any]:
    """Decorates a module, which a recipe then chooses as `backbone = name`.

    It has `size`, `stride` and `channels`, and loads its own weights when it is made. Given
    ImageNet-normalised pixels, it returns (photos, channels, rows, columns).
    """
    if (
        not isinstance(name, str)
        or not re.fullmatch(r"\w[\w.-]*", name)
        or (name in FAMILIES and not FAMILIES[name].build)
    ):
        raise InputError("Give the backbone a plain name of its own, such as 'mine'.")

    def register(module: Any) -> Any:
        sizes = (module.size, module.stride, module.channels)
        FAMILIES[name] = Family("", "own", ("last",), *sizes, build=module)
        return module

    return register


def _family(name: str) -> Family:
    if name not in FAMILIES:
        raise InputError(
            f"There is no backbone {name!r}: choose from {', '.join(FAMILIES)}. {HOW_TO_REGISTER}"
        )
    return FAMILIES[name]


def backbone_spec(name: str, size: int = 0, output: str = "") -> BackboneSpec:
    """The named backbone, at its usual size and output unless others are given."""
    family = _family(name)
    spec = BackboneSpec(name, family.revision, output or family.outputs[-1], size or family.size)
    return replace(spec, mean=(0, 0, 0), std=(1, 1, 1)) if spec.stored else spec


def _published_weights(spec: BackboneSpec) -> Mapping[str, Tensor]:
    if folder := os.environ.get("SAN_BACKBONES"):
        return load_file(Path(folder) / spec.name / "model.safetensors")
    if spec.name == "vgg19":
        from torchvision.models import VGG19_Weights

        return VGG19_Weights[spec.revision].get_state_dict(check_hash=True)
    # With a commit as the revision, a cached file is used without touching the network.
    repository = FAMILIES[spec.name].repository
    return load_file(hf_hub_download(repository, "model.safetensors", revision=spec.revision))


def _convnet(name: str, weights: Mapping[str, Tensor]) -> nn.Module:
    from torchvision import models  # slow to import, and the default backbone does without it

    with torch.device("meta"):
        whole = models.get_model(name)
    whole.load_state_dict(weights, strict=False, assign=True)  # the classifier may be absent
    body = whole.features if name == "vgg19" else nn.Sequential(*list(whole.children())[:-2])
    if any(weight.is_meta for weight in body.parameters()):
        raise KeyError("weights are missing")
    return body


def _build(spec: BackboneSpec, stored: Mapping[str, Tensor]) -> nn.Module:
    if build := FAMILIES[spec.name].build:
        return build()
    if spec.stored:
        module = SceneBackbone()
        module.load_state_dict(stored)
        return module
    try:
        weights = _published_weights(spec)
        if spec.name == "dinov2-small":
            return Dino(weights, spec.size, [int(tap) for tap in spec.output.split("+")])
        return _convnet(spec.name, weights)
    except Exception as error:  # each download client has error classes of its own
        if folder := os.environ.get("SAN_BACKBONES"):
            cause = "missing" if isinstance(error, FileNotFoundError) else "not that backbone"
            cause = "damaged" if isinstance(error, SafetensorError) else cause
            raise BackboneUnavailable(
                f"{Path(folder) / spec.name / 'model.safetensors'} is {cause}: put the weights of "
                f"{spec.name} there, or unset SAN_BACKBONES to download them."
            ) from error
        raise BackboneUnavailable(
            f"The backbone {spec.name} could not be downloaded: connect to the internet once, or "
            f"set SAN_BACKBONES to a folder that holds {spec.name}/model.safetensors."
        ) from error


def normalised_pixels(
    photos: Sequence[Image.Image], size: int, mean: Sequence[float], std: Sequence[float]
) -> Tensor:
    """(photos, 3, size, size). The whole photo is resized, never cropped."""
    resized = [np.asarray(p.resize((size, size), Image.Resampling.BICUBIC)) for p in photos]
    scaled = torch.from_numpy(np.stack(resized)) / 255 - torch.tensor(mean)
    return (scaled / torch.tensor(std)).permute(0, 3, 1, 2)


class Backbone:
    """Photos in, features (photos, regions, channels) out, with the regions in reading order."""

    def __init__(self, spec: BackboneSpec, stored: Mapping[str, Tensor] | None = None) -> None:
        self.spec, self.output_shape = spec, (spec.grid**2, spec.channels)
        self.token = object()  # names this backbone in caches without keeping it alive
        self.module = _build(spec, stored or {}).float().eval().requires_grad_(False)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the features would."""
        digest = hashlib.sha256(repr((self.spec, PIXELS_VERSION)).encode())
        for weight in self.module.state_dict().values():
            digest.update(weight.cpu().numpy().tobytes())
        if FAMILIES[self.spec.name].build:  # its code can change too
            digest.update(
                self([Image.effect_mandelbrot((64, 64), (-2, -1, 1, 1), 20).convert("RGB")])
                .numpy()
                .tobytes()
            )
        return f"{self.spec.name}-{digest.hexdigest()[:16]}"

    def on(self, device: torch.device) -> "Backbone":
        """This backbone on `device`. It is copied to get there, since others may be using it."""
        if device.type == "cpu":
            return self
        moved = deepcopy(self)
        moved.module.to(device)
        return moved

    def pixels(self, photos: Sequence[Image.Image]) -> Tensor:
        """The backbone's input: (photos, 3, size, size), normalised."""
        return normalised_pixels(photos, self.spec.size, self.spec.mean, self.spec.std)

    def __call__(self, photos: Sequence[Image.Image]) -> Tensor:
        if self.spec.stored:  # that of scenes is too small to queue for
            return self._features(photos)
        return BACKBONES.run(lambda: self._features(photos))

    @torch.no_grad()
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
