import json

import pytest

from san_core.errors import InputError
from san_core.scenes import Scene, random_scene

STAR = {"shape": "star", "colour": "red", "row": 0, "col": 0}


def test_a_seed_fixes_the_scene_and_other_seeds_differ():
    assert random_scene(7) == random_scene(7)
    assert len({random_scene(seed) for seed in range(-100, 100)}) == 200


def test_scenes_hold_five_to_nine_objects_that_all_differ():
    scenes = [random_scene(seed) for seed in range(200)]
    assert {len(scene.objects) for scene in scenes} == {5, 6, 7, 8, 9}
    assert all(len({o.name for o in scene.objects}) == len(scene.objects) for scene in scenes)


def test_a_scene_survives_json():
    scene = random_scene(3)
    assert Scene.from_dict(json.loads(json.dumps(scene.to_dict()))) == scene


def test_an_object_added_in_the_editor_sits_in_the_middle_of_its_slot():
    (star,) = Scene.from_dict({"objects": [STAR | {"col": 3}]}).objects
    assert star.box == pytest.approx((0.785, 0.035, 0.965, 0.215))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "a list of"),
        ({"objects": [STAR] * 17}, "at most 16"),
        ({"objects": [STAR, STAR]}, "share a slot"),
        ({"objects": ["star"]}, "needs a shape"),
        ({"objects": [{"shape": "star"}]}, "needs a shape"),
        ({"objects": [STAR | {"weight": 2}]}, "may add only"),
        ({"objects": [STAR | {"colour": ["red"]}]}, "colour must be one of"),
        ({"objects": [STAR | {"shape": "blob"}]}, "shape must be one of"),
        ({"objects": [STAR | {"row": 4}]}, "row must be"),
        ({"objects": [STAR | {"col": 1.5}]}, "col must be"),
        ({"objects": [STAR | {"size": float("nan")}]}, "size must be"),
        ({"objects": [STAR | {"dx": "0"}]}, "dx must be"),
    ],
)
def test_a_bad_description_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        Scene.from_dict(data)
