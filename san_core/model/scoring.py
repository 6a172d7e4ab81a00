"""W_P tanh(keys (+) query), the largest single cost of training.

h_A has a number for every question, region and hidden unit. Built for a whole batch, it and its
gradient overflow the CPU's cache. Here it is built for a few photos at a time, by way of
tanh(z) = 2 sigmoid(2z) - 1, since a sigmoid is quicker. A test compares it with the plain formula.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

CACHE_FLOATS = 400_000


def _slices(keys: Tensor, query: Tensor) -> Iterator[slice]:
    step = max(1, CACHE_FLOATS // (keys[0].numel() * query.shape[1]))
    return (slice(start, start + step) for start in range(0, len(keys), step))


class _SlicedScores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, keys: Tensor, query: Tensor, w_p: Tensor) -> Tensor:
        kept, scores = [], []
        for some in _slices(keys, query):
            s = (2 * keys[some, None] + 2 * query[some, :, None]).sigmoid_()  # (h_A + 1) / 2
            scores.append(s @ w_p)
            if any(ctx.needs_input_grad):
                kept.append(s)
        ctx.save_for_backward(keys, query, w_p, *kept)
        return 2 * torch.cat(scores) - w_p.sum()

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (keys, query, w_p, *kept), (grad,) = ctx.saved_tensors, grads
        d_keys, d_query, d_w = map(torch.zeros_like, (keys, query, w_p))
        for some, s in zip(_slices(keys, query), kept, strict=True):
            d_w += grad[some].flatten() @ s.flatten(0, 2)
            slope = torch.addcmul(s, s, s, value=-1).mul_(grad[some, ..., None])  # tanh' / 4
            torch.sum(slope, dim=1, out=d_keys[some])
            torch.sum(slope, dim=2, out=d_query[some])
        return d_keys.mul_(4 * w_p), d_query.mul_(4 * w_p), 2 * d_w - grad.sum()


def additive_scores(keys: Tensor, query: Tensor, w_p: Tensor) -> Tensor:
    """keys (photos, regions, k), query (photos, questions, k) -> (photos, questions, regions)."""
    if keys.device.type == "cpu":
        return _SlicedScores.apply(keys, query, w_p)
    return torch.tanh(keys[:, None] + query[:, :, None]) @ w_p
