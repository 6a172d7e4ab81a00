import gc
import re
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import ExifTags, Image

import san_core
from san_core import InputError
from san_core.backbones.backbone import Backbone
from san_core.inference.predictor import Model
from san_core.scenes import draw, random_scene
from san_core.words.text import Vocabulary

QUESTION = "what color is the circle"


@pytest.fixture
def looked_at(monkeypatch):
    """Every photo that goes through a backbone."""
    photos, call = [], Backbone.__call__
    monkeypatch.setattr(
        Backbone, "__call__", lambda self, some: photos.extend(some) or call(self, some)
    )
    return photos


def assert_same(result, other):
    assert result.top == other.top
    np.testing.assert_array_equal(result.attention, other.attention)


def test_a_result_has_the_promised_fields(tiny_model, scene_photo):
    result = tiny_model.ask(scene_photo, QUESTION)
    ranked = sorted(zip(tiny_model.answers, result.probabilities, strict=True), key=lambda a: -a[1])
    assert result.top == ranked[:5]
    assert result.answer == ranked[0][0]
    assert result.probabilities.sum() == pytest.approx(1)
    assert result.attention.shape == (2, tiny_model.backbone.spec.grid, result.attention.shape[1])
    np.testing.assert_allclose(result.attention.sum(axis=(1, 2)), 1, atol=1e-6)
    assert result.unknown_words == []


def test_the_public_names_are_there_and_input_errors_are_value_errors():
    assert all(getattr(san_core, name) for name in dir(san_core))
    assert issubclass(san_core.BackboneUnavailable, InputError)
    assert issubclass(InputError, ValueError)
    assert not hasattr(san_core, "nothing")


def test_a_photo_in_any_form_gives_the_same_result(tiny_model, scene_photo, tmp_path):
    upright, exif = Image.open(scene_photo), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    upright.rotate(90).save(tmp_path / "sideways.png", exif=exif)
    expected = tiny_model.ask(scene_photo, QUESTION)
    forms = [str(scene_photo), upright, np.array(upright), upright.convert("RGBA")]
    for photo in [*forms, tmp_path / "sideways.png"]:
        assert_same(tiny_model.ask(photo, QUESTION), expected)


@pytest.mark.parametrize("size", [(640, 200), (200, 640)])
def test_a_maps_cell_is_that_part_of_the_whole_photo(tiny_model, size):
    """The scene backbone reads each region alone, so a mark changes one cell's score only."""
    blank, (width, height) = Image.new("RGB", size, "white"), size
    marked = blank.copy()
    marked.paste("red", (width * 7 // 8, 0, width, height // 8))
    plain, result = (tiny_model.ask(photo, QUESTION) for photo in (blank, marked))
    ratio = np.log(result.attention[0] / plain.attention[0])
    assert np.argwhere(abs(ratio - np.median(ratio)) > 1e-4).tolist() == [[0, len(ratio) - 1]]
    assert result.photo.size == size


def test_a_question_as_people_type_it_gives_the_clean_result(tiny_model, scene_photo):
    typed = tiny_model.ask(scene_photo, "  WHAT’S the  Man holding？")
    assert_same(typed, tiny_model.ask(scene_photo, "what's the man holding"))


def test_the_map_depends_on_the_question(tiny_model, scene_photo):
    first, second = (tiny_model.ask(scene_photo, q).attention for q in ("red circle", "square"))
    assert abs(first - second).max() > 1e-3


def test_unknown_words_are_named_once(tiny_model, scene_photo):
    result = tiny_model.ask(scene_photo, "what hue is the Zeppelin, the zeppelin?")
    assert result.unknown_words == ["hue", "zeppelin"]


@pytest.mark.parametrize(
    ("question", "message"),
    [("这是什么颜色？", "reads English"), ("   ", "60 words"), ("red " * 300, "60 words")],
    ids=["Chinese", "empty", "long"],
)
def test_a_question_of_no_use_gets_no_answer(tiny_model, scene_photo, looked_at, question, message):
    with pytest.raises(InputError, match=message):
        tiny_model.ask(scene_photo, question)
    assert not looked_at


def test_an_improbable_answer_is_marked_unsure(tiny_model, scene_photo):
    probability = tiny_model.ask(scene_photo, QUESTION).top[0][1]
    for threshold, unsure in ((probability + 0.01, True), (probability - 0.01, False)):
        model = Model(replace(tiny_model.checkpoint, unsure_below=threshold), "tiny")
        assert model.ask(scene_photo, QUESTION).unsure is unsure


def test_a_second_question_skips_the_backbone(tiny_model, scene_photo, looked_at):
    for question in (QUESTION, "what shape is red"):
        tiny_model.ask(scene_photo, question)
    assert len(looked_at) == 1


def test_a_photo_that_changed_is_looked_at_again(tiny_model, tmp_path):
    path, pixels, results = tmp_path / "camera.bmp", np.zeros((32, 32, 3), np.uint8), []
    for grey in (0, 255):
        pixels[:16] = grey
        Image.fromarray(pixels).save(path)
        results.append(tiny_model.ask(path, QUESTION))
        assert_same(tiny_model.ask(pixels, QUESTION), results[-1])
    assert results[0].top != results[1].top


def test_changing_a_result_changes_no_later_one(tiny_model, scene_photo):
    first = tiny_model.ask(scene_photo, QUESTION)
    expected = first.attention.copy(), np.array(first.photo)
    first.attention[:] = 0
    first.photo.paste("black", (0, 0, 99, 99))
    again = tiny_model.ask(scene_photo, QUESTION)
    np.testing.assert_equal((again.attention, np.array(again.photo)), expected)


def test_thirty_threads_each_get_their_own_result(random_checkpoint):
    checkpoints = [random_checkpoint(1), random_checkpoint(2, question="lstm")]
    photos = [draw(random_scene(seed), 96) for seed in range(50)]  # more than a model remembers
    questions = (QUESTION, "what shape is left of the red square", "blue")
    cases = [(n % 2, photos[n // 3], questions[n % 3]) for n in range(150)]

    def answers(run):
        models = [Model(checkpoint, "tiny") for checkpoint in checkpoints]
        return list(run(lambda case: models[case[0]].ask(*case[1:]), cases))

    with ThreadPoolExecutor(30) as pool:
        for together, alone in zip(answers(pool.map), answers(map), strict=True):
            assert_same(together, alone)


def test_a_model_that_is_dropped_is_freed(tiny_file, scene_photo):
    model = san_core.load(tiny_file)
    model.ask(scene_photo, QUESTION)
    parts = weakref.ref(model.network), weakref.ref(model.backbone)
    del model
    gc.collect()
    assert [part() for part in parts] == [None, None]


def test_a_photo_that_many_ask_about_at_once_is_seen_once_and_holds_up_no_other(
    tiny_model, monkeypatch
):
    slow, other = (draw(random_scene(seed), 95) for seed in (1, 2))
    started, release, seen, regions = threading.Event(), threading.Event(), [], Backbone.regions

    def slow_at_first(backbone, photos):
        seen.append(photos)
        if not started.is_set():
            started.set()
            assert release.wait(60)
        return regions(backbone, photos)

    monkeypatch.setattr(Backbone, "regions", slow_at_first)
    with ThreadPoolExecutor(4) as pool:
        waiting = [pool.submit(tiny_model.ask, slow, QUESTION) for _ in range(4)]
        assert started.wait(60)
        tiny_model.ask(other, QUESTION)
        release.set()
    assert len({id(one.result().regions) for one in waiting}) == 1
    assert len(seen) == 2


def test_the_trace_has_the_names_and_shapes_that_the_docs_give(tiny_model, scene_photo):
    result = tiny_model.ask(scene_photo, "What is the man holding?")
    sizes = {"1": 1, "n": 5, "m": 16, "d": 15, "k": 6, "e": 8, "answers": 7}
    page = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    rows = re.findall(r"^\| `((?:trace|regions)\.\S+)` \|.+?\| `\((.+?)\)` \|", page, re.MULTILINE)
    for name, shape in rows:
        value = eval(f"result.{name}", {"result": result, "i": 1})
        assert value.shape == tuple(sizes[axis] for axis in shape.split(", ")), name
    names = {"regions": result.regions._fields, "trace": vars(result.trace)}
    names["trace.looks[i]"] = result.trace.looks[0]._fields
    every = {f"{owner}.{field}" for owner, fields in names.items() for field in fields}
    assert {name.removesuffix("[i]") for name, _ in rows} == every - {"trace.looks"}


@pytest.mark.parametrize(
    "question",
    ["Was ist das?", "Wat is dit?", "Was hat der Mann in der Hand?", "What color is the blorf?"],
)
@pytest.mark.filterwarnings("ignore:The model can read too little")
def test_another_language_or_an_unknown_subject_is_never_sure(
    random_checkpoint, scene_photo, question
):
    known = "what color is the was ist das wat dit hat der mann in hand".split()
    tiny = replace(random_checkpoint(), vocabulary=Vocabulary(known), unsure_below=0.0)
    model = san_core.Model(tiny, "tiny")
    assert model.ask(scene_photo, question).unsure
    assert not model.ask(scene_photo, "What color is the hat in her hand?").unsure


def test_a_callers_autocast_changes_nothing(tiny_file, scene_photo):
    plain = san_core.load(tiny_file).ask(scene_photo, "what color is the circle")
    with torch.autocast("cpu"):
        inside = san_core.load(tiny_file).ask(scene_photo, "what color is the circle")
    assert (inside.top, inside.attention.tolist()) == (plain.top, plain.attention.tolist())


def test_saving_keeps_a_photo_that_is_too_large_to_read(tiny_model, scene_photo, tmp_path):
    Image.new("1", (12_000, 11_000)).save(huge := tmp_path / "huge.png")
    before = huge.read_bytes()
    with pytest.raises(InputError, match="force"):
        tiny_model.ask(scene_photo, "what color is the circle").save(huge)
    assert huge.read_bytes() == before
