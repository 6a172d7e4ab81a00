"""Altered training photos: cropped and mirrored copies, and collages of several photos.

They are cut and pasted from the photos' grids of features, so the backbone never sees them and they
cost nothing in the cache. A pasted region knows nothing of its new neighbours, which leaves
attention as the only way to find them.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from san_core.backbones.features import CPU, Features
from san_core.data.dataset import PhotoNotes
from san_core.data.example import Box, Example
from san_core.data.things import Objects, Thing, standing
from san_core.words.text import tokenize

WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
LEAST_KEPT = 0.75  # of each side of a copy
LEAST_SHOWN = 0.4  # of a box's area, for the thing to count as still there
LAYOUTS = ((2, 1), (3, 1), (3, 1), (1, 2), (2, 2), (2, 2), (3, 2))  # columns and rows
LEAST_FOR_A_TILE = 0.025  # of its photo: a smaller thing would be a blur
MIRRORED_WORDS = {
    "left": "right",
    "right": "left",
    "leftmost": "rightmost",
    "rightmost": "leftmost",
}


class Tile(NamedTuple):
    """A part of one photo, and its place in the altered photo."""

    source: Path
    crop: Box
    place: Box
    mirrored: bool

    def moved(self, box: Box) -> Box | None:
        """Where the box ends up; None if most of it is cut off."""
        (a, b, c, d), (x, y, right, bottom) = self.crop, self.place
        x0, y0, x1, y1 = max(box[0], a), max(box[1], b), min(box[2], c), min(box[3], d)
        whole = (box[2] - box[0]) * (box[3] - box[1])
        if x1 <= x0 or (x1 - x0) * (y1 - y0) < LEAST_SHOWN * whole:
            return None
        x0, x1 = (c - x1, c - x0) if self.mirrored else (x0 - a, x1 - a)
        wide, tall = (right - x) / (c - a), (bottom - y) / (d - b)
        return x + x0 * wide, y + (y0 - b) * tall, x + x1 * wide, y + (y1 - b) * tall


Altered = tuple[Tile, ...]


def copy_of(photo: Path, number: int) -> Altered:
    """Every other copy is mirrored."""
    rng = random.Random(f"{photo.name}/{number}")
    width, height = (rng.uniform(LEAST_KEPT, 1) for _ in range(2))
    x, y = rng.uniform(0, 1 - width), rng.uniform(0, 1 - height)
    return (Tile(photo, (x, y, x + width, y + height), WHOLE, number % 2 == 1),)


def _cuts(count: int, rng: random.Random) -> list[tuple[float, float]]:
    inner = [(at + rng.uniform(-0.2, 0.2)) / count for at in range(1, count)]
    return list(pairwise([0.0, *inner, 1.0]))


def _around(box: Box, place: Box, rng: random.Random) -> Box:
    """A crop of about the place's shape, with some room round the box."""
    sizes = [place[axis + 2] - place[axis] for axis in (0, 1)]
    zoom = max((box[axis + 2] - box[axis]) / sizes[axis] for axis in (0, 1)) * rng.uniform(1, 1.6)
    width, height = (min(1.0, size * zoom) for size in sizes)
    x = rng.uniform(max(0, box[2] - width), min(box[0], 1 - width))
    y = rng.uniform(max(0, box[3] - height), min(box[1], 1 - height))
    return max(0, x), max(0, y), min(1, x + width), min(1, y + height)


def collages(notes: Mapping[Path, PhotoNotes]) -> Iterator[Altered]:
    """Things from different photos side by side, so that no habit tells what lies beside what."""
    by_kind = defaultdict(list)
    for photo, note in notes.items():
        for thing in standing(note.objects):
            if thing.area >= LEAST_FOR_A_TILE:
                by_kind[thing.kind].append((photo, thing.box))
    rng, kinds = random.Random(0), list(by_kind.values())
    odds = [len(boxes) ** 0.5 for boxes in kinds]  # so that rare kinds come up too
    while kinds:
        columns, rows = rng.choice(LAYOUTS)
        places = [(a, b, c, d) for b, d in _cuts(rows, rng) for a, c in _cuts(columns, rng)]
        chosen = map(rng.choice, rng.choices(kinds, odds, k=len(places)))
        yield tuple(
            Tile(photo, _around(box, place, rng), place, rng.random() < 0.5)
            for (photo, box), place in zip(chosen, places, strict=True)
        )


def origins(altered: Altered, grid: int) -> tuple[np.ndarray, np.ndarray]:
    """For each region of the altered photo: its tile, and its region in that tile's source."""
    centres = (np.arange(grid) + 0.5) / grid
    tiles, cells = np.zeros((2, grid, grid), int)
    for number, (_, crop, place, mirrored) in enumerate(altered):
        inside, source = [], []
        for axis in (1, 0):  # rows, then columns
            along = (centres - place[axis]) / (place[axis + 2] - place[axis])
            inside.append((along >= 0) & (along < 1))
            along = along[inside[-1]]
            along = 1 - along if mirrored and axis == 0 else along
            at = (crop[axis] + along * (crop[axis + 2] - crop[axis])) * grid
            source.append(at.astype(int).clip(0, grid - 1))
        tiles[np.ix_(*inside)], cells[np.ix_(*inside)] = (
            number,
            source[0][:, None] * grid + source[1],
        )
    return tiles.ravel(), cells.ravel()


class AlteredFeatures(Features):
    """The features of real photos, and of those that are pasted together from them."""

    def __init__(self, real: Features, altered: Mapping[Path, Altered]) -> None:
        super().__init__(real.table, real.rows, real.fingerprint)
        self.altered = altered

    def of(
        self, photos: Sequence[Path], cells: Tensor | None = None, device: torch.device = CPU
    ) -> Tensor:
        if self.altered.keys().isdisjoint(photos):
            return super().of(photos, cells, device)
        places = np.stack([self._places(photo) for photo in photos], axis=1)
        if cells is not None:
            places = np.take_along_axis(places, np.asarray(cells)[None], axis=2)
        return torch.from_numpy(np.asarray(self.table[*places])).to(device).float()

    def _places(self, photo: Path) -> np.ndarray:
        """Each region's row in the table, and its region in that row."""
        altered = self.altered.get(photo) or (Tile(photo, WHOLE, WHOLE, False),)
        tiles, cells = origins(altered, isqrt(self.table.shape[1]))
        return np.stack([np.array([self.rows[tile.source] for tile in altered])[tiles], cells])


def _boxes(parts: Sequence[tuple[Tile, Objects]]) -> Objects:
    boxes: dict[str, tuple[Box, ...]] = {}
    for tile, objects in parts:
        for kind, some in objects.items():
            if kept := tuple(filter(None, map(tile.moved, some))):
                boxes[kind] = boxes.get(kind, ()) + kept
    return boxes


def altered_notes(altered: Altered, notes: Mapping[Path, PhotoNotes]) -> PhotoNotes:
    """What was cut off may still show in part, so it is doubtful."""
    sources = [(tile, notes[tile.source]) for tile in altered]
    whole = sources[0][1] if len(sources) == 1 else PhotoNotes("train", {})
    return PhotoNotes(
        "train",
        _boxes([(tile, note.objects) for tile, note in sources]),
        crowds=frozenset().union(*(note.crowds for _, note in sources)),
        found=_boxes([(tile, note.found) for tile, note in sources]),
        doubtful=frozenset().union(
            *(s for _, n in sources for s in (n.objects, n.found, n.doubtful))
        ),
        teacher_labels=whole.teacher_labels,
        names=whole.names,
    )


def altered_colours(
    altered: Altered, colours: Mapping[Path, Mapping[Thing, str]]
) -> dict[Thing, str]:
    return {
        Thing(thing.kind, box): colour
        for tile in altered
        for thing, colour in colours[tile.source].items()
        if (box := tile.moved(thing.box))
    }


def altered_question(example: Example, photo: Path, tile: Tile) -> Example | None:
    """The question as asked of a copy; None if the copy has lost what it is about."""
    steps = tuple(tuple(filter(None, map(tile.moved, step))) for step in example.steps)
    if example.answer.isdigit() and list(map(len, steps)) != list(map(len, example.steps)):
        return None
    if list(map(bool, steps)) != list(map(bool, example.steps)):
        return None
    example = replace(example, photo=photo, steps=steps)
    if not tile.mirrored:
        return example

    def swapped(words: Sequence[str]) -> str:
        return " ".join(MIRRORED_WORDS.get(word, word) for word in words)

    return replace(
        example,
        question=swapped(tokenize(example.question)),
        answer=swapped(example.answer.split()),
        answers=tuple(swapped(answer.split()) for answer in example.answers),
    )
