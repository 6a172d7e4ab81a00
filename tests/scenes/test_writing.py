import csv

import numpy as np
import pytest
from PIL import Image

from san_core.errors import InputError
from san_core.scenes import COLOURS, write_scenes


def rows_of(table):
    with table.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def pictures_in(folder):
    return {path.read_bytes() for path in folder.rglob("*.png")}


def test_the_last_box_holds_the_colour_that_is_the_answer(tmp_path):
    rows = rows_of(write_scenes(tmp_path, 10, seed=0))
    about_colour = [row for row in rows if row["answer"] in COLOURS]
    assert {row["hops"] for row in about_colour} == {"1", "2", "3"}
    for row in about_colour:
        hops = int(row["hops"])
        assert [bool(row[f"boxes_{k}"]) for k in (1, 2, 3)] == [k <= hops for k in (1, 2, 3)]
        with Image.open(tmp_path / row["image"]) as picture:
            crop = np.array(picture.crop(tuple(map(int, row[f"boxes_{hops}"].split()))))
        assert (crop == COLOURS[row["answer"]]).all(axis=2).mean() > 0.2


def test_each_scene_lies_in_one_split(tmp_path):
    pairs = {(row["image"], row["split"]) for row in rows_of(write_scenes(tmp_path, 10, seed=0))}
    assert sorted(split for _, split in pairs) == ["test", *["train"] * 8, "val"]


def test_a_seed_repeats_and_neighbouring_seeds_share_nothing(tmp_path):
    first, again, other = (
        write_scenes(tmp_path / name, 4, seed) for name, seed in [("a", 1), ("b", 1), ("c", 2)]
    )
    assert first.read_bytes() == again.read_bytes()
    assert pictures_in(first.parent) == pictures_in(again.parent)
    assert not pictures_in(first.parent) & pictures_in(other.parent)


def test_generated_questions_are_replaced_but_a_users_own_are_not(tmp_path):
    write_scenes(tmp_path, 1, seed=0)
    table = write_scenes(tmp_path, 2, seed=0)
    assert len({row["image"] for row in rows_of(table)}) == 2
    table.write_text("image,question,answer\n")
    with pytest.raises(InputError, match="other questions"):
        write_scenes(tmp_path, 2, seed=0)
    assert table.read_text() == "image,question,answer\n"


@pytest.mark.parametrize("count", [0, -1, 10**9])
def test_a_count_past_the_limits_is_refused(tmp_path, count):
    with pytest.raises(InputError, match="1 to 100,000"):
        write_scenes(tmp_path, count, seed=0)


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="Cannot write"):
        write_scenes(tmp_path / "taken", 1, seed=0)
