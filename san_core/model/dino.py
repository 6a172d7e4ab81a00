"""DINOv2's forward pass for one fixed input size, on the published weights.

The general implementation in `transformers` takes seconds to import and resizes its position table
on every call. This one does that once. A test holds the two to the same numbers.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.model.packed import PackableLinear

PATCH = 14
HEAD_WIDTH = 64
EPSILON = 1e-6

Weights = Mapping[str, Tensor]


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = PackableLinear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight, layer.bias = nn.Parameter(weight), nn.Parameter(bias)
    return layer


def _norm(weights: Weights, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(len(weights[f"{name}.weight"]), eps=EPSILON)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


class Block(nn.Module):
    """One transformer block, with each layer scale folded into the matrix before it."""

    def __init__(self, weights: Weights, at: str) -> None:
        super().__init__()

        def scaled(name: str, scale: str) -> nn.Linear:
            by = weights[f"{at}.{scale}.lambda1"]
            weight, bias = weights[f"{at}.{name}.weight"], weights[f"{at}.{name}.bias"]
            return _linear(weight * by[:, None], bias * by)

        def joined(part: str) -> Tensor:
            names = ("query", "key", "value")
            return torch.cat([weights[f"{at}.attention.attention.{n}.{part}"] for n in names])

        self.norm1, self.norm2 = _norm(weights, f"{at}.norm1"), _norm(weights, f"{at}.norm2")
        self.qkv = _linear(joined("weight"), joined("bias"))
        self.out = scaled("attention.output.dense", "layer_scale1")
        self.up = _linear(weights[f"{at}.mlp.fc1.weight"], weights[f"{at}.mlp.fc1.bias"])
        self.down = scaled("mlp.fc2", "layer_scale2")

    def forward(self, x: Tensor) -> Tensor:
        photos, tokens, width = x.shape
        qkv = self.qkv(self.norm1(x)).view(photos, tokens, 3, -1, HEAD_WIDTH)
        q, k, v = qkv.permute(2, 0, 3, 1, 4)
        seen = F.scaled_dot_product_attention(q, k, v).transpose(1, 2)
        x = self.out(seen.reshape(photos, tokens, width)).add_(x)
        return self.down(F.gelu(self.up(self.norm2(x)))).add_(x)


class Dino(nn.Module):
    """Pixels (photos, 3, size, size) to the layer-normed outputs of `taps`, side by side."""

    def __init__(self, weights: Weights, size: int, taps: Sequence[int]) -> None:
        super().__init__()
        self.taps, self.side = tuple(taps), size // PATCH
        patches = "embeddings.patch_embeddings.projection"
        self.embed = _linear(weights[f"{patches}.weight"].flatten(1), weights[f"{patches}.bias"])
        table = weights["embeddings.position_embeddings"][0]
        trained = round((len(table) - 1) ** 0.5)
        grid = table[1:].T.reshape(1, -1, trained, trained)
        grid = F.interpolate(grid, size=self.side, mode="bicubic", align_corners=False)
        self.positions = nn.Parameter(grid.flatten(2)[0].T.contiguous())
        self.summary = nn.Parameter(weights["embeddings.cls_token"] + table[0])
        self.blocks = nn.ModuleList(Block(weights, f"encoder.layer.{n}") for n in range(max(taps)))
        self.norm = _norm(weights, "layernorm")

    def pack(self) -> None:
        """Be quicker for one photo at a time, at the price of the weights' memory again."""
        for layer in self.blocks.modules():
            if isinstance(layer, PackableLinear):
                layer.pack(self.side**2 + 1)

    def forward(self, pixels: Tensor) -> Tensor:
        patches = pixels.unflatten(2, (-1, PATCH)).unflatten(4, (-1, PATCH))
        x = self.embed(patches.permute(0, 2, 4, 1, 3, 5).flatten(3).flatten(1, 2)) + self.positions
        x = torch.cat([self.summary.expand(len(x), -1, -1), x], dim=1)
        tapped = []
        for depth, block in enumerate(self.blocks, start=1):
            x = block(x)
            if depth in self.taps:
                tapped.append(F.layer_norm(self.norm(x[:, 1:]), x.shape[-1:]))
        return torch.cat(tapped, dim=-1)  # (photos, regions, 384 per tap)
