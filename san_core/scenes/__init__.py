"""A generated world of coloured shapes, where the answer and every step to it are known."""

from san_core.scenes.asking import Question, questions, solve
from san_core.scenes.picture import draw
from san_core.scenes.world import COLOURS, GRID, SHAPES, Scene, SceneObject, random_scene
from san_core.scenes.writing import write_scenes

__all__ = [
    "COLOURS",
    "GRID",
    "SHAPES",
    "Question",
    "Scene",
    "SceneObject",
    "draw",
    "questions",
    "random_scene",
    "solve",
    "write_scenes",
]
