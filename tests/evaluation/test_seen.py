"""No score is of photos that the model trained on, unless that was asked for."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import san_core
from demo.site import Site
from demo.tabs import failures
from san_core import InputError
from san_core.checkpoint import read_checkpoint, write_checkpoint
from san_core.data.readers import read_data
from san_core.photos.identity import copy_groups
from san_core.scenes import draw, random_scene
from san_core.training.loop import train

PHOTOS = 30


def write_table(path, names, split=""):
    """Each photo has an answer of its own, which nothing but memory could give."""
    rows = [f"{name},what color is it,answer {name[:2]},{split}" for name in names]
    path.write_text("\n".join(["image,question,answer,split", *rows]))
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    for number in range(PHOTOS):
        patches = Image.fromarray(rng.integers(0, 256, (4, 4, 3), np.uint8))
        patches.resize((192, 192), Image.Resampling.BICUBIC).save(folder / f"{number:02}.jpg")
        shutil.copy(folder / f"{number:02}.jpg", folder / f"{number:02} - Copy.jpg")
        with Image.open(folder / f"{number:02}.jpg") as photo:
            photo.save(folder / f"{number:02} again.png")
            photo.resize((128, 128)).save(folder / f"{number:02} sent.jpg", quality=90)
    return folder


def names(*endings):
    return [f"{number:02}{ending}" for number in range(PHOTOS) for ending in endings]


@pytest.fixture(scope="module")
def model(folder, tiny_recipe):
    """It trained on 27 photos, and 3 were held out."""
    data = read_data(write_table(folder / "mine.csv", names(".jpg")))
    return train(data, tiny_recipe, folder / "mine.safetensors", progress=False)


@pytest.mark.parametrize("copy", [" - Copy.jpg", " again.png", " sent.jpg"])
def test_copies_fall_on_one_side(folder, copy):
    data = read_data(write_table(folder / "both.csv", names(".jpg", copy))).with_validation(0.1)
    held, trained = ({row.answer for row in data.part(part)} for part in ("val", "train"))
    assert (len(held), len(trained), len(data.part("val"))) == (3, 27, 6)


def test_photos_that_only_look_much_alike_are_not_copies(tmp_path):
    for number in range(20):
        draw(random_scene(number), 96).save(tmp_path / f"scene {number}.png")
        Image.new("RGB", (9, 9), (number, 0, 0)).save(tmp_path / f"plain {number}.png")
        shot = draw(random_scene("one place"), 96)
        shot.putpixel((number, 0), (0, 0, 0))
        shot.save(tmp_path / f"shot {number}.png")
    assert len(copy_groups(tmp_path.iterdir())) == 60


@pytest.mark.parametrize(
    ("ending", "split"), [(".jpg", ""), (" - Copy.jpg", "test"), (" again.png", "val")]
)
def test_trained_photos_are_left_out_and_counted(folder, model, ending, split):
    table = write_table(folder / "renamed.csv", names(ending), split)
    report = san_core.evaluate(model, table, baseline=False)
    assert (report["trained_photos_left_out"], report["photos"]) == (27, 3)
    assert report["ceiling"]["percent"] == 0
    compared = san_core.compare("scenes", model, table)
    assert (compared["trained_photos_left_out"], compared["difference"]["questions"]) == (27, 3)


def test_another_cut_of_fewer_rows_scores_none_of_them_either(folder, model):
    held = read_data(folder / "mine.csv").with_validation(0.1).part("val")
    rest = sorted(set(names(".jpg")) - {row.photo.name for row in held[1:]})
    report = san_core.evaluate(model, write_table(folder / "few.csv", rest), "val", baseline=False)
    assert (report["trained_photos_left_out"], report["photos"]) == (2, 1)
    rest.remove(held[0].photo.name)
    with pytest.raises(InputError, match=r"^mine trained on every photo .*\(27\).* --part all"):
        san_core.evaluate(model, write_table(folder / "few.csv", rest))


@pytest.mark.parametrize(("part", "photos"), [("train", 27), ("all", 30)])
def test_asking_for_them_scores_them_and_says_so(san, folder, model, part, photos):
    for command in ("evaluate", model), ("compare", model, "scenes"):
        told = san(*command, folder / "mine.csv", "--part", part).out
        assert "trained on, which flatters the score: 27" in told
    assert san_core.evaluate(model, folder / "mine.csv", part)["photos"] == photos


def test_a_model_with_no_record_is_judged_by_its_tables_name(folder, model, tmp_path):
    write_checkpoint(replace(read_checkpoint(model), trained_photos=frozenset()), tmp_path / "old")
    assert san_core.evaluate(tmp_path / "old", folder / "mine.csv")["photos"] == 3
    same_name = write_table(folder / "questions.csv", names(".jpg"))
    assert san_core.evaluate("scenes", same_name)["photos"] == 30


def test_failures_leaves_them_out_too(folder, model):
    site = Site(str(model), write_table(folder / "page.csv", names(" - Copy.jpg")))
    opening = failures.opening(site)["data"]["part"]
    for part, cases, shown in (opening, 3, False), ("", 3, False), ("all", 30, True):
        request = failures.CasesRequest(model="mine", source="data", part=part)
        while (page := failures.cases(site, request))["done"] < page["total"]:
            pass
        assert sum(page["counts"].values()) == cases
        assert (page["trainedOn"], page["trainedOnShown"]) == (27, shown)


def test_answers_that_the_model_cannot_say_set_the_ceiling(san, folder, tiny_file):
    rows = [f"00.jpg,what is it,{answer}" for answer in ("red", "Two", "circle", "zeppelin")]
    (folder / "four.csv").write_text("\n".join(["image,question,answer", *rows]))
    command = ("evaluate", tiny_file, folder / "four.csv")
    assert json.loads(san(*command, "--json").out)["ceiling"]["percent"] == 75
    for run in san(*command), san("compare", "scenes", *command[1:]):
        assert "tiny cannot say: 25.0%, so its ceiling is 75.0%" in run.out


def test_a_resized_copy_in_the_test_part_is_known_beside_its_original(folder, model):
    table = write_table(folder / "marked.csv", names(".jpg"))
    rows = [f"{name},what color is it,answer {name[:2]},test" for name in names(" sent.jpg")]
    table.write_text("\n".join([table.read_text(), *rows]))
    report = san_core.evaluate(model, table, baseline=False)
    assert (report["trained_photos_left_out"], report["photos"]) == (27, 3)
