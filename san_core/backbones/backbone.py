"""The frozen networks that turn a photo into one feature vector per region."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from san_core.backbones import dino, hub, siglip
from san_core.backbones.scene_backbone import SceneBackbone
from san_core.backbones.transformer import Transformer, Weights
from san_core.errors import BackboneUnavailable, InputError
from san_core.model.registry import HOW_TO_REGISTER
from san_core.system.device import bfloat16_is_quick, in_full_precision
from san_core.system.turns import BACKBONES

T = TypeVar("T")
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
MAX_GRID = 32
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
        family = _family(self.name)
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
    def grid(self) -> int:
        return self.size // FAMILIES[self.name].stride

    @property
    def channels(self) -> int:
        return FAMILIES[self.name].channels * len(self.taps)

    @property
    def word_channels(self) -> int:
        return FAMILIES[self.name].word_channels

    @property
    def taps(self) -> list[str]:
        return self.output.split("+")

    @property
    def stored(self) -> bool:
        """Whether the weights are in the checkpoint, so that nothing is downloaded."""
        return self.name == "scenes"


@dataclass(frozen=True)
class Family:
    revision: str
    outputs: tuple[str, ...]  # the last is the default
    size: int
    stride: int
    channels: int  # of each output
    load: Callable[[Weights, BackboneSpec], nn.Module] | None = None  # of a published one
    weights: Callable[[], Weights] = dict  # downloads them, once
    cached: Callable[[], bool] = lambda: True  # whether `weights` needs no network
    progress: Callable[[], float | None] = lambda: None  # the share of a running download
    build: Callable[[], nn.Module] | None = None  # of a registered one, with its weights loaded
    mean: tuple[float, ...] = IMAGENET_MEAN
    std: tuple[float, ...] = IMAGENET_STD
    word_channels: int = 0  # the first so many lie in the space of words
    one_size: bool = False


def _whole(repository: str, revision: str) -> dict[str, Any]:
    """With a commit as the revision, a cached file is used without touching the network."""
    return {
        "revision": revision,
        "weights": lambda: load_file(hf_hub_download(repository, hub.FILE, revision=revision)),
        "cached": lambda: bool(hub.cached_whole(repository, revision)),
    }


def _part(part: hub.Part) -> dict[str, Any]:
    return {
        "revision": part.revision,
        "weights": lambda: load_file(hub.fetch(part)),
        "cached": lambda: hub.file_of(part).is_file(),
        "progress": lambda: hub.fetching.get(part),
    }


def _convnet(weights: Weights, spec: BackboneSpec) -> nn.Module:
    from torchvision import models  # slow to import, and the default backbone does without it

    with torch.device("meta"):
        whole = models.get_model(spec.name)
    whole.load_state_dict(weights, strict=False, assign=True)  # the classifier may be absent
    body = whole.features if "vgg" in spec.name else nn.Sequential(*list(whole.children())[:-2])
    if any(weight.is_meta for weight in body.parameters()):
        raise KeyError("weights are missing")
    return body


def _vgg19_weights() -> Weights:
    from torchvision.models import VGG19_Weights

    return VGG19_Weights.IMAGENET1K_V1.get_state_dict(check_hash=True)


def _vgg19_cached() -> bool:
    from torchvision.models import VGG19_Weights

    name = Path(VGG19_Weights.IMAGENET1K_V1.url).name
    return Path(torch.hub.get_dir(), "checkpoints", name).is_file()


BLOCKS = tuple(str(block) for block in range(1, 13))
VGG16 = hub.Part(
    "timm/vgg16.tv_in1k",
    "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
    "features.",
    "d649de3c8126095cbd4ddf98051ee4c6eb54127548e4623473d5a202c46418fe",
)
_CONVNET = partial(Family, size=448, stride=32, channels=512, load=_convnet)
FAMILIES = {
    "siglip2": Family(
        **_part(siglip.IMAGE_SIDE),
        outputs=("words",),
        size=siglip.SIZE,
        stride=siglip.PATCH,
        channels=siglip.CHANNELS,
        load=lambda weights, _: siglip.ImageSide(weights),
        mean=siglip.MEAN,
        std=siglip.STD,
        word_channels=siglip.WORD_CHANNELS,
        one_size=True,
    ),
    "dinov2-small": Family(
        **_whole("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"),
        outputs=BLOCKS,
        size=196,
        stride=dino.PATCH,
        channels=384,
        load=lambda weights, spec: dino.Dino(weights, spec.size, [*map(int, spec.taps)]),
    ),
    "resnet18": _CONVNET(
        **_whole("timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf"),
        outputs=("layer4",),
    ),
    "resnet50": _CONVNET(
        **_whole("timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef"),
        outputs=("layer4",),
        channels=2048,
    ),
    "vgg16": _CONVNET(**_part(VGG16), outputs=("pool5",)),
    "vgg19": _CONVNET("IMAGENET1K_V1", ("pool5",), weights=_vgg19_weights, cached=_vgg19_cached),
    "scenes": Family(
        "stored",
        ("last",),
        SceneBackbone.SIZE,
        SceneBackbone.SIZE // SceneBackbone.GRID,
        SceneBackbone.WIDTH,
        mean=(0, 0, 0),
        std=(1, 1, 1),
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
        FAMILIES[name] = Family("own", ("last",), *sizes, build=module)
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
    output, size = output or family.outputs[-1], size or family.size
    return BackboneSpec(name, family.revision, output, size, family.mean, family.std)


def from_published(name: str, weights: Callable[[], Weights], load: Callable[[Weights], T]) -> T:
    """Made from the downloaded `weights`, or from those of that name in SAN_BACKBONES."""
    folder = os.environ.get("SAN_BACKBONES")
    file = Path(folder or "", name, hub.FILE)
    try:
        return load(load_file(file) if folder else weights())
    except Exception as error:  # each download client has error classes of its own
        if folder:
            cause = "missing" if isinstance(error, FileNotFoundError) else "not that backbone"
            cause = "damaged" if isinstance(error, SafetensorError) else cause
            raise BackboneUnavailable(
                f"{file} is {cause}: put the weights of {name} there, or unset SAN_BACKBONES to "
                "download them."
            ) from error
        raise BackboneUnavailable(
            f"The backbone {name} could not be downloaded: connect to the internet once, or "
            f"set SAN_BACKBONES to a folder that holds {name}/model.safetensors."
        ) from error


@in_full_precision()
def _build(spec: BackboneSpec, stored: Weights) -> nn.Module:
    family = FAMILIES[spec.name]
    if family.build:
        return family.build()
    if load := family.load:
        return from_published(spec.name, family.weights, lambda weights: load(weights, spec))
    module = SceneBackbone()
    module.load_state_dict(stored)
    return module


def normalised_pixels(
    photos: Sequence[Image.Image], size: int, mean: Sequence[float], std: Sequence[float]
) -> Tensor:
    """(photos, 3, size, size). The whole photo is resized, never cropped."""
    resized = [np.asarray(p.resize((size, size), Image.Resampling.BICUBIC)) for p in photos]
    scaled = torch.from_numpy(np.stack(resized)) / 255 - torch.tensor(mean)
    return (scaled / torch.tensor(std)).permute(0, 3, 1, 2)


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
        if FAMILIES[self.spec.name].build:  # its code can change too
            digest.update(
                self([Image.effect_mandelbrot((64, 64), (-2, -1, 1, 1), 20).convert("RGB")])
                .numpy()
                .tobytes()
            )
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
        if self.spec.stored:  # that of scenes is too small to queue for
            return self._features(photos)
        return BACKBONES.run(lambda: self._features(photos))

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
