"""`san label`, with a stand-in detector that finds each thing by its paint."""

import csv
import json

import numpy as np
import pytest
import torch
from PIL import Image, ImageColor

from san_core.data.found_things import read_things
from san_core.data.readers import read_data
from san_core.supervision.labelling import label

PAINT = {"person": "red", "stethoscope": "blue", "door": "yellow"}
PLACES = {"person": (20, 10, 80, 90), "stethoscope": (100, 40, 120, 60), "door": (150, 0, 200, 100)}
HEADER = ("image", "question", "answer", "boxes_1", "boxes_2", "note")


class PaintDetector:
    name = fingerprint = "paint"
    output_shape = (len(PAINT), 4 + len(PAINT) + 1)
    looks = 0

    def on(self, device):
        return self

    def __call__(self, photos):
        type(self).looks += len(photos)
        proposals = torch.zeros(len(photos), *self.output_shape)
        proposals[..., -1] = -9
        for photo, rows in zip(photos, proposals, strict=True):
            for at, paint in enumerate(PAINT.values()):
                mask = (np.asarray(photo) == ImageColor.getrgb(paint)).all(axis=-1)
                if box := Image.fromarray(mask).getbbox():
                    rows[at, :4], rows[at, 4 + at] = (
                        torch.tensor(box) / torch.tensor(photo.size * 2),
                        12,
                    )
        return proposals.half()

    def queries(self, nouns):
        return torch.tensor([[float(noun == name) for name in PAINT] for noun in nouns])


@pytest.fixture
def labelled(san, tmp_path, monkeypatch, empty_cache):
    """Labels these rows about one photo. Returns the run, with the output's rows in `.rows`."""
    monkeypatch.setattr(label, "Detector", PaintDetector)
    monkeypatch.setattr(PaintDetector, "looks", 0)
    monkeypatch.chdir(tmp_path)
    photo = Image.new("RGB", (200, 100), "white")
    for name, paint in PAINT.items():
        photo.paste(paint, PLACES[name])
    photo.save("ward.png")
    (tmp_path / "new").mkdir()

    def run(*rows, out="new/out.csv", options=()):
        with (tmp_path / "in.csv").open("w", newline="") as file:
            csv.writer(file).writerows([HEADER, *(("ward.png", *row) for row in rows)])
        done = san("label", "in.csv", "--out", out, *options)
        if not done.status:
            done.rows = list(csv.DictReader((tmp_path / out).read_text("utf-8-sig").splitlines()))
        return done

    return run


def pixels(cell):
    return tuple(round(float(edge)) for edge in cell.split())


def test_the_question_gives_the_first_box_and_the_answer_the_second(labelled):
    run = labelled(
        ("What is the man holding?", "stethoscope"),
        ("What colour is the door?", "yellow"),
        ("Is there a door beside the zebra?", "no"),
        ("What is the man riding?", "unicycle"),
    )
    person, stethoscope, door = PLACES.values()
    boxes = [(pixels(row["boxes_1"]), pixels(row["boxes_2"])) for row in run.rows]
    assert boxes == [(person, stethoscope), (door, ()), ((), ()), (person, ())]
    assert "3 of 4 rows" in run.out
    examples = read_data("new/out.csv").examples
    assert [e.model_labelled for e in examples] == [True, True, False, True]
    assert [list(map(len, e.steps)) for e in examples] == [[1, 1], [1], [], [1, 0]]


def test_boxes_that_people_drew_and_other_cells_stay_as_they_were(labelled):
    [row] = labelled(("What is the man holding?", "Stethoscope", "1 2 30.5 40", "", "café")).rows
    assert (row["boxes_1"], row["answer"], row["note"]) == ("1 2 30.5 40", "Stethoscope", "café")
    assert (row["origin_1"], row["origin_2"]) == ("given", "model-labelled")


def test_text_stays_text_in_a_spreadsheet_and_reads_back_the_same(labelled):
    [row] = labelled(("=What is the man holding?", "-2", "", "", "@SUM(A1)")).rows
    assert (row["question"][:2], row["answer"], row["note"]) == ("'=", "-2", "'@SUM(A1)")
    assert read_data("new/out.csv").examples[0].question == "=What is the man holding?"


def test_a_second_run_does_not_look_again_even_for_new_nouns(labelled):
    labelled(("Where is the man?", "left"))
    [row] = labelled(("Where is the door?", "right")).rows
    assert (pixels(row["boxes_1"]), PaintDetector.looks) == (PLACES["door"], 1)


def test_the_sheet_and_the_list_show_things_that_no_question_names(labelled, tmp_path):
    labelled(("Where is the man?", "left"), options=("--sheet", "s.png", "--things", "t.json"))
    [things] = read_things(tmp_path / "t.json").values()
    assert things.found == {"door": ((0.75, 0, 1, 1),)}
    assert "model-labelled" in json.loads((tmp_path / "t.json").read_text())["origin"]
    red = (np.asarray(Image.open("s.png")) == (255, 0, 0)).all(axis=-1).any(axis=0)
    assert np.diff(red.astype(int)).clip(0).sum() == 2  # two tiles: the man, and the door


@pytest.mark.parametrize(
    ("out", "message"),
    [("in.csv", "would be lost"), ("other.csv", "would be lost"), ("out.txt", "must end in .csv")],
)
def test_nothing_is_written_over_other_data(labelled, tmp_path, out, message):
    (tmp_path / "other.csv").write_text("mine")
    run = labelled(("Where is the man?", "left"), out=out)
    assert (run.status, message in run.err, PaintDetector.looks) == (1, True, 0)
    assert (tmp_path / "other.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "old", "new"), [("new/out.csv", b"left", b"right"), ("t.json", b"door", b"gate")]
)
def test_corrections_are_kept_unless_forced(labelled, tmp_path, name, old, new):
    row, options = ("Where is the man?", "left"), ("--sheet", "s.png", "--things", "t.json")
    assert [labelled(row, options=options).status for _ in range(2)] == [0, 0]
    written = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(written.replace(old, new))
    run = labelled(row, options=options)
    assert (run.status, "--force" in run.err) == (1, True)
    assert new in (tmp_path / name).read_bytes()
    assert labelled(row, options=(*options, "--force")).status == 0
    assert (tmp_path / name).read_bytes() == written


def test_the_sheet_replaces_no_photo(labelled, tmp_path):
    photo = (tmp_path / "ward.png").read_bytes()
    run = labelled(("Where is the man?", "left"), options=("--sheet", "ward.png"))
    assert (run.status, "--force" in run.err, PaintDetector.looks) == (1, True, 0)
    assert (tmp_path / "ward.png").read_bytes() == photo
