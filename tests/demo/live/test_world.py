"""The scenes that the Train tab trains and scores on."""

from collections import Counter

import numpy as np
import pytest
from PIL import Image

from demo.live.worker import make_scenes
from san_core.scenes import GRID
from san_core.scenes.picture import BACKGROUND


def objects_in(photo):
    """Counted in the picture: the cells that are not all background."""
    painted = (np.array(Image.open(photo)) != BACKGROUND).any(axis=-1)
    side = len(painted) // GRID
    return int(painted.reshape(GRID, side, GRID, side).any(axis=(1, 3)).sum())


def contents(data, part):
    return [(e.photo.read_bytes(), e.question, e.answer) for e in data.part(part)]


@pytest.mark.parametrize(("guided", "pictures"), [(True, 20), (False, 80)])
def test_accuracy_is_measured_on_pictures_that_training_never_sees(tmp_path, guided, pictures):
    data = make_scenes(tmp_path, 20, guided)
    trained, shown = ({e.photo.read_bytes() for e in data.part(p)} for p in ("train", "test"))
    assert len(trained) == pictures and len(shown) >= 20 and not trained & shown
    assert {example.hops for example in data.examples} == {1, 2}


def test_three_in_four_scenes_have_four_objects_but_none_that_is_scored(tmp_path):
    data = make_scenes(tmp_path, 20, guided=False)
    sizes = {
        part: Counter(map(objects_in, {example.photo for example in data.part(part)}))
        for part in ("train", "val", "test")
    }
    assert (sizes["train"][4], sizes["train"].total()) == (60, 80)
    assert set(sizes["val"] + sizes["test"]) == {5, 6, 7, 8, 9}


def test_both_kinds_of_run_take_the_same_test(tmp_path):
    guided, unguided = (contents(make_scenes(tmp_path, 5, each), "test") for each in (True, False))
    assert guided == unguided


def test_another_seed_has_other_scenes(tmp_path):
    first, second = (
        {picture for picture, *_ in contents(make_scenes(tmp_path, 5, False, seed), "train")}
        for seed in (0, 1)
    )
    assert not first & second
