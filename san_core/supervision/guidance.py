"""The second loss, which teaches each layer where to look. Nothing here runs after training."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from san_core.data.boxes import centredness, coverage
from san_core.data.example import Steps


class Guide(NamedTuple):
    """Where one layer should look, for the questions of a batch that have boxes."""

    questions: Tensor  # places in the flattened batch: (guided,)
    inside: Tensor  # whether each region is on the object: (guided, regions)
    target: Tensor  # a map spread over the object: (guided, regions)


def guide(wanted: Sequence[Steps], layer: int, grid: int, cells: np.ndarray | None) -> Guide:
    """`cells` (questions, some) are the regions that the layer sees, if some are left out."""
    places = [at for at, steps in enumerate(wanted) if steps and steps[layer]]
    groups = [wanted[at][layer] for at in places]
    boxes = [box for group in groups for box in group]
    starts = list(accumulate(map(len, groups), initial=0))[:-1]
    shares = coverage(boxes, grid)
    inside = (shares > 0) & (shares >= shares.max(axis=1, keepdims=True) / 2)
    target = inside * shares * centredness(boxes, grid)
    if places:
        inside, target = np.maximum.reduceat(inside, starts), np.maximum.reduceat(target, starts)
    if cells is not None:
        inside, target = (np.take_along_axis(a, cells[places], 1) for a in (inside, target))
    seen = inside.any(axis=1)
    target = target[seen] / target[seen].sum(axis=1, keepdims=True)
    return Guide(*map(torch.from_numpy, (np.array(places, np.int64)[seen], inside[seen], target)))


def guidance_loss(scores: Tensor, wanted: Guide, spread: float, weights: Tensor) -> Tensor:
    """Summed over questions, by their `weights`. `scores`: (photos, questions, regions).

    Minus the log of the attention on the object is happy with a single cell, which draws as a
    pinprick. So a share, `spread`, of the loss is the divergence from a map over the whole object.
    """
    questions, inside, target = (part.to(scores.device) for part in wanted)
    log_p = scores.flatten(0, 1)[questions].log_softmax(dim=-1)
    on_object = log_p.masked_fill(~inside, -torch.inf).logsumexp(dim=-1)  # log Σ_(i in box) p_i
    divergence = (torch.xlogy(target, target) - target * log_p).sum(dim=-1)  # KL(target || p)
    # L_map = spread KL(target || p) - (1 - spread) log Σ_(i in box) p_i
    return (weights[questions] * (spread * divergence - (1 - spread) * on_object)).sum()
