"""Faithfulness, on a network wired by hand so that the truth is known."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn import functional as F

from san_core.backbones.features import Features
from san_core.data.example import Example
from san_core.evaluation import faithfulness as module
from san_core.evaluation.faithfulness import cells_to_cover, faithfulness, rank_correlation

BLUE = 2  # its place among the seven answers
DROP = 100 * (0.9 - 1 / 7)  # from 90% to a blind guess
ROW, COLUMN = 1, 3


def blueness(photos):
    """A backbone whose first channel is 1 in a blue cell and 0 in a grey or white one."""
    cells = np.stack([photo.resize((4, 4), Image.Resampling.BOX) for photo in photos]) / 255
    return F.pad(torch.tensor(cells[..., 2] - cells[..., 0]).view(-1, 16, 1), (0, 17))


@pytest.fixture
def measure(random_checkpoint, tmp_path, monkeypatch):
    """Measures a network that says "blue" once it has seen blue, on a photo with one blue cell."""
    photo, path = Image.new("RGB", (80, 40), "white"), tmp_path / "photo.png"
    photo.paste("blue", (20 * COLUMN, 10 * ROW, 20 * COLUMN + 20, 10 * ROW + 10))
    photo.save(path)
    monkeypatch.setattr(module, "backbone_of", lambda model: SimpleNamespace(regions=blueness))

    def run(looks_for_blue):
        model = random_checkpoint(layers=1)
        network, [layer] = model.network, model.network.layers
        for weight in network.parameters():
            weight.zero_()
        network.w_i.weight[0, 0] = layer.w_ia.weight[0, 0] = 20
        layer.w_p.weight[0, 0] = 30 if looks_for_blue else -0.01
        seen = 1 if looks_for_blue else 1 / (1 + 15 * math.exp(0.01))  # the blue cell's attention
        network.w_u.weight[BLUE, 0] = math.log(54) / seen  # 54 : 1 : 1 : 1 : 1 : 1 : 1 is 90%
        features = Features(blueness([photo]).numpy(), {path: 0})
        return faithfulness(model, [Example(path, "what", "blue")] * 99, features, 80, False)

    return run


def test_a_true_map_beats_both_controls(measure):
    found = measure(looks_for_blue=True)
    assert (found["cells"], found["of"], found["drop"]["attended"]["questions"]) == (2, 16, 80)
    assert found["drop"]["attended"]["percent"] == pytest.approx(DROP, abs=0.01)
    assert found["changed"]["attended"]["percent"] == 100
    for control in ("random", "moved"):  # each hides the blue cell only by luck
        luck = found["changed"][control]["percent"] / 100
        assert 0 < luck < 0.25
        assert found["drop"][control]["percent"] == pytest.approx(luck * DROP, abs=0.01)
        assert found["beyond"][control]["percent"] == pytest.approx((1 - luck) * DROP, abs=0.01)
    [layer] = found["randomised"]
    assert 30 < layer["same_peak"]["percent"] < 70  # random weights favour blue half the time
    assert layer["correlation"] == 1


def test_a_map_that_points_away_from_what_matters_is_found_out(measure):
    found = measure(looks_for_blue=False)
    assert found["drop"]["attended"]["percent"] == found["changed"]["attended"]["percent"] == 0
    assert found["beyond"]["random"]["high"] < 0


def test_every_cover_hides_as_many_cells_and_the_moved_one_keeps_its_shape():
    rng = np.random.default_rng(0)
    for _ in range(50):
        attention = rng.random((5, 5))
        attended, scattered, moved = cells_to_cover(attention, 3, rng)
        assert attended.sum() == scattered.sum() == 3
        assert attention[attended].min() > attention[~attended].max()
        shifts = [s for s in np.ndindex(5, 5) if (np.roll(attended, s, (0, 1)) == moved).all()]
        assert shifts and (0, 0) not in shifts


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ([1, 10, 100, 1000], 1),
        ([4, 3, 2, 1], -1),
        ([1, 3, 2, 4], 1 - 6 * 2 / (4 * 15)),
        ([1, 1, 2, 2], 4 / math.sqrt(5 * 4)),  # the ranks are 1.5, 1.5, 3.5 and 3.5
        ([7, 7, 7, 7], 0),
    ],
)
def test_spearmans_correlation(other, expected):
    found = rank_correlation(torch.arange(4.0), torch.tensor(other).float())
    assert found == pytest.approx(expected, abs=1e-6)
