"""A trained network, grown by a row for each new word and answer."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional as F

from san_core.checkpoint import Checkpoint
from san_core.model.controls import build_network
from san_core.model.network import SAN
from san_core.training.recipe import Recipe
from san_core.training.tied import word_directions
from san_core.words.text import UNKNOWN_ID, Vocabulary

NEIGHBOURS = 9
AT_ONCE = 1024  # new rows, so that their table of cosines stays small


def _like_nearest(directions: Tensor, known: Tensor) -> Tensor:
    """A row for each text vector: the mean of the nearest known rows, turned to that vector.

    So the learned channels, and the scale and level of the word channels, are the model's own.
    """
    n, directions = directions.shape[1], F.normalize(directions)
    level = known[:, :n].mean(dim=1, keepdim=True)
    vectors = known[:, :n] - level
    count, lengths, vectors = min(NEIGHBOURS, len(known)), vectors.norm(dim=1), F.normalize(vectors)
    rows = []
    for some in directions.split(AT_ONCE):
        near = (some @ vectors.T).topk(count).indices
        # A word passes its vector or does not, so these two are not averaged.
        words = level[near].median(dim=1).values + lengths[near, None].median(dim=1).values * some
        rows.append(torch.cat([words, known[near, n:].mean(dim=1)], dim=1))
    return torch.cat(rows)


def _give_words_vectors(network: SAN, new: Sequence[str], progress: bool) -> None:
    rows, kept = network.w_e.weight, network.architecture.words - len(new)
    rows[kept:] = _like_nearest(word_directions(new, progress), rows[UNKNOWN_ID + 1 : kept])


def _give_answers_vectors(network: SAN, new: Sequence[str], progress: bool) -> None:
    sizes, (weight, bias) = network.architecture, network.w_u.parameters()
    n, kept = sizes.word_channels, sizes.answers - len(new)
    # `see` takes the mean region off each look, and a bias holds what that would have scored.
    mean = (network.feature_mean * network.feature_scale)[:n]
    usual = sizes.looks * network.w_i.weight.diagonal()[:n] * mean
    known = torch.column_stack([weight[:kept], bias[:kept] - weight[:kept, :n] @ usual])
    rows = _like_nearest(word_directions(new, progress), known)
    weight[kept:], bias[kept:] = rows[:, :-1], rows[:, -1] + rows[:, :n] @ usual


@torch.no_grad()
def grown(
    model: Checkpoint,
    recipe: Recipe,
    seen: Vocabulary,
    answers: Sequence[str],
    progress: bool = False,
) -> tuple[SAN, Vocabulary, list[str]]:
    """A new word starts as the unknown word, which it was, and a new answer as the mean answer.

    In a model with word channels, both start from their text vectors.
    """
    characters = model.vocabulary.characters or seen.characters
    vocabulary = Vocabulary([*model.vocabulary.words, *seen.words], characters)
    answers = list(dict.fromkeys([*model.answers, *answers]))
    sizes = recipe.architecture(len(vocabulary), len(answers))
    torch.manual_seed(recipe.seed)
    network = build_network(replace(sizes, word_channels=model.architecture.word_channels))
    old = model.network.state_dict()
    for name, weight in network.state_dict().items():
        if weight.shape == old[name].shape:
            weight.copy_(old[name])
            continue
        kept = len(old[name])
        weight[:kept] = old[name]
        weight[kept:] = old[name][UNKNOWN_ID] if name == "w_e.weight" else old[name].mean(dim=0)
    if model.architecture.word_channels:
        if words := vocabulary.words[len(model.vocabulary) :]:
            _give_words_vectors(network, words, progress)
        if new := answers[len(model.answers) :]:
            _give_answers_vectors(network, new, progress)
    return network, vocabulary, answers
