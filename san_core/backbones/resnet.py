"""ResNet (He et al., 2016), up to its last stage."""

from torch import nn

from san_core.backbones.convnet import SIZE, STRIDE, convnet
from san_core.backbones.family import Family
from san_core.backbones.sources import Weights, hub_file


def _resnet(name: str, revision: str, channels: int) -> Family:
    def load(weights: Weights, *_: object) -> nn.Module:
        return convnet(name, weights, lambda whole: nn.Sequential(*list(whole.children())[:-2]))

    source = hub_file(f"timm/{name}.a1_in1k", revision)
    return Family(source, load, SIZE, STRIDE, channels, outputs=("layer4",))


RESNET18 = _resnet("resnet18", "491b427b45c94c7fb0e78b5474cc919aff584bbf", channels=512)
RESNET50 = _resnet("resnet50", "767268603ca0cb0bfe326fa87277f19c419566ef", channels=2048)
