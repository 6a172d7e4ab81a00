"""One attention layer, in the paper's symbols."""

from typing import NamedTuple

from torch import Tensor, nn

from san_core.model.scoring import additive_scores


class Look(NamedTuple):
    scores: Tensor  # (photos, questions, regions)
    p: Tensor  # the map: (photos, questions, regions), summing to 1 over regions
    seen: Tensor  # the paper's v~: (photos, questions, d)


class AttentionLayer(nn.Module):
    """Scores every region against the query. `attend` turns the scores into a look."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.w_ia = nn.Linear(width, hidden, bias=False)
        self.w_qa = nn.Linear(width, hidden)
        self.w_p = nn.Linear(hidden, 1, bias=False)  # b_P would cancel in the softmax

    def forward(self, keys: Tensor, u: Tensor) -> Tensor:
        # keys = W_IA v, shared by all questions: (photos, regions, k); u: (photos, questions, d)
        return additive_scores(keys, self.w_qa(u), self.w_p.weight[0])  # W_P tanh(keys (+) W_QA u)


def attend(
    scores: Tensor,  # (photos, questions, regions)
    v: Tensor,  # (photos, regions, d)
    blocked: Tensor | None = None,  # regions that get no attention: (regions,)
    forced: Tensor | None = None,  # a map to use in place of the layer's own: (regions,)
) -> Look:
    """Softmax over the regions, then their weighted sum."""
    allowed = scores if blocked is None else scores.masked_fill(blocked, -float("inf"))
    p = allowed.softmax(dim=-1) if forced is None else forced.expand_as(scores)
    return Look(scores, p, p @ v)
