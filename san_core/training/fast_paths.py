"""Quicker ways to the same numbers and gradients, which training on a CPU opts into.

Tests compare each with the plain code in `model/`, which is what answers a question.
`python -m benchmarks.fast_paths` shows what they save.
"""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.model.attention import AttentionLayer
from san_core.model.network import SAN
from san_core.model.questions import QuestionCNN

CACHE_FLOATS = 400_000
LARGEST_POWER = 80  # of e, that a float holds


def _slices(keys: Tensor, query: Tensor) -> Iterator[slice]:
    step = max(1, CACHE_FLOATS // (keys[0].numel() * query.shape[1]))
    return (slice(start, start + step) for start in range(0, len(keys), step))


def _sigmoids(keys: Tensor, query: Tensor) -> Tensor:
    """(h_A + 1) / 2 = 1 / (1 + e^(-2 key) e^(-2 query)), given those two factors."""
    return torch.addcmul(keys.new_ones(()), keys[:, None], query[:, :, None]).reciprocal_()


class _SlicedScores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, keys: Tensor, query: Tensor, w_p: Tensor) -> Tensor:
        keys, query = ((-2 * x).clamp_(-LARGEST_POWER, LARGEST_POWER).exp_() for x in (keys, query))
        ctx.save_for_backward(keys, query, w_p)
        scores = [_sigmoids(keys[some], query[some]) @ w_p for some in _slices(keys, query)]
        return 2 * torch.cat(scores) - w_p.sum()

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (keys, query, w_p), (grad,) = ctx.saved_tensors, grads
        d_keys, d_query, d_w = map(torch.zeros_like, (keys, query, w_p))
        for some in _slices(keys, query):
            s = _sigmoids(keys[some], query[some])  # quicker than fetching it from memory
            d_w.addmv_(s.flatten(0, 2).T, grad[some].flatten())
            slope = s.addcmul_(s, s, value=-1).mul_(grad[some, ..., None])  # tanh' / 4
            torch.sum(slope, dim=1, out=d_keys[some])
            torch.sum(slope, dim=2, out=d_query[some])
        return d_keys.mul_(4 * w_p), d_query.mul_(4 * w_p), 2 * d_w - grad.sum()


class SlicedAttentionLayer(AttentionLayer):
    """h_A has a number for every question, region and hidden unit: the largest cost of training.

    Built for a whole batch, it and its gradient overflow the CPU's cache. Here it is built for a
    few photos at a time, from exponentials that are taken once for each region and each question.
    """

    def __init__(self, plain: AttentionLayer) -> None:
        with torch.device("meta"):
            super().__init__(plain.w_ia.weight.shape[1], len(plain.w_ia.weight))
        self.w_ia, self.w_qa, self.w_p = plain.w_ia, plain.w_qa, plain.w_p

    def score(self, keys: Tensor, u: Tensor) -> Tensor:
        query, w_p = self.w_qa(u), self.w_p.weight[0]
        with torch.autocast("cpu", enabled=False):  # in bfloat16 it is slower, and far less exact
            return _SlicedScores.apply(keys.to(w_p), query.to(w_p), w_p)


class PackedQuestionCNN(nn.Module):
    """Filters the real words alone. Most of a batch of questions is padding."""

    def __init__(self, plain: QuestionCNN) -> None:
        super().__init__()
        self.w_c = plain.w_c

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        x, words = F.pad(x, (0, 0, 0, 2)), x.shape[1]
        starts = F.pad(real, (0, 2)).flatten().nonzero()  # (real words, 1)
        windows = F.embedding(starts + torch.arange(3, device=x.device), x.flatten(0, 1)).flatten(1)
        h = torch.tanh(torch.cat([w(windows[:, : w.in_features]) for w in self.w_c], dim=-1))
        states = h.new_full((len(x) * words, h.shape[-1]), -1.0)
        states = states.index_copy_(0, real.flatten().nonzero()[:, 0], h).unflatten(0, real.shape)
        return states, states.max(dim=1).values


FAST: dict[type, type] = {AttentionLayer: SlicedAttentionLayer, QuestionCNN: PackedQuestionCNN}


def with_fast_paths(network: SAN) -> SAN:
    """A second network on the very same weights, so that training one trains both."""
    shared: dict[int, Any] = {id(one): one for one in (*network.parameters(), *network.buffers())}
    twin = deepcopy(network, shared)
    for name, part in list(twin.named_modules()):
        if type(part) in FAST:
            twin.set_submodule(name, FAST[type(part)](part))
    return twin


@torch.no_grad()
def fast_paths_agree(network: SAN) -> bool:
    """False once a formula in `model/` has been edited, since the fast paths restate them."""
    sizes, seeded = network.architecture, torch.Generator().manual_seed(0)
    features = network.feature_mean + torch.randn(
        2, sizes.grid**2, sizes.channels, generator=seeded
    )
    tokens = torch.randint(1, sizes.words, (2, 2, 5), generator=seeded)

    def computed(network: SAN) -> Tensor:
        trace = network.eval()(network.see(features), tokens)
        parts = (trace.queries[0], *(look.scores for look in trace.looks))
        return torch.cat([part.flatten() for part in parts])

    plain = deepcopy(network)
    return torch.allclose(computed(with_fast_paths(plain)), computed(plain), atol=1e-3)
