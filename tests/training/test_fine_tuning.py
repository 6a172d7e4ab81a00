"""Fine-tuning learns new names and keeps the rest, and a user's answers are all kept."""

import random
from dataclasses import replace

import pytest

from san_core import InputError, scenes
from san_core.checkpoint import read_checkpoint
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.evaluation.outcomes import features_for, predict
from san_core.training import loop
from san_core.training.fine_tuning import recipe_of_run, with_past
from san_core.training.recipe import load_recipe

MADE_UP = {"star": "blicket", "heart": "dax", "moon": "wug", "cross": "toma"}


def tuned(rows, out):
    recipe = recipe_of_run(None, {"start_from": "scenes"})
    return read_checkpoint(loop.train(DataSet("mine", rows), recipe, out, progress=False))


def accuracy(model, rows):
    outcomes = predict(model, rows, features_for(model, rows, False))
    return sum(outcome.right for outcome in outcomes) / len(rows)


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    """The questions of one and two hops about 24 scenes."""
    folder, rows = tmp_path_factory.mktemp("asked"), []
    for seed in range(24):
        scenes.draw(scene := scenes.random_scene(seed)).save(file := folder / f"{seed}.png")
        questions = scenes.questions(scene, random.Random(seed))
        rows += [Example(file, q.text, q.answer) for q in questions if len(q.objects) < 3]
    return rows


def test_24_pictures_teach_four_names_and_the_rest_is_kept(asked, tmp_path):
    rows = []
    for seed in range(8):
        for shape, name in MADE_UP.items():
            scene = scenes.random_scene(f"{shape} {seed}")
            alone = replace(scene, objects=(replace(scene.objects[0], shape=shape),))
            scenes.draw(alone).save(file := tmp_path / f"{name}{seed}.png")
            rows.append(Example(file, "What is this?", name))
    start, model = read_checkpoint("scenes"), tuned(rows[:24], tmp_path / "m.safetensors")
    assert accuracy(model, rows[24:]) >= 7 / 8
    assert accuracy(model, asked) >= accuracy(start, asked) - 0.03
    assert model.unsure_below == start.unsure_below


def test_an_old_answer_can_be_renamed(asked, tmp_path):
    rows = [replace(e, answer=MADE_UP.get(e.answer, e.answer)) for e in asked]
    further = [e for e in rows if int(e.photo.stem) >= 12]
    model = tuned([e for e in rows if e not in further], tmp_path / "m.safetensors")
    assert accuracy(model, [e for e in further if e.answer in MADE_UP.values()]) >= 7 / 8
    assert accuracy(model, further) >= 0.9


def test_a_run_keeps_what_the_start_had_and_adds_its_own(random_checkpoint):
    start = replace(random_checkpoint(), picks_choices=True, trained_photos=frozenset([b"old"]))
    run = replace(random_checkpoint(1), guided=True, trained_photos=frozenset([b"new"]))
    model = with_past(run, start)
    assert model.network is run.network and model.trained_photos == {b"old", b"new"}
    assert model.picks_choices is model.guided is True


def test_all_answers_are_kept_unless_a_recipe_cuts_them(tiny_recipe, scene_photo, tmp_path):
    rows = [Example(scene_photo, "what?", f"answer {number}") for number in range(1200)]
    recipe = replace(tiny_recipe, epochs=1)
    out = loop.train(DataSet("mine", rows), recipe, tmp_path / "m.safetensors", progress=False)
    assert set(read_checkpoint(out).answers) == {row.answer for row in rows}
    assert load_recipe("daquar").max_answers == load_recipe("paper").max_answers == 1000


def test_answers_past_the_limit_are_refused_before_a_photo_is_read(
    tiny_recipe, tmp_path, monkeypatch
):
    monkeypatch.setattr("san_core.training.lexicon.MAX_ANSWERS", 10)
    rows = [Example(tmp_path / "absent.png", "what?", f"answer {number}") for number in range(11)]
    with pytest.raises(InputError, match="11 answers, and the limit is 10"):
        loop.train(DataSet("mine", rows), replace(tiny_recipe, validation=0.0), tmp_path / "m")
