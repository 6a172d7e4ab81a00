from itertools import combinations

import cv2
import numpy as np
import pytest

from san_core.errors import InputError
from san_core.scenes import COLOURS, SHAPES, Scene, SceneObject, draw, random_scene
from san_core.scenes.picture import BACKGROUND

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("vision", VISION)
def test_colours_stay_apart_for_colour_blind_people(vision):
    rgb = np.array([*COLOURS.values(), BACKGROUND]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    seen = (linear @ np.transpose(VISION[vision])).clip(0, 1).astype(np.float32)
    lab = dict(
        zip([*COLOURS, "paper"], cv2.cvtColor(seen[None], cv2.COLOR_LRGB2Lab)[0], strict=True)
    )
    gap, *pair = min((np.linalg.norm(lab[a] - lab[b]), a, b) for a, b in combinations(lab, 2))
    assert gap > 20, pair


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [200, 1024])
def test_an_object_is_drawn_in_its_box_and_its_colour(shape, size):
    item = SceneObject(shape, "red", row=0, col=3, dx=0.08, dy=-0.08, size=0.78)
    pixels = np.array(draw(Scene((item,)), size))
    ys, xs = np.nonzero((pixels != BACKGROUND).any(axis=2))
    left, top, right, bottom = np.array(item.box) * size
    assert 0.75 * size < left - 1 <= xs.min() < xs.max() <= right + 1
    assert top - 1 <= ys.min() < ys.max() <= bottom + 1 < 0.25 * size
    assert ys.max() - ys.min() > 0.8 * (bottom - top)
    assert tuple(np.median(pixels[ys, xs], axis=0)) == COLOURS["red"]


def test_a_size_past_the_limit_is_refused():
    with pytest.raises(InputError, match="32 to 2048"):
        draw(random_scene(0), 100_000)
