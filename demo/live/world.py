"""The scenes and questions of a run. docs/scenes.md says why answers alone need more of them."""

import random
from collections.abc import Mapping
from pathlib import Path

from san_core.backbones.scene_backbone import SceneBackbone
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.scenes import draw, questions, random_scene
from san_core.scenes.world import cluster

HELD_OUT = 30  # scenes for validation, and as many again for the accuracy on the page
SMALL_OBJECTS = 4
SMALL_PER_FULL = 3
SCENES_PER_SEED = 1_000_000

# The most questions of each type on one scene.
USUAL_MIX = {"colour": 2, "shape": 2, "neighbour": 8, "same colour": 3, "same shape": 3}
ANSWERS_ONLY_MIX = {"colour": 1, "shape": 1, "neighbour": 12, "same colour": 5, "same shape": 5}


def make_scenes(folder: Path, count: int, guided: bool = True, seed: int = 0) -> DataSet:
    """`count` full scenes to train on and, without guidance, small ones besides.

    The held-out scenes are full ones, and the same for both, so that their scores compare.
    """

    def asked(index: int, split: str, mix: Mapping[str, int], small: bool) -> list[Example]:
        number, photo = seed * SCENES_PER_SEED + index, folder / f"{index}.bmp"
        scene, rng = random_scene(f"live {number}"), random.Random(number)
        scene = cluster(scene, SMALL_OBJECTS, rng) if small else scene
        draw(scene, SceneBackbone.SIZE).save(photo)  # many times quicker than at `san scenes`' size
        return [question.example(photo, split) for question in questions(scene, rng, mix)]

    plan = [("val", USUAL_MIX, False), ("test", USUAL_MIX, False)] * HELD_OUT
    plan += [("train", USUAL_MIX if guided else ANSWERS_ONLY_MIX, False)] * count
    if not guided:
        plan += [("train", ANSWERS_ONLY_MIX, True)] * count * SMALL_PER_FULL
    return DataSet("generated scenes", [e for at, how in enumerate(plan) for e in asked(at, *how)])
