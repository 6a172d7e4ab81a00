"""Chooses the questions for a scene, and answers typed ones."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from san_core.data.example import Example, Steps
from san_core.scenes.chain import ATTRIBUTES, MOVES, Chain, reach
from san_core.scenes.wording import parse, phrase
from san_core.scenes.world import Scene, SceneObject

# The most questions of each type on one scene. One hop is learnt at once, so it gets few.
MIX = {
    "colour": 2,
    "shape": 2,
    "neighbour": 8,
    "same colour": 3,
    "same shape": 3,
    "same colour as neighbour": 4,
    "same shape as neighbour": 4,
}


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answer: str
    type: str
    objects: tuple[SceneObject, ...]  # one for each step: the named one first, the answer last

    @property
    def hops(self) -> int:
        return len(self.objects)

    @property
    def steps(self) -> Steps:
        return tuple((o.box,) for o in self.objects)

    def example(self, photo: Path, split: str) -> Example:
        """As a row of a data set. `photo` is where the scene's picture was saved."""
        return Example(
            photo, self.text, self.answer, split, type=self.type, steps=self.steps, hops=self.hops
        )


def questions(scene: Scene, rng: random.Random, mix: Mapping[str, int] = MIX) -> list[Question]:
    """Questions with exactly one answer: at most `mix[type]` of each type, in that order."""
    by_type = defaultdict(list)
    for moves, path in _walks(scene):
        for asks in ATTRIBUTES:
            if chains := _fair_chains(scene, path[0], moves, asks):
                by_type[chains[0].type].append((chains, path))
    chosen = []
    for kind, most in mix.items():
        for chains, path in rng.sample(by_type[kind], min(most, len(by_type[kind]))):
            chain = rng.choice(chains)
            chosen.append(Question(phrase(chain, rng), getattr(path[-1], chain.asks), kind, path))
    return chosen


def solve(scene: Scene, text: str) -> Question:
    """The truth about a typed question, or an InputError that says why it has no single answer."""
    chain = parse(text)
    path = chain.follow(scene)
    return Question(text, getattr(path[-1], chain.asks), chain.type, tuple(path))


def _walks(scene: Scene) -> Iterator[tuple[tuple[str, ...], tuple[SceneObject, ...]]]:
    """The moves and objects of every unambiguous walk over one, two or three different objects."""
    exits = {
        start: [(move, ends[0]) for move in MOVES if len(ends := reach(scene, start, move)) == 1]
        for start in scene.objects
    }
    for first in scene.objects:
        yield (), (first,)
        for move, second in exits[first]:
            yield (move,), (first, second)
            for next_move, third in exits[second]:
                if third != first:
                    yield (move, next_move), (first, second, third)


def _fair_chains(
    scene: Scene, start: SceneObject, moves: tuple[str, ...], asks: str
) -> list[Chain]:
    """The walk under each name for `start` that is unambiguous and saves the model no look."""
    if moves[-1:] == (asks,):  # the colour of the one with the same colour is known a step early
        return []
    # "The same colour as the red cross" would give away what the first look is for.
    secret = moves[0] if moves else asks
    names = []
    if secret != "shape" and not reach(scene, start, "shape"):
        names.append(("", start.shape))
    if secret != "colour" and not reach(scene, start, "colour"):
        names.append((start.colour, ""))
    if secret not in ATTRIBUTES and sum(o.name == start.name for o in scene.objects) == 1:
        names.append((start.colour, start.shape))
    return [Chain(*name, moves, asks) for name in names]
