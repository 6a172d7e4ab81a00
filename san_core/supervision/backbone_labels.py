"""What a backbone that knows words finds in the training photos: names, and boxes for them.

These are model labels, made from the cached features. Only training uses them.
"""

import random
from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import isqrt
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from tqdm.auto import tqdm

from san_core.backbones.features import Features
from san_core.backbones.text_vectors import text_vectors
from san_core.data.batching import by_photo
from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Box
from san_core.data.mentions import ANY_BY_NAME, CLASSES_BY_NAME, named
from san_core.words.answer_list import (
    ANYTHING,
    CATEGORIES,
    NOT_NOUNS,
    all_answers,
    in_category,
    in_groups,
    listed,
)
from san_core.words.everyday_names import EVERYDAY
from san_core.words.text import tokenize

SHARPNESS = 130  # times a cosine; SigLIP's own is 113
VOTES = 12
AMONG_THE_BEST = 8  # names of the photo, for a category to be asked about
PRACTICE = 0.03  # of categories are asked about all the same, or the rare ones would never be
DOUBTFUL = 100  # names of the photo, which are never taught as absent
SURE, FEWEST_CELLS = 0.55, 3  # for an everyday thing that nobody mentioned


def _box(scores: np.ndarray) -> Box:
    """Round the patch about a map's peak, down to halfway to the map's usual level."""
    high = (2 * scores >= scores.max() + np.quantile(scores, 0.3)).astype(np.uint8)
    _, patches, sizes, _ = cv2.connectedComponentsWithStats(high, connectivity=4)
    x, y, width, height = (sizes[patches.flat[scores.argmax()], :4] / len(scores)).tolist()
    return x, y, x + width, y + height


def _votes(scores: Tensor, names: list[str]) -> tuple[str, ...]:
    """The likeliest first, each name about as often as its probability says."""
    shares, order = (SHARPNESS * scores).softmax(dim=0).topk(min(4 * VOTES, len(names)))
    marks = (torch.arange(VOTES) + 0.5) / VOTES * shares.sum()
    return tuple(names[at] for at in order[torch.searchsorted(shares.cumsum(0), marks)].tolist())


class Labeller:
    def __init__(self, progress: bool) -> None:
        self.nouns = [a for a in all_answers() if listed()[a].group not in NOT_NOUNS]
        self.things = [*EVERYDAY, *(name for name in self.nouns if name in CLASSES_BY_NAME)]
        self.names = list(dict.fromkeys([*self.nouns, *in_groups(["sport"]), *self.things]))
        self.rows = {name: row for row, name in enumerate(self.names)}
        whole_scenes = {*in_groups(["room", "place", "sport"])} - EVERYDAY.keys()
        self.boxable = self.rows.keys() - whole_scenes
        self.vectors = text_vectors(self.names, progress)
        self.thing_vectors = self.vectors[[self.rows[name] for name in self.things]]
        self.categories = {
            category: (names, torch.tensor([self.rows[name] for name in names]))
            for category in (ANYTHING, *CATEGORIES)
            if (names := in_category(category))
        }

    def __call__(
        self,
        photo: Path,
        whole: Tensor,
        regions: Tensor,
        notes: PhotoNotes,
        mentioned: Iterable[str],
    ) -> PhotoNotes:
        """`whole` and `regions` are word channels. Its texts say that `mentioned` are there."""
        grid, rng = isqrt(len(regions)), random.Random(photo.name)
        scores = self.vectors @ whole
        best = scores.topk(DOUBTFUL)
        names, seen = {}, list(mentioned)
        for category, (members, rows) in self.categories.items():
            shown = category == ANYTHING or scores[rows].max() >= best.values[AMONG_THE_BEST - 1]
            if shown or rng.random() < PRACTICE:
                names[category] = _votes(scores[rows], members)
                seen += names[category][: bool(shown)]
        shares, winners = (SHARPNESS * regions @ self.thing_vectors.T).softmax(dim=1).max(dim=1)
        cells = winners[shares > SURE].bincount(minlength=1)
        seen += [self.things[at] for at in (cells >= FEWEST_CELLS).nonzero()[:, 0].tolist()]

        seen = [name for name in dict.fromkeys(seen) if name in self.boxable]
        maps = (self.vectors[[self.rows[name] for name in seen]] @ regions.T).unflatten(
            1, (grid, -1)
        )
        boxes = {name: (_box(one),) for name, one in zip(seen, maps.numpy(), strict=True)}
        doubtful = [self.names[at] for at in best.indices.tolist()]
        doubtful += [self.things[at] for at in winners.unique().tolist()]
        return replace(
            notes,
            # People boxed all that there is of COCO's classes.
            found={n: b for n, b in boxes.items() if n not in CLASSES_BY_NAME} | dict(notes.found),
            doubtful=notes.doubtful.union(n for n in doubtful if n not in CLASSES_BY_NAME),
            names=names,
        )


@torch.no_grad()
def with_backbone_labels(data: DataSet, features: Features, progress: bool) -> DataSet:
    """The training photos' notes gain `names`, and boxes where no detector has found any."""
    label, asked, labelled = Labeller(progress), by_photo(data.part("train")), {}
    words = slice(label.vectors.shape[1])
    notes: Mapping[Path, PhotoNotes] = data.notes_of("train")
    for photo, note in tqdm(notes.items(), "Naming", leave=False, disable=not progress):
        real = [e for e in asked.get(photo, ()) if e.answer not in ("no", "0")]
        texts = [*note.captions, *(f"{e.question} , {e.answer}" for e in real)]
        mentioned = [kind for t in texts for kind in named(tokenize(t), EVERYDAY, ANY_BY_NAME)]
        mentioned += [told.answer for told in note.teacher_labels]
        whole, regions = features.summary(photo)[words], features.of([photo])[0, :, words]
        labelled[photo] = label(photo, whole, regions, note, mentioned)
    return replace(data, notes={**data.notes, **labelled})
