import io

import numpy as np
import pytest
from PIL import Image

import san_core
from demo.case import Case
from demo.class_scene import PHOTO, QUESTION, SCENE
from demo.opening import FIRST
from demo.site import Site
from demo.tabs import ask
from san_core import scenes
from san_core.drawing.figure import draw_figure, figure_file

CASE = Case(photo=PHOTO, question=QUESTION.text, model="scenes")


@pytest.fixture(scope="module")
def site():
    return Site()


@pytest.fixture(scope="module")
def model():
    return san_core.load("scenes")


def test_each_gallery_starts_with_its_first_example(site):
    for world, listed in ask.gallery(site).items():
        assert {"photo": listed[0]["ref"], "question": listed[0]["question"]} == FIRST[world]
        assert len({entry["ref"] for entry in listed}) == len(listed) >= 8
        assert all(entry["alt"] and entry["question"] for entry in listed)


def test_the_data_s_photos_join_the_gallery(tiny_file, scene_table):
    site = Site(str(tiny_file), scene_table)
    listed = [entry for entry in ask.gallery(site)["scenes"] if entry["ref"].startswith("data:")]
    assert {site.album.photo(entry["ref"]).source for entry in listed} == {
        example.photo for example in site.data.part("test")
    }


def test_suggestions_are_marked_by_the_model_that_is_asked(site):
    marks = set()
    for name in ("scenes", "scenes-one-layer"):
        model = san_core.load(name)
        for seed in ask.SCENE_SEEDS:
            scene = scenes.random_scene(seed)
            for entry in ask.suggestions(site, f"scene:{seed}", name):
                if not entry["absent"]:
                    said = model.ask(scenes.draw(scene), entry["question"]).answer
                    assert entry["right"] == (said == scenes.solve(scene, entry["question"]).answer)
                    marks.add(entry["right"])
    assert marks == {True, False}


def test_every_example_suggests_a_question_about_something_absent(tiny_file):
    site = Site(str(tiny_file))
    for listed in ask.gallery(site).values():
        for entry in listed:
            suggested = ask.suggestions(site, entry["ref"], "tiny")
            assert suggested[-1]["absent"] and not suggested[0]["absent"], entry["ref"]
            assert entry["ref"] == PHOTO or entry["question"] in [s["question"] for s in suggested]


def test_the_photo_model_gets_some_suggestions_right_and_some_wrong(site):
    refs = [photo.ref for photo in site.album.examples()[:4]]
    marks = [entry["right"] for ref in refs for entry in ask.suggestions(site, ref, "photos")]
    assert True in marks and False in marks


def test_the_probe_reaches_the_answer_at_the_last_layer(site, model):
    rankings = ask.probe(site, CASE)
    assert len(rankings) == 3
    assert rankings[2] == model.ask(scenes.draw(SCENE), QUESTION.text).top
    assert rankings[2][0][0] == "star" and dict(rankings[0]).get("star", 0) < 0.5


def test_a_word_s_effect_is_that_of_asking_without_it(site, model):
    words, left = zip(*ask.words(site, CASE), strict=True)
    assert " ".join(words) == "what shape is left of the red circle"
    for at, probability in enumerate(left):
        shorter = model.ask(scenes.draw(SCENE), " ".join(words[:at] + words[at + 1 :]))
        assert probability == pytest.approx(
            shorter.probabilities[model.answers.index("star")], abs=1e-4
        )


def test_the_blank_photo_is_the_photo_wholly_covered(site, model):
    covered = model.ask(scenes.draw(SCENE), QUESTION.text, cover=[san_core.WHOLE_PHOTO])
    assert ask.blank(site, CASE) == covered.top


def test_the_figure_is_that_of_the_case_in_the_chosen_style(site, model, tmp_path):
    box = [[0.0, 0.0, 0.25, 0.25]]
    order = ask.FigureRequest(**dict(CASE) | {"experiment": {"force": {1: box}}}, style="heat")
    result = model.ask(scenes.draw(SCENE), QUESTION.text, force={1: box})
    described = result.describe() | {"unforced": QUESTION.answer}
    (tmp_path / "a.png").write_bytes(
        figure_file(draw_figure(result.photo, described, "heat"), "png")
    )
    sent = Image.open(io.BytesIO(ask.figure(site, order).body))
    assert np.array_equal(sent, Image.open(tmp_path / "a.png"))
