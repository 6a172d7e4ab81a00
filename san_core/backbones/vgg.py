"""VGG (Simonyan and Zisserman, 2015), the paper's backbone, up to its last pooling layer."""

from pathlib import Path

import torch
from torch import nn

from san_core.backbones.convnet import SIZE, STRIDE, convnet
from san_core.backbones.family import Family
from san_core.backbones.hub import Part
from san_core.backbones.sources import Source, Weights, hub_part

VGG16_FEATURES = Part(
    "timm/vgg16.tv_in1k",
    "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
    "features.",
    "d649de3c8126095cbd4ddf98051ee4c6eb54127548e4623473d5a202c46418fe",
)


def _vgg19_weights() -> Weights:
    from torchvision.models import VGG19_Weights

    return VGG19_Weights.IMAGENET1K_V1.get_state_dict(check_hash=True)


def _vgg19_cached() -> bool:
    from torchvision.models import VGG19_Weights

    name = Path(VGG19_Weights.IMAGENET1K_V1.url).name
    return Path(torch.hub.get_dir(), "checkpoints", name).is_file()


def _vgg(name: str, source: Source) -> Family:
    def load(weights: Weights, *_: object) -> nn.Module:
        return convnet(name, weights, lambda whole: whole.get_submodule("features"))

    return Family(source, load, SIZE, STRIDE, channels=512, outputs=("pool5",))


VGG16 = _vgg("vgg16", hub_part(VGG16_FEATURES))
VGG19 = _vgg("vgg19", Source("IMAGENET1K_V1", _vgg19_weights, _vgg19_cached))
