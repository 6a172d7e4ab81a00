import csv

import numpy as np
import pytest
from PIL import Image

from san_core.errors import InputError
from san_core.scenes import COLOURS, draw, write_scenes, writing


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


@pytest.mark.parametrize("changed", ["questions.csv", "images/scene_0_00001.png"])
def test_corrections_are_kept_unless_forced(san, tmp_path, changed):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    command, path = ("scenes", tmp_path / "world", "--count", 2), tmp_path / "world" / changed
    assert [san(*command).status for _ in range(2)] == [0, 0]
    written = files()
    if path.suffix == ".csv":
        path.write_bytes(path.read_bytes().replace(b",val,", b",test,"))
    else:
        Image.open(path).rotate(90).save(path)
    corrected, run = files(), san(*command)
    assert (run.status, "--force" in run.err) == (1, True) and files() == corrected != written
    assert san(*command, "--force").status == 0 and files() == written


@pytest.mark.parametrize("earlier", [False, True])
def test_at_no_moment_is_there_half_a_data_set(tmp_path, monkeypatch, earlier):
    """What lies there as each scene is drawn is what a kill would leave."""

    def contents():
        files = (path.relative_to(out) for path in out.rglob("*") if path.is_file())
        return {file: (out / file).read_bytes() for file in files if str(file)[0] != "."}

    def draw_and_look(scene):
        seen.append((out.exists(), contents()))
        return draw(scene)

    out, seen = tmp_path / "world", []
    if earlier:
        write_scenes(out, 1, seed=1)
    before = contents()
    monkeypatch.setattr(writing, "draw", draw_and_look)
    write_scenes(out, 3, seed=0)
    assert seen == [(earlier, before)] * 3
    assert len(pictures_in(out)) == 3 + earlier and not list(tmp_path.rglob("*.partial"))
