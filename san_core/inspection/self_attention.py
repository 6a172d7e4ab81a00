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
        x = module.embedded(backbone.pixels([photo]))
        for block in module.blocks[: BLOCK - 1]:
            x = block(x)
        return among_regions(module, x, grid)

    return scheduler().run_backbone(run).numpy()


def among_regions(module: Transformer, x: torch.Tensor, grid: int) -> torch.Tensor:
    """From what enters block BLOCK. A summary token is left out."""
    maps = cast(Block, module.blocks[BLOCK - 1]).attention(x)[0].mean(dim=0)
    kept = maps[-(grid**2) :, -(grid**2) :]
    return (kept / kept.sum(dim=1, keepdim=True)).view(-1, grid, grid)
