"""A convolutional network of torchvision's, on given weights."""

from collections.abc import Callable

import torch
from torch import nn

from san_core.backbones.sources import Weights

SIZE, STRIDE = 448, 32  # which give the paper's 14x14 regions


def convnet(name: str, weights: Weights, body_of: Callable[[nn.Module], nn.Module]) -> nn.Module:
    """`body_of` takes the layers before the classifier, whose own weights may be absent."""
    from torchvision import models  # slow to import, and the default backbone does without it

    with torch.device("meta"):
        whole = models.get_model(name)
    whole.load_state_dict(weights, strict=False, assign=True)
    body = body_of(whole)
    if any(weight.is_meta for weight in body.parameters()):
        raise KeyError("weights are missing")
    return body
