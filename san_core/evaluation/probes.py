"""Test questions made from a data set's boxes, each to measure one skill. See docs/results.md."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from san_core.data.dataset import LabelMap, PhotoNotes
from san_core.data.example import Example
from san_core.data.things import Neighbours, neighbours, standing, things_in
from san_core.photos.loading import read_labels
from san_core.words.object_names import NAMES, answer_for, with_article
from san_core.words.text import tokenize

PLACES = {"left": "left of", "right": "right of", "above": "above", "below": "below"}
UP_TO_THE_SIDE = re.compile(
    r".*?\b(left|right|above|over|below|under|beneath|underneath)(?= (side )?(of )?the\b)"
)
FEWEST_CLASSES = 3  # with two, the only other thing is the answer
EVERYDAY_SIZES = (0.03, 0.4)  # shares of the photo
LEAST_OF_A_CELL = 0.25

Notes = Mapping[Path, PhotoNotes]


def _question(photo: Path, pair: Neighbours) -> Example:
    start, side, end = pair
    question = f"What is {PLACES[side]} the {start.kind}?"
    return Example(photo, question, answer_for(end.kind), steps=((start.box,), (end.box,)))


def neighbour_questions(notes: Notes) -> tuple[list[Example], list[Example]]:
    """Those whose name fits one thing only, and those about any thing, to force layer 1 onto."""
    asked, every = [], []
    for photo, note in notes.items():
        things = standing(note.objects)
        kinds = [thing.kind for thing in things]
        for pair in neighbours(things, things) if len(set(kinds)) >= FEWEST_CLASSES else ():
            every.append(_question(photo, pair))
            asked += every[-1:] * (kinds.count(pair.start.kind) == 1)
    return asked, every


def _side_asked(example: Example) -> str:
    """The question up to its side, as in "what is left"; empty if it asks for no neighbour."""
    found = UP_TO_THE_SIDE.match(" ".join(tokenize(example.question)))
    return found[0] if found else ""


def own_neighbour_questions(examples: Sequence[Example]) -> list[Example]:
    """For data that boxes only what its questions are about."""
    return [e for e in examples if e.two_objects and len(e.steps) == 2 and _side_asked(e)]


def forced_questions(asked: Sequence[Example], every: Sequence[Example]) -> list[Example]:
    """Each question, with layer 1 on each other thing that has another answer on the same side."""
    alike = defaultdict(list)
    for other in every:
        alike[other.photo, _side_asked(other)].append(other)
    return [
        replace(other, question=example.question, forced=True)
        for example in asked
        for other in alike[example.photo, _side_asked(example)]
        if other.steps[0] != example.steps[0] and other.answer != example.answer
    ]


def presence_questions(notes: Notes) -> Iterator[Example]:
    """For each photo, one of COCO's classes that it shows and one that it lacks, drawn by lot."""
    for photo, note in notes.items():
        rng = random.Random(photo.name)
        present = sorted(note.objects)
        absent = [kind for kind in NAMES if kind not in note.objects]
        for kinds, answer in ((present, "yes"), (absent, "no")) if present and absent else ():
            yield Example(photo, f"Is there {with_article(rng.choice(kinds))}?", answer)


def _colour_question(photo: Path, name: str) -> Example:
    return Example(photo, f"What color is the {name}?", "")


def labelled_things(
    photo: Path, labels: LabelMap, grid: int
) -> Iterator[tuple[Example, np.ndarray]]:
    """A question about each everyday thing, and whether each region counts as on that thing."""
    pixels = read_labels(labels.file)
    rows, columns = (np.arange(grid) * size // grid for size in pixels.shape)

    def in_each_cell(mask: np.ndarray) -> np.ndarray:
        return np.add.reduceat(np.add.reduceat(mask.astype(int), rows), columns, axis=1).ravel()

    sizes = in_each_cell(np.ones_like(pixels))
    for number, name in labels.classes.items():
        if EVERYDAY_SIZES[0] <= (mask := pixels == number).mean() <= EVERYDAY_SIZES[1]:
            yield _colour_question(photo, name), in_each_cell(mask) > LEAST_OF_A_CELL * sizes


def found_things(notes: Notes) -> Iterator[Example]:
    """The same question about each everyday thing that the detector boxed."""
    for photo, note in notes.items():
        for name, boxes in note.found.items():
            area = sum(thing.area for thing in things_in({name: boxes}))
            if EVERYDAY_SIZES[0] <= area <= EVERYDAY_SIZES[1]:
                yield replace(_colour_question(photo, name), steps=(boxes,), model_labelled=True)
