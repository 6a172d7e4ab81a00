"""The Stacked Attention Network (Yang et al., 2016)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.model.architecture import Architecture
from san_core.model.attention import AttentionLayer, Look
from san_core.model.positions import CODE_WIDTH, corners, position_codes
from san_core.model.questions import question_model
from san_core.model.registry import LAYERS
from san_core.model.steering import UNSTEERED, Steering


class Regions(NamedTuple):
    """All that depends on the photo alone, so that further questions can share it."""

    v: Tensor  # v_I: (photos, regions, d)
    keys: tuple[Tensor, ...]  # W_IA v_I of each layer: (photos, regions, k)


@dataclass(frozen=True)
class Trace:
    """Every intermediate value of a run. Each tensor starts with the axes (photos, questions)."""

    embeddings: Tensor  # x_t: (..., words, embedding)
    word_states: Tensor  # h_t: (..., words, d)
    queries: tuple[Tensor, ...]  # u^0 = v_Q, then u^k after each look: (..., d)
    looks: tuple[Look, ...]
    logits: Tensor  # (..., answers)


class SAN(nn.Module):
    feature_mean: Tensor
    feature_scale: Tensor
    codes: Tensor
    corners: Tensor

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture, d = architecture, architecture.width
        # Fixed from the training photos, so that any backbone's features suit the tanh.
        self.register_buffer("feature_mean", torch.zeros(architecture.channels))
        self.register_buffer("feature_scale", torch.ones(architecture.channels))
        self.register_buffer("codes", position_codes(architecture.grid), persistent=False)
        self.register_buffer("corners", corners(architecture.grid), persistent=False)
        self.w_i = nn.Linear(architecture.channels, d)
        self.w_position = nn.Linear(CODE_WIDTH, d, bias=False) if architecture.positions else None
        self.w_e = nn.Embedding(architecture.words, architecture.embedding, padding_idx=0)
        self.question = question_model(architecture)
        layer = LAYERS.get(architecture.attention, AttentionLayer)
        self.layers = nn.ModuleList(
            layer(d, architecture.hidden) for _ in range(architecture.learned_layers)
        )
        self.dropout = nn.Dropout(architecture.dropout)
        self.w_u = self.new_classifier()

    def new_classifier(self) -> nn.Module:
        return nn.Linear(self.architecture.width, self.architecture.answers)

    def see(self, features: Tensor, cells: Tensor | None = None) -> Regions:
        """Features (photos, regions, channels) to v_I. `cells` says which, if some are left out."""
        scale = self.feature_scale.expand(len(features), 1, -1)
        scale = F.dropout(scale, self.architecture.feature_dropout, self.training)  # whole channels
        f_i = (features - self.feature_mean).mul_(scale)
        if self.architecture.blind_corners:
            f_i.masked_fill_((self.corners if cells is None else self.corners[cells])[..., None], 0)
        v = self.w_i(f_i)
        if self.w_position is not None:
            places = self.w_position(self.codes)
            v = v + (places if cells is None else F.embedding(cells, places))
        v_i = torch.tanh(v)  # v_I = tanh(W_I f_I + b_I)
        return Regions(v_i, tuple(layer.w_ia(v_i) for layer in self.layers))  # type: ignore[operator]

    def forward(self, regions: Regions, tokens: Tensor, steering: Steering = UNSTEERED) -> Trace:
        """tokens: (photos, questions, words), padded with 0."""
        x, h, v_q = self.read(tokens)
        looks = self.attend(regions, v_q, steering)
        logits = self.answer(v_q, looks)
        return Trace(x, h, (v_q, *(look.u for look in looks)), tuple(looks), logits)

    def read(self, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The words' vectors x_t, their states h_t, and the question's vector v_Q."""
        real = tokens != 0
        x = self.w_e(tokens)  # x_t = W_e q_t
        h, v_q = self.question((x * real[..., None]).flatten(0, 1), real.flatten(0, 1))
        return x, h.unflatten(0, tokens.shape[:2]), v_q.unflatten(0, tokens.shape[:2])

    def attend(self, regions: Regions, v_q: Tensor, steering: Steering) -> list[Look]:
        """The stack: each layer looks with the query that the one before it left."""
        u, looks = v_q, []  # u^0 = v_Q
        for k, layer in enumerate(self.layers):
            looks.append(layer(regions.v, regions.keys[k], u, steering.of(k)))
            u = looks[-1].u
        return looks

    def answer(self, v_q: Tensor, looks: Sequence[Look]) -> Tensor:
        """Logits W_u u^K + b_u. Given only the first few looks, it probes the answer so far."""
        u = looks[-1].u if looks else v_q
        return self.w_u(self.dropout(u))  # p_ans = softmax(W_u u^K + b_u)
