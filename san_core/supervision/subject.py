"""One training photo as the question makers see it, and what they return."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from san_core.data.boxes import points_at
from san_core.data.dataset import PhotoNotes
from san_core.data.example import Box, Steps
from san_core.data.mentions import ANY_BY_NAME
from san_core.data.things import Neighbours, Thing, neighbours, standing, things_in
from san_core.supervision.caption_phrases import Caption
from san_core.supervision.habits import Language
from san_core.words.everyday_names import EVERYDAY, OBJECTS
from san_core.words.object_names import (
    FEMALE,
    GROUPS,
    MALE,
    NAMES,
    NARROWER,
    plural,
)

SMALLEST = 0.0015  # of the photo: under a third of a region
MOST_FOUND = 6  # everyday things that can be neighbours in one photo
COMMON = 50  # photos: kinds that are rarer than this count about alike
SQUARES = [(x / 5, y / 5, (x + 1) / 5, (y + 1) / 5) for y in range(5) for x in range(5)]
# Where a layer that finds nothing is taught to look: see `positions.corners`.
NOWHERE = ((0.0, 0.0, 0.14, 0.07), (0.86, 0.0, 1.0, 0.07))  # the top corners: "no", "not there"
NOWHERE_AS_SAID = ((0.0, 0.93, 0.14, 1.0), (0.86, 0.93, 1.0, 1.0))  # "is there no dog?" "yes"
ANYONE = "person person person man man man woman woman lady guy boy girl child kid".split()


class QuestionAnswer(NamedTuple):
    question: str
    answer: str  # empty where the question only teaches where to look
    steps: Steps | None = None  # None: found from the words, as for a real question
    forced: bool = False
    votes: tuple[str, ...] = ()  # where the answer is uncertain
    category: str = ""  # of the answer list, where the question names one


def visible(notes: PhotoNotes) -> list[Thing]:
    """People's boxes that are large enough to see, largest first."""
    return things_in(notes.objects, SMALLEST)


@dataclass
class Subject:
    notes: PhotoNotes
    captions: Sequence[Caption]
    language: Language
    colours: Mapping[Thing, str]
    photos_with: Mapping[str, int] = field(default_factory=dict)  # each kind, in the training set

    @cached_property
    def things(self) -> list[Thing]:
        return visible(self.notes)

    @cached_property
    def found(self) -> list[Thing]:
        """The everyday things, largest first."""
        return [thing for thing in things_in(self.notes.found, SMALLEST) if thing.kind in EVERYDAY]

    @cached_property
    def objects_found(self) -> list[Thing]:
        """Those of them that stand by themselves: a lamp, but no sky and no shirt."""
        return standing({k: boxes for k, boxes in self.notes.found.items() if k in OBJECTS})

    @cached_property
    def neighbours(self) -> list[Neighbours]:
        things = standing(self.notes.objects)
        return list(neighbours(things, things))

    @cached_property
    def everyday_neighbours(self) -> list[Neighbours]:
        """The further pairs that the found things give. People's boxes are never overruled."""
        if not self.objects_found:
            return []
        things = [*standing(self.notes.objects), *self.objects_found[:MOST_FOUND]]
        known = {pair[:2] for pair in self.neighbours}
        return [pair for pair in neighbours(things, things) if pair[:2] not in known]

    @cached_property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(thing.kind for thing in self.things))

    @cached_property
    def free(self) -> tuple[Box, ...]:
        """The background: the squares of a coarse grid whose centres lie in no box."""
        taken = [thing.box for thing in self.things]
        return tuple(
            square for square in SQUARES if not points_at(Thing("", square).centre, taken, grid=14)
        )

    @cached_property
    def words(self) -> frozenset[str]:
        phrases = (phrase for caption in self.captions for phrase in caption)
        return frozenset(w for p in phrases for w in (*p.link, *p.adjectives, *p.nouns))

    def of_kind(self, kind: str) -> list[Thing]:
        if kind in NAMES:
            return [thing for thing in self.things if thing.kind == kind]
        return things_in({kind: self.notes.found.get(kind, ())}, SMALLEST)

    def boxes(self, kind: str) -> tuple[Box, ...]:
        return tuple(thing.box for thing in self.of_kind(kind))

    def members(self, group: str) -> list[Thing]:
        return [thing for thing in self.things if thing.kind in GROUPS.get(group, ())]

    def rarity(self, kind: str) -> float:
        """A weight for drawing kinds, so that a rare one is taught too."""
        return (COMMON + self.photos_with.get(kind, 0)) ** -0.5

    def has(self, word: str) -> bool:
        """Whether a caption or a box suggests it. Used to keep true things from a "no"."""
        for sex in (MALE, FEMALE):  # a box cannot tell a man from a woman, but a caption can
            if word in sex:
                return not self.words.isdisjoint([*sex, *map(plural, sex), "people"])
        suggested = (self.notes.objects, self.notes.found, self.notes.doubtful)
        boxed = any(kind in kinds for kind in ANY_BY_NAME.get(word, ()) for kinds in suggested)
        boxed = boxed or any(word in kinds for kinds in suggested)
        return boxed or not self.words.isdisjoint((word, word + "s", word.removesuffix("s")))

    def call(self, kind: str, rng: random.Random) -> str:
        """A name to use in a question. A question takes its name for granted, so any will do."""
        if kind not in NAMES:
            return rng.choice([kind, *EVERYDAY.get(kind, ())])
        told = [word for word in NARROWER.get(kind, ()) if word in self.words]
        told = [word for word in told if word != "someone"]
        if kind == "person":
            return rng.choice(told or ANYONE)
        loose = NARROWER.get(kind, ()) if rng.random() < 0.15 else ()
        return rng.choice(loose or [*dict.fromkeys([*NAMES[kind], kind]), *told])


@lru_cache(maxsize=4096)
def _parsed(templates: str) -> list[tuple[str, list[tuple[list[str], str]]]]:
    parsed = []
    for first, *choices in (template.split("(") for template in templates.split("|")):
        parts = (choice.partition(")") for choice in choices)
        parsed.append((first, [(options.split("/"), rest) for options, _, rest in parts]))
    return parsed


def fill(templates: str, rng: random.Random, **slots: str) -> str:
    """One of the phrasings, which are joined by "|". In it, "(a/b)" is either a or b."""
    text, choices = rng.choice(_parsed(templates))
    for options, rest in choices:
        text += rng.choice(options) + rest
    return " ".join(text.format(**slots).split())


def first_wording(templates: str, **slots: str) -> str:
    """The first of the phrasings that `fill` draws from."""
    start, choices = _parsed(templates)[0]
    text = start + "".join(options[0] + rest for options, rest in choices)
    return " ".join(text.format(**slots).split())
