"""Fine-tuning's first stage: fit the classifier's rows for the user's answers, with all else fixed.

A new answer starts far behind the old ones, and steps small enough to spare the rest of the network
would never bring it level. On fixed queries the problem is convex, and a step costs very little.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.backbones.features import Features
from san_core.checkpoint import Checkpoint
from san_core.data.batching import by_photo, split_questions, tokens_of
from san_core.data.example import Example
from san_core.training.rehearsal import Rehearsal, final_queries

RATE = 0.5
BATCH, FEWEST_STEPS, PASSES = 256, 300, 10
REHEARSAL_WEIGHT = 20  # its few pictures stand for all that the start knew
# Of a row's change. A known answer has more to lose, so more rows of data do not loosen it.
KNOWN_DECAY, NEW_DECAY = 3e-4, 5e-3
QUESTIONS_AT_ONCE = 32


def queries_and_answers(
    model: Checkpoint, rows: Sequence[Example], features: Features
) -> tuple[Tensor, Tensor]:
    """The rows' final queries and the numbers of their answers, in some order."""
    photos = by_photo(rows).values()
    groups = [group for asked in photos for group in split_questions(asked, QUESTIONS_AT_ONCE)]
    device, queries = model.network.feature_mean.device, []
    for group in groups:
        seen, tokens = features.of([group[0].photo]), tokens_of([group], model.vocabulary)
        queries.append(final_queries(model.network, seen.to(device), tokens.to(device))[0])
    answers = [model.answer_ids[row.answer] for group in groups for row in group]
    return torch.cat(queries), torch.tensor(answers, device=device)


@torch.no_grad()
def _rest(layer: nn.Linear, queries: Tensor, own: Tensor) -> Tensor:
    """All answers but `own` as a single logit, since theirs do not change."""
    logits = (layer(some).index_fill_(1, own, -1e4) for some in queries.split(BATCH))
    return torch.cat([some.logsumexp(dim=1, keepdim=True) for some in logits])


def fit_answers(
    layer: nn.Linear, taught: Tensor, answers: Tensor, rehearsal: Rehearsal, known: int, pace: float
) -> None:
    """Change the last layer so that it gives these answers to the queries `taught`.

    Its first `known` answers are the start's. `pace` is a factor on the rate.
    """
    own, answers = answers.unique(return_inverse=True)
    queries = torch.cat([taught, rehearsal.queries.flatten(0, 1)])
    held = rehearsal.held.flatten()
    rest = _rest(layer, queries, own)
    weight, bias = layer.weight.detach()[own], layer.bias.detach()[own]
    # Centred and scaled, so that one rate suits every model.
    centre = queries.mean(dim=0)
    scale = 1 / (queries - centre).norm(dim=1).mean().clamp(min=1e-3)
    change, shift = nn.Parameter(torch.zeros_like(weight)), nn.Parameter(torch.zeros_like(bias))
    optimiser = torch.optim.Adam([change, shift], fused=True)

    decay = torch.where(own < known, KNOWN_DECAY, NEW_DECAY / len(taught))[:, None]
    steps = max(FEWEST_STEPS, PASSES * len(taught) // BATCH)
    for step in range(steps):
        mine, others = torch.randperm(len(taught))[:BATCH], torch.randint(len(held), (BATCH,))
        some = torch.cat([mine, len(taught) + others])
        then = F.linear(queries[some], weight, bias)
        now = then + F.linear(scale * (queries[some] - centre), change, shift)
        then, now = (torch.cat([logits, rest[some]], dim=1) for logits in (then, now))
        loss = F.cross_entropy(now[: len(mine)], answers[mine])
        drift = F.cross_entropy(now[len(mine) :], then[len(mine) :].softmax(1), reduction="none")
        loss += REHEARSAL_WEIGHT * (drift * held[others]).mean()
        loss += (decay * change.square()).sum()
        optimiser.param_groups[0]["lr"] = pace * RATE * (1 - step / steps)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    with torch.no_grad():
        layer.weight[own] += scale * change
        layer.bias[own] += shift - scale * change @ centre
