import hashlib
from pathlib import Path

import pytest
from PIL import Image

from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Example
from san_core.errors import InputError


def data_set(*splits, folder="here"):
    """A photo with three questions for each of `splits`."""
    photos = {Path(folder, f"{n}.jpg"): split for n, split in enumerate(splits)}
    examples = [Example(p, f"question {n}", "yes", photos[p]) for n in range(3) for p in photos]
    return DataSet("made", examples, {p: PhotoNotes(photos[p] or "train", {}) for p in photos})


def names(data, part):
    return {example.photo.name for example in data.part(part)}


def test_validation_takes_whole_training_photos_with_their_notes():
    whole = data_set(*["train"] * 30, *[""] * 10, *["test"] * 10)
    data = whole.with_validation(0.25)
    assert len(names(data, "val")) == 10
    assert names(data, "train") == names(whole, "train") - names(data, "val")
    assert data.part("test") == whole.part("test")
    assert {p.name for p, notes in data.notes.items() if notes.split == "val"} == names(data, "val")


def test_the_cut_is_the_same_in_another_folder_and_order():
    here, there = data_set(*[""] * 40), data_set(*[""] * 40, folder="there")
    there.examples.reverse()
    assert names(here.with_validation(0.2), "val") == names(there.with_validation(0.2), "val")


def test_distinct_names_alone_decide_the_cut():
    by_hash = sorted(
        (f"{n}.jpg" for n in range(40)), key=lambda n: hashlib.sha256(n.encode()).digest()
    )
    assert names(data_set(*[""] * 40).with_validation(0.1), "val") == set(by_hash[:4])


def test_photos_of_one_name_are_not_held_out_by_their_row(tmp_path):
    def held(folder, numbers):
        examples = []
        for number in numbers:
            photo = tmp_path / folder / str(number) / "photo"
            photo.parent.mkdir(parents=True)
            Image.new("L", (2, 2), number).save(photo, "PNG")
            examples.append(Example(photo, "what?", f"class {number // 10}"))
        data = DataSet("made", examples).with_validation(0.1)
        assert len({example.answer for example in data.part("train")}) == 10
        return {example.photo.parent.name for example in data.part("val")}

    here = held("here", range(100))
    assert len(here) == 10
    assert here == held("there", reversed(range(100)))


def test_data_with_a_validation_part_keeps_it():
    assert names(data_set("val", *["train"] * 20).with_validation(0.5), "val") == {"0.jpg"}


def test_one_photo_is_always_left_to_train_on():
    assert names(data_set("").with_validation(0.9), "train") == {"0.jpg"}


@pytest.mark.parametrize(
    ("splits", "part"),
    [(("train", "val", "test"), "test"), (("train", "val"), "val"), (("",), "all")],
)
def test_scoring_prefers_rows_that_were_held_out(splits, part):
    assert data_set(*splits).default_part() == part


def test_an_unknown_part_is_refused():
    with pytest.raises(InputError, match="train, val, test or all, not 'dev'"):
        data_set("").part("dev")
