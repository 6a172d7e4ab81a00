"""What a scene is: coloured shapes in the slots of a grid."""

import random
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

from san_core.data.example import Box
from san_core.errors import InputError

GRID = 4
SHAPES = ("circle", "square", "triangle", "diamond", "star", "cross", "heart", "moon")
# Hues that colour-blind people confuse differ here in lightness; a test simulates three kinds.
COLOURS = {
    "red": (200, 30, 30),
    "orange": (240, 130, 10),
    "yellow": (250, 220, 20),
    "green": (35, 165, 110),
    "blue": (35, 115, 245),
    "purple": (95, 25, 140),
    "pink": (255, 150, 220),
    "black": (24, 24, 27),
}

# In slots. The largest object, moved the furthest, still lies inside its slot.
SIZES = (0.62, 0.78)
JITTER = 0.08
COUNTS = (5, 9)  # of objects in a random scene


@dataclass(frozen=True, slots=True)
class SceneObject:
    shape: str
    colour: str
    row: int
    col: int
    dx: float = 0.0  # from the middle of the slot, in slots
    dy: float = 0.0
    size: float = 0.72  # width and height, in slots

    def __post_init__(self) -> None:
        for field, names in (("shape", SHAPES), ("colour", tuple(COLOURS))):
            if getattr(self, field) not in names:
                raise InputError(f"An object's {field} must be one of {', '.join(names)}.")
        for field in ("row", "col"):
            value = getattr(self, field)
            if type(value) is not int or not 0 <= value < GRID:
                raise InputError(f"An object's {field} must be a whole number, 0 to {GRID - 1}.")
        jitter = (-JITTER, JITTER)
        for field, (low, high) in (("dx", jitter), ("dy", jitter), ("size", SIZES)):
            value = getattr(self, field)
            if not isinstance(value, int | float) or not low <= value <= high:
                raise InputError(f"An object's {field} must be a number from {low} to {high}.")

    @property
    def name(self) -> str:
        return f"{self.colour} {self.shape}"

    @property
    def box(self) -> Box:
        x, y, half = self.col + 0.5 + self.dx, self.row + 0.5 + self.dy, self.size / 2
        return (x - half) / GRID, (y - half) / GRID, (x + half) / GRID, (y + half) / GRID


@dataclass(frozen=True, slots=True)
class Scene:
    objects: tuple[SceneObject, ...]

    def __post_init__(self) -> None:
        if len({(o.row, o.col) for o in self.objects}) < len(self.objects):
            raise InputError("Two objects share a slot; move one of them to an empty slot.")

    def to_dict(self) -> dict[str, Any]:
        return {"objects": [asdict(o) for o in self.objects]}

    @classmethod
    def from_dict(cls, data: Any) -> "Scene":
        """The scene that `to_dict` described. An object may leave out dx, dy and size."""
        objects = data.get("objects") if isinstance(data, dict) else None
        if not isinstance(objects, list) or len(objects) > GRID**2:
            raise InputError(f'A scene needs "objects", a list of at most {GRID**2} objects.')
        try:
            return cls(tuple(SceneObject(**fields) for fields in objects))
        except TypeError as error:
            raise InputError(
                "Each object needs a shape, colour, row and col, and may add only dx, dy and size."
            ) from error


def random_scene(seed: int | str) -> Scene:
    """Five to nine objects, no two alike in both shape and colour."""
    rng = random.Random(f"scene {seed}")  # as text, since Random takes -1 and 1 for one seed
    count = rng.randint(*COUNTS)
    looks = rng.sample(list(product(SHAPES, COLOURS)), count)
    slots = sorted(rng.sample(list(product(range(GRID), repeat=2)), count))

    def between(low: float, high: float) -> float:
        return round(rng.uniform(low, high), 3)

    objects = []
    for (shape, colour), (row, col) in zip(looks, slots, strict=True):
        dx, dy = between(-JITTER, JITTER), between(-JITTER, JITTER)
        objects.append(SceneObject(shape, colour, row, col, dx, dy, between(*SIZES)))
    return Scene(tuple(objects))


def cluster(scene: Scene, count: int, rng: random.Random) -> Scene:
    """A smaller scene: one of the objects and those nearest to it, `count` in all."""
    middle = rng.choice(scene.objects)
    near = sorted(scene.objects, key=lambda o: abs(o.row - middle.row) + abs(o.col - middle.col))
    return Scene(tuple(near[:count]))
