"""Experiments on the maps of one run. They are an argument of the forward pass, never state."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor

from san_core.model.attention import Steer


@dataclass(frozen=True)
class Steering:
    """Keys are layers, from 0. A value is (regions,), or (photos, questions, regions)."""

    blocked: Mapping[int, Tensor] = field(default_factory=dict)  # regions that get no attention
    forced: Mapping[int, Tensor] = field(default_factory=dict)  # a map of zeros forces nothing
    skipped: frozenset[int] = frozenset()  # layers that look nowhere, and so add nothing

    def to(self, device: torch.device) -> "Steering":
        blocked, forced = (
            {k: value.to(device) for k, value in part.items()}
            for part in (self.blocked, self.forced)
        )
        return Steering(blocked, forced, self.skipped)

    def of(self, layer: int) -> Steer | None:
        if layer in self.skipped:
            return _skip
        if layer in self.forced:
            return partial(_force, self.forced[layer])
        return partial(_block, self.blocked[layer]) if layer in self.blocked else None


UNSTEERED = Steering()
NO_FIRST_LOOK = Steering(skipped=frozenset({0}))  # layer 2 gets the question's own query


def _skip(scores: Tensor, own: Tensor) -> Tensor:
    return torch.zeros_like(own)


def _force(maps: Tensor, scores: Tensor, own: Tensor) -> Tensor:
    return torch.where(maps.any(dim=-1, keepdim=True), maps, own)


def _block(regions: Tensor, scores: Tensor, own: Tensor) -> Tensor:
    return scores.masked_fill(regions, -torch.inf).softmax(dim=-1)
