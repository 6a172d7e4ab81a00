"""Backbones by name. To add one, write a file that describes it as a `Family`, and a line here."""

import re
from collections.abc import Callable
from typing import Any

from san_core.backbones import dino, resnet, scene_backbone, siglip, vgg
from san_core.backbones.family import Family
from san_core.backbones.sources import OWN
from san_core.errors import HOW_TO_REGISTER, InputError

FAMILIES = {
    "siglip2": siglip.SIGLIP2,
    "dinov2-small": dino.DINOV2_SMALL,
    "resnet18": resnet.RESNET18,
    "resnet50": resnet.RESNET50,
    "vgg16": vgg.VGG16,
    "vgg19": vgg.VGG19,
    "scenes": scene_backbone.SCENES,
}


def family_of(name: str) -> Family:
    if name not in FAMILIES:
        raise InputError(
            f"There is no backbone {name!r}: choose from {', '.join(FAMILIES)}. {HOW_TO_REGISTER}"
        )
    return FAMILIES[name]


def register_backbone(name: str) -> Callable[[Any], Any]:
    """Decorates a module, which a recipe then chooses as `backbone = name`.

    It has `size`, `stride` and `channels`, and loads its own weights when it is made. Given
    ImageNet-normalised pixels, it returns (photos, channels, rows, columns).
    """
    if (
        not isinstance(name, str)
        or not re.fullmatch(r"\w[\w.-]*", name)
        or (name in FAMILIES and FAMILIES[name].source is not OWN)
    ):
        raise InputError("Give the backbone a plain name of its own, such as 'mine'.")

    def register(module: Any) -> Any:
        sizes = (module.size, module.stride, module.channels)
        FAMILIES[name] = Family(OWN, lambda *_: module(), *sizes)
        return module

    return register
