"""A network small enough to work out on paper, made of real attention layers.

It answers "Which other thing has the colour of the round one?" Its weights are chosen, not learnt:
h = tanh(2 (v + u) - 3) is highest where the region and the query both have a feature.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from san_core.errors import InputError
from san_core.model.attention import AttentionLayer

REGIONS = ("A", "B", "C", "D")
DIMENSIONS = ("round", "red", "blue")
GAIN, BIAS = 2.0, -3.0
W_P = ((2.0, 2.0, 2.0), (-6.0, 2.0, 2.0))  # layer 2 counts "round" against a region


@dataclass(frozen=True)
class ToyLook:
    regions: list[list[float]]
    query: list[float]
    h: list[list[float]]  # (regions, dimensions)
    scores: list[float]
    p: list[float]
    seen: list[float]
    refined: list[float]


def _layer(w_p: tuple[float, ...]) -> AttentionLayer:
    size = len(DIMENSIONS)
    with torch.device("meta"):
        layer = AttentionLayer(size, size)
    weights = {
        "w_ia.weight": GAIN * torch.eye(size),
        "w_qa.weight": GAIN * torch.eye(size),
        "w_qa.bias": torch.full((size,), BIAS),
        "w_p.weight": torch.tensor([w_p]),
    }
    layer.load_state_dict(weights, assign=True)
    return layer.double()  # so that only a true half is taken for one


LAYERS = tuple(_layer(w_p) for w_p in W_P)


@torch.no_grad()
def run_toy(rows: object) -> list[ToyLook]:
    """Both layers' working, from the four regions' vectors and then the query's."""
    looks = working(_checked(rows))
    return [ToyLook(**{name: step.tolist() for name, step in look.items()}) for look in looks]


def working(numbers: Tensor) -> list[dict[str, Tensor]]:
    """As on paper, each step starts from the rounded step before, so the printed sums add up."""
    v, u = _rounded(numbers[:-1]), _rounded(numbers[-1])
    looks = []
    for layer in LAYERS:
        h = _rounded(torch.tanh(layer.w_ia(v) + layer.w_qa(u)))
        scores = layer.w_p(h).squeeze(-1)
        p = _rounded(scores.softmax(dim=-1))
        seen = _rounded(p @ v)
        steps = {"regions": v, "query": u, "h": h, "scores": scores, "p": p, "seen": seen}
        looks.append(steps | {"refined": (u := u + seen)})
    return looks


def _rounded(numbers: Tensor) -> Tensor:
    return (100 * numbers + 0.5 + 1e-9).floor() / 100  # a half goes up, as at school


def _checked(rows: object) -> Tensor:
    try:
        numbers = torch.tensor(rows, dtype=torch.float64)
    except (TypeError, ValueError, RuntimeError, OverflowError):
        numbers = torch.empty(0)
    in_range = ((numbers >= 0) & (numbers <= 1)).all()
    if numbers.shape != (len(REGIONS) + 1, len(DIMENSIONS)) or not in_range:
        raise InputError("Give every box a number from 0 to 1.")
    return numbers
