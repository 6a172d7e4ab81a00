import io

import pytest
import torch
from PIL import Image

import san_core
from san_core.backbones.scene_backbone import CLASSES, SceneBackbone
from san_core.inference.experiment import Experiment
from san_core.scenes import COLOURS, GRID, SHAPES, draw, random_scene
from san_core.training import scene_pretraining

NOTHING = CLASSES - 1


def labels(objects):
    expected = torch.full((GRID, GRID, 2), NOTHING)
    for o in objects:
        expected[o.row, o.col] = torch.tensor(
            [list(COLOURS).index(o.colour), SHAPES.index(o.shape)]
        )
    return expected


def read(backbone, picture):
    return backbone([picture]).view(GRID, GRID, 2, CLASSES).argmax(dim=-1)


def as_jpeg(picture):
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=60)
    return Image.open(file)


@pytest.fixture(scope="module")
def backbone():
    return san_core.load("scenes").backbone


@pytest.mark.parametrize(
    ("size", "saved"), [(512, Image.Image.copy), (96, Image.Image.copy), (300, as_jpeg)]
)
def test_the_shipped_backbone_names_every_object(backbone, size, saved):
    for scene in map(random_scene, range(30)):
        assert torch.equal(read(backbone, saved(draw(scene, size))), labels(scene.objects))


def test_a_covered_object_reads_as_nothing(backbone):
    for scene in map(random_scene, range(10)):
        covered, *others = scene.objects
        picture = Experiment(cover=(covered.box,)).covered(draw(scene))
        assert torch.equal(read(backbone, picture), labels(others))


def test_a_region_knows_nothing_of_its_neighbours():
    torch.manual_seed(0)
    network, pixels = SceneBackbone(), torch.rand(1, 3, 96, 96).repeat(2, 1, 1, 1)
    pixels[1, :, 24:48, 48:72] = 0  # row 1, column 2
    before, after = network(pixels)
    assert ((before - after).abs().amax(dim=-1) > 1e-5).nonzero().tolist() == [[GRID + 2]]


def test_pretraining_learns_and_repeats_from_its_seed(monkeypatch):
    monkeypatch.setattr(scene_pretraining, "_SCENES", 20)
    monkeypatch.setattr(scene_pretraining, "_STEPS", 20)
    weights = scene_pretraining.pretrain(0)
    torch.testing.assert_close(weights, scene_pretraining.pretrain(0), rtol=0, atol=0)
    network = SceneBackbone()
    network.load_state_dict(weights)
    assert (network.scores(torch.full((1, 3, 96, 96), 0.97)).argmax(dim=-1) == NOTHING).all()
