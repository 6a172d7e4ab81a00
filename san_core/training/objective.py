"""The loss of one batch: the answers, and where the layers looked."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.backbones.features import Features
from san_core.model.attention import Look
from san_core.model.network import SAN
from san_core.model.steering import Steering
from san_core.supervision.guidance import guidance_loss
from san_core.training.batches import CollatedBatch
from san_core.training.tied import Answers

# "What is this?" would learn what is common in COCO. So the part of its logits that does not come
# from the regions' word channels is held level.
EVENNESS = 10.0


def _cross_entropy(logits: Tensor, targets: Tensor, barred: Tensor | None = None) -> Tensor:
    """-Σ_a target_a log p_ans(a), summed over questions. `barred` answers get no p_ans."""
    if barred is None:
        return F.cross_entropy(logits, targets, reduction="sum")
    log_p = logits.masked_fill(barred, -torch.inf).log_softmax(dim=-1)
    return -(targets * log_p.masked_fill(barred, 0)).sum()


def _variance(values: Tensor, among: Tensor) -> Tensor:
    shares = among / among.sum(dim=1, keepdim=True).clamp(min=1)
    mean = (shares * values).sum(dim=1, keepdim=True)
    return (shares * (values - mean).square()).sum(dim=1)


class Objective(nn.Module):
    """A module, so that DistributedDataParallel can wrap it."""

    def __init__(self, network: SAN, features: Features, spread: float) -> None:
        super().__init__()
        self.network, self.features, self.spread = network, features, spread

    def forward(self, batch: CollatedBatch) -> Tensor:
        """The loss, summed over the batch's questions."""
        network, device = self.network, self.network.feature_mean.device
        cells = None if batch.cells is None else batch.cells.to(device)
        regions = network.see(self.features.of(batch.photos, batch.cells, device), cells)
        *_, v_q = network.read(batch.tokens.to(device))
        looks = network.attend(regions, v_q, Steering(forced=batch.forced).to(device))

        # L = L_answer + guidance Σ_k L_map(p^k). The paper has only the first term.
        loss = self._answer_loss(v_q, looks, batch)
        for look, where, weight in zip(looks, batch.guides, batch.weights.to(device), strict=False):
            loss = loss + guidance_loss(look.scores, where, self.spread, weight)
        return loss

    def _answer_loss(self, v_q: Tensor, looks: Sequence[Look], batch: CollatedBatch) -> Tensor:
        targets, wide, barred = (
            part.to(v_q.device) for part in (batch.targets, batch.wide, batch.barred)
        )
        logits = self.network.answer(v_q, looks).flatten(0, 1)
        all_barred = torch.zeros_like(targets, dtype=torch.bool).index_put_((wide,), barred)
        return _cross_entropy(logits, targets, all_barred if barred.any() else None)


class TiedObjective(Objective):
    """Most questions leave out the answers that no training question has.

    Otherwise they would push them all down, and the model would call a rabbit a cat.
    """

    def _answer_loss(self, v_q: Tensor, looks: Sequence[Look], batch: CollatedBatch) -> Tensor:
        parts = (batch.targets, batch.wide, batch.barred, batch.even)
        targets, wide, barred, even = (part.to(v_q.device) for part in parts)
        w_u, n = cast(Answers, self.network.w_u), self.network.architecture.word_channels
        u, taught = looks[-1].u.flatten(0, 1), len(w_u.own)
        words, rest = u[:, :n], self.network.dropout(u[:, n:])
        weight, bias = w_u.learned()
        usual = w_u.of_words(words[~wide], taught) + F.linear(
            rest[~wide], weight[:taught], bias[:taught]
        )
        loss = _cross_entropy(usual, targets[:, :taught][~wide])
        learned = F.linear(rest[wide], weight, bias)
        loss = loss + _cross_entropy(w_u.of_words(words[wide]) + learned, targets[wide], barred)
        habit = learned + w_u.of_echo(v_q.flatten(0, 1)[wide, :n])
        return loss + EVENNESS * _variance(habit, even).sum()
