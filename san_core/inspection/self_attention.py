"""Self-attention: where a transformer backbone looks from each of its regions."""

from typing import cast

import numpy as np
import torch
from PIL import Image

from san_core.backbones.backbone import Backbone
from san_core.backbones.transformer import Block, Transformer
from san_core.errors import InputError
from san_core.system.device import in_full_precision
from san_core.system.scheduler import scheduler

BLOCK = 4  # later ones give much of their attention to a few fixed regions


def self_attention(backbone: Backbone, photo: Image.Image) -> np.ndarray:
    """(regions, rows, columns): each region's map in block BLOCK, as the mean of its heads'."""
    module, grid = backbone.module, backbone.spec.grid
    if not isinstance(module, Transformer):
        raise InputError("This model's backbone has no self-attention: pick the model photos.")

    @in_full_precision()
    @torch.no_grad()
    def run() -> torch.Tensor:
        *earlier, chosen = module.blocks[:BLOCK]
        x = module.embedded(backbone.pixels([photo]))
        for one in earlier:
            x = one(x)
        return cast(Block, chosen).attention(x)[0].mean(dim=0)

    among_regions = scheduler().run_backbone(run)[-(grid**2) :, -(grid**2) :]  # no summary token
    return (among_regions / among_regions.sum(dim=1, keepdim=True)).view(-1, grid, grid).numpy()
