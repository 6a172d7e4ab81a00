"""W_P tanh(keys (+) query), which is most of the cost of training.

h_A has a number for every question, region and hidden unit. Built for a whole batch, it and its
gradient overflow the CPU's cache. Here it is built for a few photos at a time, and the backward
pass uses tanh' = 1 - tanh^2 to get both gradients from sums. A test compares it with autograd.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

CACHE_FLOATS = 400_000


def _h_a(keys: Tensor, query: Tensor) -> Tensor:
    return (keys[:, None] + query[:, :, None]).tanh_()  # (photos, questions, regions, k)


def _slices(keys: Tensor, query: Tensor) -> Iterator[slice]:
    step = max(1, CACHE_FLOATS // (keys[0].numel() * query.shape[1]))
    return (slice(start, start + step) for start in range(0, len(keys), step))


class _SlicedScores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, keys: Tensor, query: Tensor, w_p: Tensor) -> Tensor:
        ctx.save_for_backward(keys, query, w_p)
        return torch.cat([_h_a(keys[s], query[s]) @ w_p for s in _slices(keys, query)])

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (keys, query, w_p), (grad,) = ctx.saved_tensors, grads
        d_keys, d_query, d_w = (
            torch.empty_like(keys),
            torch.empty_like(query),
            torch.zeros_like(w_p),
        )
        for s in _slices(keys, query):
            h = _h_a(keys[s], query[s])
            d_w += grad[s].flatten() @ h.flatten(0, 2)
            h.mul_(h).mul_(grad[s, ..., None])
            torch.sum(h, dim=1, out=d_keys[s])
            torch.sum(h, dim=2, out=d_query[s])
        d_keys = (grad.sum(1)[..., None] - d_keys).mul_(w_p)
        return d_keys, (grad.sum(2)[..., None] - d_query).mul_(w_p), d_w


def additive_scores(keys: Tensor, query: Tensor, w_p: Tensor) -> Tensor:
    """keys (photos, regions, k), query (photos, questions, k) -> (photos, questions, regions)."""
    if keys.device.type == "cpu":
        return _SlicedScores.apply(keys, query, w_p)
    return _h_a(keys, query) @ w_p
