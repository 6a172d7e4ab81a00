"""The Stacked Attention Network (Yang et al., 2016), with its controls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.model.architecture import Architecture
from san_core.model.attention import AttentionLayer, Look, attend
from san_core.model.questions import QuestionCNN, QuestionLSTM

FREQUENCIES = 4


class Regions(NamedTuple):
    """All that depends on the photo alone, so that further questions can share it."""

    v: Tensor  # (photos, regions, d)
    keys: tuple[Tensor, ...]  # W_IA v of each layer: (photos, regions, k)


@dataclass(frozen=True)
class Steering:
    """An experiment on one run. Keys are layers, from 0; values have one entry per region."""

    blocked: Mapping[int, Tensor] = field(default_factory=dict)
    forced: Mapping[int, Tensor] = field(default_factory=dict)


UNSTEERED = Steering()


@dataclass(frozen=True)
class Trace:
    """Every intermediate value of a run. Each tensor starts with the axes (photos, questions)."""

    embeddings: Tensor  # x_t: (..., words, embedding)
    word_states: Tensor  # h_t: (..., words, d)
    queries: tuple[Tensor, ...]  # u^0 = v_Q, then u^k after each look: (..., d)
    looks: tuple[Look, ...]
    logits: Tensor  # (..., answers)


def position_codes(grid: int) -> Tensor:
    """Sines and cosines of each region's row and column: (regions, 4 * FREQUENCIES)."""
    centres = (torch.arange(grid, device="cpu") + 0.5) / grid
    places = torch.cartesian_prod(centres, centres)
    angles = places[..., None] * torch.pi * torch.arange(1, FREQUENCIES + 1, device="cpu")
    return torch.cat([angles.sin(), angles.cos()], dim=-1).flatten(1)


class SAN(nn.Module):
    feature_mean: Tensor
    feature_scale: Tensor
    codes: Tensor

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.shape, d = shape, shape.width
        # Fixed from the training photos, so that any backbone's features suit the tanh.
        self.register_buffer("feature_mean", torch.zeros(shape.channels))
        self.register_buffer("feature_scale", torch.ones(shape.channels))
        self.register_buffer("codes", position_codes(shape.grid), persistent=False)
        self.w_i = nn.Linear(shape.channels, d)
        self.w_position = nn.Linear(4 * FREQUENCIES, d, bias=False) if shape.positions else None
        self.w_e = nn.Embedding(shape.words, shape.embedding, padding_idx=0)
        self.question = (
            QuestionCNN(shape.embedding, d)
            if shape.question == "cnn"
            else QuestionLSTM(shape.embedding, d, both_ways=shape.question == "bilstm")
        )
        learned = shape.layers if shape.attention in ("stacked", "parallel") else 0
        self.layers = nn.ModuleList(AttentionLayer(d, shape.hidden) for _ in range(learned))
        self.dropout = nn.Dropout(shape.dropout)
        self.w_u: nn.Module = nn.Linear(d, shape.answers)
        if shape.attention == "parallel":  # the classifier of Kazemi and Elqursh (2017)
            self.w_u = nn.Sequential(
                nn.Linear((shape.layers + 1) * d, shape.classifier),
                nn.ReLU(),
                self.dropout,
                nn.Linear(shape.classifier, shape.answers),
            )

    def see(self, features: Tensor, cells: Tensor | None = None) -> Regions:
        """Features (photos, regions, channels) to v_I. `cells` says which, if some are left out."""
        scale = self.feature_scale.expand(len(features), 1, -1)
        scale = F.dropout(scale, self.shape.feature_dropout, self.training)  # whole channels
        v = self.w_i((features - self.feature_mean).mul_(scale))
        if self.w_position is not None:
            places = self.w_position(self.codes)
            v = v + (places if cells is None else F.embedding(cells, places))
        v = torch.tanh(v)
        return Regions(v, tuple(layer.w_ia(v) for layer in self.layers))  # type: ignore[operator]

    def forward(self, regions: Regions, tokens: Tensor, steering: Steering = UNSTEERED) -> Trace:
        """tokens: (photos, questions, words), padded with 0."""
        x = self.w_e(tokens)
        real = (tokens != 0).flatten(0, 1)
        states, v_q = self.question(x.flatten(0, 1) * real[..., None], real)
        u = [v_q.unflatten(0, tokens.shape[:2])]  # (photos, questions, d)
        looks = []
        for k in range(self.shape.looks):
            query = u[0] if self.shape.attention == "parallel" else u[-1]
            scores = (
                self.layers[k](regions.keys[k], query)
                if self.layers
                else query.new_zeros(*query.shape[:2], regions.v.shape[1])  # the uniform baseline
            )
            looks.append(attend(scores, regions.v, steering.blocked.get(k), steering.forced.get(k)))
            u.append(looks[-1].seen + u[-1])
        logits = self.answer(u[0], [look.seen for look in looks])
        return Trace(x, states.unflatten(0, tokens.shape[:2]), tuple(u), tuple(looks), logits)

    def answer(self, v_q: Tensor, seen: Sequence[Tensor]) -> Tensor:
        """The classifier's logits. Given only the first few looks, it probes the answer so far."""
        if self.shape.attention == "parallel":
            unseen = [torch.zeros_like(v_q)] * (self.shape.layers - len(seen))
            return self.w_u(self.dropout(torch.cat([v_q, *seen, *unseen], dim=-1)))
        return self.w_u(self.dropout(sum(seen, v_q)))  # W_u u^K + b_u
