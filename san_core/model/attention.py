"""One attention layer, in the paper's symbols."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn


class Look(NamedTuple):
    """What one layer computed. Each tensor starts with the axes (photos, questions)."""

    scores: Tensor  # W_P h_A: (..., regions)
    p: Tensor  # p_I, the map, which sums to 1: (..., regions)
    seen: Tensor  # v~, the weighted sum of the regions: (..., d)
    u: Tensor  # the new query: (..., d)


Steer = Callable[[Tensor, Tensor], Tensor]
"""An experiment on one layer: given its scores and its own map, the map to go on with."""


class AttentionLayer(nn.Module):
    """One look at the photo: score every region against the query, then add what was seen."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.w_ia = nn.Linear(width, hidden, bias=False)
        self.w_qa = nn.Linear(width, hidden)  # its bias is b_A
        self.w_p = nn.Linear(hidden, 1, bias=False)  # b_P would cancel in the softmax

    def score(self, keys: Tensor, u: Tensor) -> Tensor:
        # keys = W_IA v_I: (photos, regions, k); u: (photos, questions, d)
        # h_A = tanh(W_IA v_I ⊕ (W_QA u + b_A)), where ⊕ adds one vector to every region's
        h_a = torch.tanh(keys[:, None] + self.w_qa(u)[:, :, None])  # (..., regions, k)
        return self.w_p(h_a).squeeze(-1)  # W_P h_A: (photos, questions, regions)

    def forward(self, v_i: Tensor, keys: Tensor, u: Tensor, steer: Steer | None = None) -> Look:
        # v_I: (photos, regions, d)
        scores = self.score(keys, u)
        p_i = scores.softmax(dim=-1)  # p_I = softmax(W_P h_A + b_P)
        if steer:
            p_i = steer(scores, p_i)
        seen = p_i @ v_i  # v~ = Σ_i p_i v_i: (photos, questions, d)
        u = seen + u  # u^k = v~ + u^(k-1)
        return Look(scores, p_i, seen, u)
