"""A Transformer's cross-attention block (Vaswani et al., 2017), in the place of one look."""

from torch import Tensor, nn

from san_core.errors import InputError
from san_core.model.attention import Look, Steer
from san_core.model.dot_product import DotProduct
from san_core.model.registry import register_attention

HEADS = 4


@register_attention("transformer")
class CrossAttention(DotProduct):
    """The query, the softmax and the sum that updates the query are the paper's."""

    def __init__(self, width: int, hidden: int) -> None:
        if hidden % HEADS:
            raise InputError(f"The transformer's {HEADS} heads share `hidden`: make it a multiple.")
        super().__init__(width, hidden)
        self.w_v, self.w_o = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.norm_1, self.norm_2 = nn.LayerNorm(width), nn.LayerNorm(width)

    def score(self, keys: Tensor, u: Tensor) -> Tensor:
        """Each head has its own part of the query and the keys: (heads, ..., regions)."""
        q, k = _by_head(self.w_qa(u)), _by_head(keys)
        return q @ k.mT / k.shape[-1] ** 0.5  # s_h = q_h · k_h / sqrt(k)

    def forward(self, v_i: Tensor, keys: Tensor, u: Tensor, steer: Steer | None = None) -> Look:
        scores = self.score(keys, u)
        p = scores.softmax(dim=-1)  # p_h = softmax(s_h)
        if steer:
            p = steer(scores, p)
        heads = p @ _by_head(self.w_v(v_i))  # Σ_i p_(h,i) W_V v_i: (heads, ..., k / heads)
        seen = self.w_o(heads.movedim(0, -2).flatten(-2))  # v~ = W_O [head 1, ..., head 4]
        u = self.norm_1(seen + u)  # the paper's sum is the residual connection
        u = self.norm_2(self.feed_forward(u) + u)
        # Its map is the mean of the heads', and its scores are those whose softmax is that mean.
        return Look(scores.log_softmax(dim=-1).logsumexp(dim=0), p.mean(dim=0), seen, u)


def _by_head(vectors: Tensor) -> Tensor:
    """(..., k) to (heads, ..., k / heads)."""
    return vectors.unflatten(-1, (HEADS, -1)).movedim(-2, 0)
