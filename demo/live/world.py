"""The scenes and questions of a run. docs/scenes.md says why answers alone need more of them."""

import random
from collections.abc import Iterator

from san_core.scenes import Question, Scene, questions, random_scene
from san_core.scenes.world import cluster

HELD_OUT = 30  # scenes for validation, and as many again for the accuracy on the page
SMALL_OBJECTS = 4
SMALL_PER_FULL = 3
SCENES_PER_SEED = 1_000_000

# The most questions of each type on one scene.
USUAL_MIX = {"colour": 2, "shape": 2, "neighbour": 8, "same colour": 3, "same shape": 3}
ANSWERS_ONLY_MIX = {"colour": 1, "shape": 1, "neighbour": 12, "same colour": 5, "same shape": 5}


def asked_scenes(
    count: int, guided: bool, seed: int
) -> Iterator[tuple[str, Scene, list[Question]]]:
    """Each with its split: `count` full scenes to train on and, without guidance, small ones.

    The held-out scenes are full ones, and the same for both, so that their scores compare.
    """
    plan = [("val", USUAL_MIX, False), ("test", USUAL_MIX, False)] * HELD_OUT
    plan += [("train", USUAL_MIX if guided else ANSWERS_ONLY_MIX, False)] * count
    if not guided:
        plan += [("train", ANSWERS_ONLY_MIX, True)] * count * SMALL_PER_FULL
    for number, (split, mix, small) in enumerate(plan, start=seed * SCENES_PER_SEED):
        scene, rng = random_scene(f"live {number}"), random.Random(number)
        scene = cluster(scene, SMALL_OBJECTS, rng) if small else scene
        yield split, scene, questions(scene, rng, mix)
