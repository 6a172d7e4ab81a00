"""What a question means: start at a named object, make some moves, report a colour or a shape."""

from dataclasses import dataclass

from san_core.errors import InputError
from san_core.scenes.world import Scene, SceneObject
from san_core.system.messages import Message, ThingName

ATTRIBUTES = ("colour", "shape")
DIRECTIONS = {"left of": (0, -1), "right of": (0, 1), "above": (-1, 0), "below": (1, 0)}
MOVES = (*DIRECTIONS, *ATTRIBUTES)  # as a move, an attribute leads to the other object that has it


@dataclass(frozen=True, slots=True)
class Chain:
    colour: str  # of the named object; empty where the question does not say
    shape: str
    moves: tuple[str, ...]  # in the order in which they are made
    asks: str  # one of ATTRIBUTES

    @property
    def type(self) -> str:
        """Such as "colour" (no move), "neighbour" or "same colour as neighbour"."""
        words = ["neighbour of" if m in DIRECTIONS else f"same {m} as" for m in self.moves]
        return " ".join(reversed(words)).rpartition(" ")[0] or self.asks

    @property
    def plainly(self) -> str:
        """The question, always in the same words."""
        it = f"{self.colour} {self.shape or 'object'}".strip()
        for move in self.moves:
            it = f"object {_how(move)} the {it}"
        return f"What {self.asks} is the {it}?"

    def follow(self, scene: Scene) -> list[SceneObject]:
        """The object at every step, or an InputError where a step has no single object."""
        named = [
            o
            for o in scene.objects
            if self.colour in ("", o.colour) and self.shape in ("", o.shape)
        ]
        path = [_only(named, f"{self.colour} {self.shape or 'object'}".strip())]
        for move in self.moves:
            path.append(
                _only(reach(scene, path[-1], move), f"object {_how(move)} the {path[-1].name}")
            )
        return path


def _how(move: str) -> str:
    return f"directly {move}" if move in DIRECTIONS else f"with the same {move} as"


def reach(scene: Scene, start: SceneObject, move: str) -> list[SceneObject]:
    """Every object that is one move from `start`."""
    if move in DIRECTIONS:
        down, across = DIRECTIONS[move]
        return [
            o for o in scene.objects if (o.row - start.row, o.col - start.col) == (down, across)
        ]
    return [o for o in scene.objects if o != start and getattr(o, move) == getattr(start, move)]


def _only(found: list[SceneObject], what: str) -> SceneObject:
    name = ThingName(what)
    if not found:
        raise InputError(Message("This scene has no {0}; change the question or the scene.", name))
    if found[1:]:
        raise InputError(
            Message("This scene has more than one {0}; change the question or the scene.", name)
        )
    return found[0]
