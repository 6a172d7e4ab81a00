"""The transformer block of DINOv2 and SigLIP, for frozen weights."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.backbones.packed import PackableLinear
from san_core.backbones.sources import Weights

HEAD_WIDTH = 64
EPSILON = 1e-6


def linear(weights: Weights, *names: str, scale: Tensor | None = None) -> PackableLinear:
    """The named layers side by side as one, with any `scale` of its outputs folded in."""
    weight, bias = (
        torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")
    )
    if scale is not None:
        weight, bias = weight * scale[:, None], bias * scale
    layer = PackableLinear(weight[0].numel(), len(weight), device="meta")
    layer.weight, layer.bias = nn.Parameter(weight.flatten(1)), nn.Parameter(bias)
    return layer


def norm(weights: Weights, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(len(weights[f"{name}.weight"]), eps=EPSILON)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


def derived(module: nn.Module, **tensors: Tensor) -> None:
    """Give it tensors that stay out of its state, and so out of the feature cache's name.

    They are computed, and their last bits depend on the threads and on how floats are rounded.
    """
    for name, tensor in tensors.items():
        module.register_buffer(name, tensor, persistent=False)


def patches(pixels: Tensor, side: int) -> Tensor:
    """(photos, 3, size, size) to (photos, regions, 3 * side * side)."""
    squares = pixels.unflatten(2, (-1, side)).unflatten(4, (-1, side))
    return squares.permute(0, 2, 4, 1, 3, 5).flatten(3).flatten(1, 2)


class Block(nn.Module):
    def __init__(
        self,
        norms: tuple[nn.LayerNorm, nn.LayerNorm],
        attention: tuple[nn.Linear, nn.Linear],
        feed_forward: tuple[PackableLinear, PackableLinear],
        activation: Callable[[Tensor], Tensor],
    ) -> None:
        super().__init__()
        self.norm1, self.norm2 = norms
        self.qkv, self.out = attention
        self.up, self.down = feed_forward
        self.activation = activation

    def _qkv(self, x: Tensor) -> Tensor:
        """The queries, keys and values: (3, photos, heads, tokens, HEAD_WIDTH)."""
        return self.qkv(self.norm1(x)).unflatten(-1, (3, -1, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)

    def attention(self, x: Tensor) -> Tensor:
        """The maps that `forward` uses and never keeps: (photos, heads, tokens, tokens)."""
        q, k, _ = self._qkv(x)
        return (q @ k.mT / HEAD_WIDTH**0.5).softmax(dim=-1)

    def forward(self, x: Tensor) -> Tensor:
        photos, tokens, width = x.shape
        q, k, v = self._qkv(x)
        seen = F.scaled_dot_product_attention(q, k, v).transpose(1, 2)
        x = self.out(seen.reshape(photos, tokens, width)).add_(x)
        return self.down.after(self.activation, self.up(self.norm2(x))).add_(x)


class Transformer(nn.Module):
    blocks: nn.ModuleList
    tokens: int  # how many it is given at once, in the usual case
    mostly_idle = slice(0)  # the blocks in which over nine tenths of the hidden units are

    def embedded(self, pixels: Tensor) -> Tensor:
        """The first block's input: (photos, tokens, width), of which the regions come last."""
        raise NotImplementedError

    def pack(self, rounded: bool = False) -> None:
        """Be quicker on a CPU, at the price of a second copy of the weights."""
        sparse = [block.down for block in self.blocks[self.mostly_idle]]
        for layer in (one for one in self.blocks.modules() if isinstance(one, PackableLinear)):
            if rounded:
                layer.round()
            elif layer in sparse:
                layer.skip_idle()
            else:
                layer.pack(self.tokens)
