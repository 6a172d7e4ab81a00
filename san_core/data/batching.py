"""Batches grouped by photo, so that v_I and W_IA v_I are computed once for many questions."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from san_core.data.example import Example
from san_core.words.text import Vocabulary, tokenize

PhotoQuestions = list[Example]
"""Questions about one photo that go into a batch together."""

POOL = 8  # batches' worth of groups that are sorted by length together


def by_photo(examples: Iterable[Example]) -> dict[Path, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[example.photo].append(example)
    return dict(groups)


def split_questions(questions: Sequence[Example], most: int) -> list[PhotoQuestions]:
    """One photo's questions in as few groups as will hold them, of nearly equal length."""
    count = -(-len(questions) // most)
    return [list(questions[start::count]) for start in range(count)]


def bucket_batches(lengths: Sequence[int], size: int, rng: random.Random) -> list[list[int]]:
    """Shuffled batches of about `size` questions. Groups of like length meet, to save padding."""
    order = rng.sample(range(len(lengths)), len(lengths))
    pool = max(1, POOL * size * len(lengths) // max(1, sum(lengths)))
    batches: list[list[int]] = []
    for start in range(0, len(order), pool):
        groups = sorted(order[start : start + pool], key=lengths.__getitem__)
        total, done = sum(lengths[group] for group in groups), 0
        pooled: list[list[int]] = [[] for _ in range(max(1, round(total / size)))]
        for group in groups:
            pooled[done * len(pooled) // total].append(group)
            done += lengths[group]
        batches += filter(None, pooled)
    rng.shuffle(batches)
    return batches


def slots(groups: Sequence[PhotoQuestions]) -> list[Example | None]:
    """The batch as a flat (photos x questions) table, with None where a photo has fewer."""
    most = max(map(len, groups))
    return [slot for group in groups for slot in [*group, *[None] * (most - len(group))]]


def tokens_of(groups: Sequence[PhotoQuestions], vocabulary: Vocabulary) -> Tensor:
    """(photos, questions, words)."""
    words = [vocabulary.read(tokenize(slot.question)) if slot else [] for slot in slots(groups)]
    return torch.from_numpy(vocabulary.encode(words)).unflatten(0, (len(groups), -1))
