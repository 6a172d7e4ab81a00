"""Generated scenes as photos: `scene:SEED` and `objects:JSON`."""

import json
import random
from collections.abc import Sequence
from functools import lru_cache

from demo.photos.photo import Photo
from demo.photos.truth import Truth
from san_core import scenes
from san_core.data.example import Example
from san_core.errors import InputError
from san_core.scenes.wording import parse
from san_core.system.messages import Message, ThingName, joined

SUGGESTED_ON_SCENES = {"neighbour": 2, "same colour": 1, "same colour as neighbour": 1, "colour": 1}


@lru_cache(maxsize=64)  # 1 MB each
def scene_photo(ref: str) -> Photo:
    kind, _, key = ref.partition(":")
    try:
        described = json.loads(key) if kind == "objects" else None
    except (ValueError, RecursionError) as error:
        raise InputError("That scene is not valid JSON: draw it again.") from error
    scene = scenes.Scene.from_dict(described) if kind == "objects" else scenes.random_scene(key)
    suggested = scenes.questions(scene, random.Random(ref), SUGGESTED_ON_SCENES)
    known = [Truth.of_scene(question) for question in suggested]
    missing = [shape for shape in scenes.SHAPES if all(o.shape != shape for o in scene.objects)]
    if missing:
        known.append(Truth(f"What colour is the {missing[0]}?", None, absent=True, type="colour"))
    names = joined(", ", *(ThingName(thing.name) for thing in scene.objects))
    alt = Message("A scene of shapes: {0}", names or Message("none"))
    return Photo(ref, scenes.draw(scene), alt, "A generated scene", known, scene)


def are_scenes(examples: Sequence[Example]) -> bool:
    """Whether a data set is one that `san scenes` wrote. Photos may have `hops` too."""
    try:
        return all(example.hops and parse(example.question) for example in examples[:50])
    except InputError:
        return False
