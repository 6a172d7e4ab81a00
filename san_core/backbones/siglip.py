"""SigLIP 2's two sides (Tschannen et al., 2025), on the published weights.

They were trained to give a photo and its caption like vectors. Here each region gets such a vector,
so a word can find its region, and a region its word. A test holds both sides to `transformers`.
"""

from collections.abc import Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.backbones.colour_shares import PALETTE, ColourShares
from san_core.backbones.family import Family
from san_core.backbones.hub import Part
from san_core.backbones.sources import Weights, hub_part
from san_core.backbones.transformer import (
    HEAD_WIDTH,
    Block,
    Transformer,
    derived,
    linear,
    norm,
    patches,
)
from san_core.system.resources import shipped

REPOSITORY, REVISION = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
IMAGE, TEXT = "vision_model.", "text_model."
IMAGE_SIDE = Part(
    REPOSITORY, REVISION, IMAGE, "18961e504f32bb65c0c1bb0ae3d0b23b7b2d587c733644d3df1be655b4a52fb5"
)
TEXT_SIDE = Part(
    REPOSITORY, REVISION, TEXT, "3603bc231e76de98d0788015815ef63dc1e893dea80c742c1b8e5e7565a5ff5a"
)
SIZE, PATCH, WIDTH = 224, 16, 768
MEAN = STD = (0.5, 0.5, 0.5)
PHRASES_AT_ONCE = 4
WORD_CHANNELS = 256
OTHER_CHANNELS = {2: 32, 8: 64, 12: 128}  # by block
CHANNELS = WORD_CHANNELS + sum(OTHER_CHANNELS.values()) + len(PALETTE)
# In any photo, the model keeps its notes on the whole in these regions, and little of their own.
REGISTERS = (1, 13, 28, 41, 55, 153, 167, 183)
NEGLIGIBLE = 1e-12  # a weight of the blur; the tiniest floats would slow its product
PROJECTION = "siglip2-projection.safetensors"


def _gelu(x: Tensor) -> Tensor:
    """GELU's tanh form, by way of 1 + tanh(z) = 2 sigmoid(2z), which is quicker."""
    slope = (8 / torch.pi) ** 0.5
    return (x * x).mul_(0.044715 * slope).add_(slope).mul_(x).sigmoid_().mul_(x)


def _blocks(weights: Weights, side: str, count: int) -> nn.ModuleList:
    def block(at: str) -> Block:
        qkv = (f"{at}.self_attn.{name}_proj" for name in "qkv")
        return Block(
            (norm(weights, f"{at}.layer_norm1"), norm(weights, f"{at}.layer_norm2")),
            (linear(weights, *qkv), linear(weights, f"{at}.self_attn.out_proj")),
            (linear(weights, f"{at}.mlp.fc1"), linear(weights, f"{at}.mlp.fc2")),
            _gelu,
        )

    return nn.ModuleList(block(f"{side}encoder.layers.{number}") for number in range(count))


def projection() -> dict[str, Tensor]:
    """The few directions that the features keep. scripts/siglip_projection.py found them."""
    return {name: part.float() for name, part in load_file(shipped("assets") / PROJECTION).items()}


class ImageBlocks(Transformer):
    """Pixels (photos, 3, size, size) to the layer-normed outputs of `taps`, side by side."""

    mostly_idle = slice(8, None)

    def __init__(self, weights: Weights, taps: Sequence[int]) -> None:
        super().__init__()
        self.taps = tuple(taps)
        self.embed = linear(weights, f"{IMAGE}embeddings.patch_embedding")
        positions = weights[f"{IMAGE}embeddings.position_embedding.weight"]
        self.positions = nn.Parameter(positions.clone())  # or the whole file would stay mapped
        self.blocks, self.tokens = _blocks(weights, IMAGE, max(taps)), len(self.positions)

    def forward(self, pixels: Tensor) -> Tensor:
        return torch.cat(self.read(pixels, self.taps), dim=-1)  # (photos, regions, WIDTH per tap)

    def embedded(self, pixels: Tensor) -> Tensor:
        return self.embed(patches(pixels, PATCH)) + self.positions

    @torch.no_grad()
    def read(self, pixels: Tensor, taps: Sequence[int]) -> list[Tensor]:
        x, tapped = self.embedded(pixels), []
        for depth, block in enumerate(self.blocks, start=1):
            x = block(x)
            if depth in taps:
                tapped.append(F.layer_norm(x, x.shape[-1:]))
        return tapped


class Head(nn.Module):
    """From the last block to unit vectors in the space of words."""

    probes: Tensor  # one for each head
    b_v: Tensor

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        at, last = f"{IMAGE}head", f"{IMAGE}post_layernorm"
        (w_q, w_k, w_v), (b_q, _, b_v) = (
            weights[f"{at}.attention.in_proj_{part}"].chunk(3) for part in ("weight", "bias")
        )
        scale, shift = weights[f"{last}.weight"], weights[f"{last}.bias"]
        query = (w_q @ weights[f"{at}.probe"].flatten() + b_q).view(-1, HEAD_WIDTH, 1)
        keys = (w_k * scale).unflatten(0, (-1, HEAD_WIDTH))
        self.w_v = nn.Parameter(w_v * scale)
        derived(self, probes=(query * keys).sum(dim=1) / HEAD_WIDTH**0.5, b_v=w_v @ shift + b_v)
        self.out, self.norm = (
            linear(weights, f"{at}.attention.out_proj"),
            norm(weights, f"{at}.layernorm"),
        )
        self.up, self.down = linear(weights, f"{at}.mlp.fc1"), linear(weights, f"{at}.mlp.fc2")

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Each region's vector, and the whole photo's.

        The second is the published model's, which pools the regions by attention. The first is that
        pooling's value and output projection, applied to one region alone.
        """
        values = F.linear(x, self.w_v, self.b_v)
        shares = (self.probes @ x.transpose(1, 2)).softmax(dim=-1)  # (photos, heads, regions)
        by_head = values.unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2)
        pooled = self.out((shares[:, :, None] @ by_head).flatten(1))
        pooled = pooled + self.down(_gelu(self.up(self.norm(pooled))))
        return F.normalize(self.out(values), dim=-1), F.normalize(pooled)


class ImageSide(ImageBlocks):
    """For each region: WORD_CHANNELS in the space of words, the OTHER_CHANNELS, and its colours.

    One more row follows, with the whole photo's word channels. It labels training photos, and the
    network never reads it.
    """

    blur: Tensor

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, tuple(OTHER_CHANNELS))
        self.head, self.kept = Head(weights), nn.ParameterDict(projection())
        self.colours = ColourShares(PATCH)
        places = torch.cartesian_prod(*[torch.arange(SIZE / PATCH)] * 2)
        nearness = -torch.cdist(places, places).square()
        nearness[:, REGISTERS] = -torch.inf
        derived(self, blur=F.hardshrink(nearness.softmax(dim=-1), NEGLIGIBLE))

    def forward(self, pixels: Tensor) -> Tensor:
        rows, whole = self.compact(super().forward(pixels), pixels)
        return torch.cat([rows, F.pad(whole, (0, CHANNELS - WORD_CHANNELS))[:, None]], dim=1)

    def regions(self, pixels: Tensor) -> Tensor:
        """Without the last row, whose weights an export can then leave out."""
        return self.compact(super().forward(pixels), pixels)[0]

    def compact(self, tapped: Tensor, pixels: Tensor) -> tuple[Tensor, Tensor]:
        blocks = dict(zip(self.taps, tapped.chunk(len(self.taps), dim=-1), strict=True))
        regions, whole = (vectors @ self.kept["words"] for vectors in self.head(blocks[12]))
        others = torch.cat([blocks[n] @ self.kept[f"block_{n}"] for n in self.taps], dim=-1)
        others -= self.kept["place"]
        others[:, REGISTERS] = self.blur[REGISTERS, :] @ others
        # One region's words are noisy, so each is averaged with its neighbours'.
        colours = self.colours(pixels * STD[0] + MEAN[0])
        return torch.cat([self.blur @ regions, others, colours], dim=-1), whole


class TextSide(Transformer):
    """Tokens (phrases, tokens), padded to the full length, to one vector for each phrase."""

    def __init__(self, weights: Weights, depth: int = 12) -> None:
        super().__init__()
        self.words = nn.Parameter(weights[f"{TEXT}embeddings.token_embedding.weight"])
        self.positions = nn.Parameter(weights[f"{TEXT}embeddings.position_embedding.weight"])
        self.blocks = _blocks(weights, TEXT, depth)
        self.norm = norm(weights, f"{TEXT}final_layer_norm")
        self.head = linear(weights, f"{TEXT}head")
        self.tokens = PHRASES_AT_ONCE * len(self.positions)

    def forward(self, tokens: Tensor) -> Tensor:
        x = self.words[tokens] + self.positions
        for block in self.blocks:
            x = block(x)
        return F.normalize(self.head(self.norm(x[:, -1])))


SIGLIP2 = Family(
    hub_part(IMAGE_SIDE),
    lambda weights, *_: ImageSide(weights),
    SIZE,
    PATCH,
    CHANNELS,
    outputs=("words",),
    mean=MEAN,
    std=STD,
    word_channels=WORD_CHANNELS,
    one_size=True,
)
