"""DINOv2's forward pass for one fixed input size, on the published weights.

The general implementation in `transformers` takes seconds to import and resizes its position table
on every call. This one does that once. A test holds the two to the same numbers.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.backbones.family import Family
from san_core.backbones.sources import Weights, hub_file
from san_core.backbones.transformer import Block, Transformer, linear, norm, patches

PATCH = 14


def _block(weights: Weights, at: str) -> Block:
    qkv = (f"{at}.attention.attention.{name}" for name in ("query", "key", "value"))
    first, second = (weights[f"{at}.layer_scale{number}.lambda1"] for number in (1, 2))
    return Block(
        (norm(weights, f"{at}.norm1"), norm(weights, f"{at}.norm2")),
        (linear(weights, *qkv), linear(weights, f"{at}.attention.output.dense", scale=first)),
        (linear(weights, f"{at}.mlp.fc1"), linear(weights, f"{at}.mlp.fc2", scale=second)),
        F.gelu,
    )


class Dino(Transformer):
    """Pixels (photos, 3, size, size) to the layer-normed outputs of `taps`, side by side."""

    def __init__(self, weights: Weights, size: int, taps: Sequence[int]) -> None:
        super().__init__()
        self.taps, side = tuple(taps), size // PATCH
        self.tokens = side**2 + 1
        self.embed = linear(weights, "embeddings.patch_embeddings.projection")
        table = weights["embeddings.position_embeddings"][0]
        trained = round((len(table) - 1) ** 0.5)
        grid = table[1:].T.reshape(1, -1, trained, trained)
        grid = F.interpolate(grid, size=side, mode="bicubic", align_corners=False)
        self.positions = nn.Parameter(grid.flatten(2)[0].T.contiguous())
        self.summary = nn.Parameter(weights["embeddings.cls_token"] + table[0])
        self.blocks = nn.ModuleList(_block(weights, f"encoder.layer.{n}") for n in range(max(taps)))
        self.norm = norm(weights, "layernorm")

    def embedded(self, pixels: Tensor) -> Tensor:
        x = self.embed(patches(pixels, PATCH)) + self.positions
        return torch.cat([self.summary.expand(len(x), -1, -1), x], dim=1)

    def forward(self, pixels: Tensor) -> Tensor:
        x, tapped = self.embedded(pixels), []
        for depth, block in enumerate(self.blocks, start=1):
            x = block(x)
            if depth in self.taps:
                tapped.append(F.layer_norm(self.norm(x[:, 1:]), x.shape[-1:]))
        return torch.cat(tapped, dim=-1)  # (photos, regions, 384 per tap)


DINOV2_SMALL = Family(
    hub_file("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"),
    lambda weights, size, blocks: Dino(weights, size, [*map(int, blocks)]),
    size=196,
    stride=PATCH,
    channels=384,
    outputs=tuple(str(block) for block in range(1, 13)),
)
