"""In an altered photo, boxes and words must go where the pixels go."""

from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image, ImageColor

from san_core.backbones.features import Features
from san_core.checkpoint import read_checkpoint
from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Example
from san_core.supervision.augmentation import (
    WHOLE,
    AlteredFeatures,
    Tile,
    altered_notes,
    altered_question,
    collages,
    copy_of,
)
from san_core.training.loop import train

PAINT = {"cup": "red", "bowl": "blue", "cake": "yellow"}
BOXES = {"cup": (0.05, 0.3, 0.3, 0.6), "bowl": (0.4, 0.4, 0.6, 0.9), "cake": (0.7, 0.1, 0.95, 0.7)}


@pytest.fixture
def notes(tmp_path):
    photo = Image.new("RGB", (200, 100), "white")
    for kind, box in BOXES.items():
        photo.paste(PAINT[kind], [round(edge * photo.size[at % 2]) for at, edge in enumerate(box)])
    photo.save(tmp_path / "row.png")
    return {tmp_path / "row.png": PhotoNotes("train", {k: (box,) for k, box in BOXES.items()})}


def painted_features(photo, altered, grid):
    """Features that are the photo's own pixels, so that one can see where each went."""
    pixels = np.asarray(Image.open(photo).resize((grid, grid), Image.Resampling.NEAREST))
    return AlteredFeatures(Features(pixels.reshape(1, -1, 3).copy(), {photo: 0}), altered)


def test_each_box_holds_its_own_paint_in_copies_and_collages(notes):
    [photo], checked = notes, 0
    for altered in [*(copy_of(photo, n) for n in range(1, 7)), *islice(collages(notes), 12)]:
        [pixels] = painted_features(photo, {"it": altered}, 400).of(["it"]).view(1, 400, 400, 3)
        for kind, boxes in altered_notes(altered, notes).objects.items():
            for x0, y0, x1, y1 in (np.array(boxes) * 400).round().astype(int):
                mean = pixels[y0:y1, x0:x1].mean(dim=(0, 1)).tolist()
                assert mean == pytest.approx(ImageColor.getrgb(PAINT[kind]), abs=25)
                checked += 1
    assert checked > 50


def test_real_and_mirrored_photos_share_a_batch_with_some_regions_left_out(notes):
    [photo] = notes
    features = painted_features(photo, {"mirror": (Tile(photo, WHOLE, WHOLE, True),)}, 10)
    real, cells = features.of([photo])[0], torch.tensor([[41, 48], [41, 48]])
    assert not real[41].equal(real[48])
    assert features.of([photo, "mirror"], cells).equal(real[torch.tensor([[41, 48], [48, 41]])])


def test_what_is_cut_off_is_neither_present_nor_absent(notes):
    left = altered_notes((Tile(*notes, (0, 0, 0.75, 1), WHOLE, False),), notes)
    assert (set(left.objects), "cake" in left.doubtful) == ({"cup", "bowl"}, True)


def test_a_mirror_swaps_left_and_right_and_a_crop_drops_what_it_lost():
    photo, copy = Path("a.png"), Path("a.png, copy 1")
    steps = (((0.0, 0.0, 0.25, 1.0),),)
    asked = Example(photo, "Is the cup left of it?", "on left", answers=("left",), steps=steps)
    seen = altered_question(asked, copy, Tile(photo, WHOLE, WHOLE, True))
    assert (seen.photo, seen.question) == (copy, "is the cup right of it")
    assert (seen.answer, seen.answers, seen.steps) == (
        "on right",
        ("right",),
        (((0.75, 0, 1, 1),),),
    )
    assert altered_question(asked, copy, Tile(photo, (0.2, 0, 1, 1), WHOLE, False)) is None


def test_a_run_with_everything_on_says_how_it_was_trained(notes, tiny_recipe, tmp_path, capsys):
    data = DataSet("row", [Example(*notes, "what is it", "cup")], notes)
    settings = {"generate": True, "chain_questions": 4, "chain_forcing": 0.5, "copies": 2}
    settings |= {"everyday_questions": 2, "collages": 6, "question_dropout": 0.5}
    model = read_checkpoint(train(data, tiny_recipe.changed(settings), tmp_path / "model"))
    assert (model.guided, model.practised_forcing, model.model_labelled) == (True, True, False)
    assert "left" in model.vocabulary
    assert "no everyday things are taught" in capsys.readouterr().err
