"""What a model makes of words. These take a checkpoint, since they need no photo or backbone."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from san_core.checkpoint import Checkpoint
from san_core.model.questions import QuestionCNN
from san_core.words.text import UNKNOWN_ID

MIN_COSINE = 0.5  # unrelated words seldom reach it


@dataclass(frozen=True)
class QuestionEncoding:
    """How the question model, a CNN or an LSTM, turns the words into the first query."""

    states: Tensor  # h_t: (words, d)
    query: Tensor  # v_Q: (d,)
    filters: tuple[int, ...]  # how many a CNN has for one, two and three words; an LSTM has none


@torch.no_grad()
def encode_question(checkpoint: Checkpoint, words: Sequence[str]) -> QuestionEncoding:
    network, tokens = checkpoint.network, torch.from_numpy(checkpoint.vocabulary.encode([words]))
    states, query = network.question(network.w_e(tokens), tokens != 0)
    filters: tuple[int, ...] = ()
    if isinstance(network.question, QuestionCNN):
        filters = tuple(len(w_c.get_parameter("weight")) for w_c in network.question.w_c)
    return QuestionEncoding(states[0], query[0], filters)


@torch.no_grad()
def similar_words(checkpoint: Checkpoint, words: Sequence[str], count: int) -> list[list[str]]:
    """For each, up to `count` words whose embeddings point nearly the same way, nearest first."""
    vocabulary, embeddings = checkpoint.vocabulary, F.normalize(checkpoint.network.w_e.weight)
    ids = torch.from_numpy(vocabulary.encode([words])[0])
    cosines = embeddings[ids] @ embeddings.T
    cosines[:, UNKNOWN_ID] = cosines[ids == UNKNOWN_ID] = cosines[range(len(ids)), ids] = 0
    nearest = cosines.topk(min(count, len(vocabulary)))
    return [
        [vocabulary.words[at] for at in places[values > MIN_COSINE]]
        for values, places in zip(*nearest, strict=True)
    ]
