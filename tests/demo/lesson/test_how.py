"""The numbers that How it works draws, against the equations that it prints beside them."""

import re

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from demo.case import Case, Changes
from demo.class_scene import PHOTO
from demo.lesson.charts import read_reports
from demo.lesson.strips import CELLS, strips
from demo.opening import FORCING
from demo.site import Site
from demo.tabs import how
from san_core.backbones.backbone import Backbone, backbone_spec
from san_core.errors import InputError
from san_core.inspection.depth import feature_pictures
from san_core.inspection.toy import LAYERS, W_P
from san_core.system.resources import shipped

QUESTION = "What shape is left of the red circle?"
RED_BALL = [[1, 1, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0], [1, 0, 0]]


def case(model="scenes", question=QUESTION, **experiment):
    return Case(photo=PHOTO, question=question, model=model, experiment=Changes(**experiment))


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum()


def layer_scores(layer, v, u):
    w = {name: weight.numpy() for name, weight in layer.state_dict().items()}
    h = np.tanh(v @ w["w_ia.weight"].T + w["w_qa.weight"] @ u + w["w_qa.bias"])
    return h @ w["w_p.weight"][0]


@pytest.mark.parametrize("kind", ["", "-lstm", "-one-layer", "-three-layers", "-parallel"])
def test_each_step_follows_from_the_one_before(untrained_site, kind):
    run = how.steps(untrained_site, case(f"scenes{kind}"))
    layers = untrained_site.catalogue.model(f"scenes{kind}").network.layers
    v, u, p = np.array(run["regions"]), np.array(run["queries"]), np.ravel(run["attention"][0])
    assert run["sizes"]["layers"] == len(run["attention"]) == len(layers)
    assert v.shape == (run["sizes"]["regions"], run["sizes"]["width"])
    assert np.ravel(run["scores"]) == pytest.approx(layer_scores(layers[0], v, u[0]), abs=0.02)
    assert p == pytest.approx(softmax(np.ravel(run["scores"])), abs=1e-5)
    assert run["seen"] == pytest.approx(p @ v, abs=2e-3)
    assert u[1] == pytest.approx(u[0] + run["seen"], abs=2e-3)
    assert run["probes"][-1][0][0] == run["answer"]
    assert (run["whatIfs"] == []) == (kind in ("-one-layer", "-parallel"))


def test_a_what_if_map_is_what_forcing_layer_1_there_gives(untrained_site):
    what_ifs = how.steps(untrained_site, case())["whatIfs"]
    assert len({str(one["map"]) for one in what_ifs}) == 8  # seven objects, or an empty slot
    for one in what_ifs:
        forced = untrained_site.ask(case(force={1: [one["box"]]}))
        assert np.array(one["map"]) == pytest.approx(forced.attention[1], abs=1e-4)


def test_an_experiment_in_ask_carries_over(untrained_site):
    run = how.steps(untrained_site, case(force={1: [[0, 0, 0.25, 0.25]]}))
    assert run["seen"] == pytest.approx(run["regions"][0], abs=1e-3)
    assert run["steered"] == "layer 1 forced"


def test_a_model_without_attention_is_refused(untrained_site):
    with pytest.raises(InputError, match="no attention layer"):
        how.steps(untrained_site, case("scenes-uniform"))


def test_only_words_with_a_like_row_are_called_near(untrained_site):
    checkpoint = untrained_site.catalogue.entry("scenes").checkpoint
    table, ids = checkpoint.network.w_e.weight, checkpoint.vocabulary.ids
    table[1:] = torch.eye(8)[0]
    table[[ids["red"], ids["blue"], ids["green"]], :2] = torch.tensor([[0, 1], [1, 2], [3, 1.0]])
    run = how.steps(untrained_site, case(question="red zeppelin"))
    assert run["neighbours"] == [["blue"], []]


@pytest.mark.parametrize("model", ["scenes", "scenes-lstm", "scenes-bilstm"])
def test_a_cnn_and_an_lstm_read_the_question_as_they_do_when_asked(untrained_site, model):
    cnn, lstm = how.readers(untrained_site, case(model))
    assert (cnn["encoder"], lstm["encoder"][-4:]) == ("cnn", "lstm")
    assert model in (cnn["model"], lstm["model"])
    for reading in (cnn, lstm):
        assert reading["query"] == how.steps(untrained_site, case(reading["model"]))["queries"][0]
    assert [sum(wins) for wins in cnn["wins"]] == [3, 6, 6]  # each filter keeps one window
    assert len(lstm["moves"]) == len(lstm["words"]) == 8


def test_an_lstm_moves_from_zero_to_the_query(untrained_site):
    _, lstm = how.readers(untrained_site, case("scenes-lstm"))
    moves = np.linalg.norm(np.diff(lstm["states"], axis=0, prepend=0), axis=1)
    assert lstm["moves"] == pytest.approx(moves, abs=5e-3)
    assert lstm["states"][-1] == lstm["query"]


def test_the_shipped_models_include_both_kinds_of_reader():
    found = how.readers(Site(), case())
    assert [(one["encoder"], one["unknown"]) for one in found] == [("cnn", []), ("lstm", [])]


def test_a_strip_keeps_both_ends_of_a_long_vector():
    cells = strips(torch.arange(384.0))
    assert (len(set(cells)), cells[0], cells[-1]) == (CELLS, 0, 383)


def test_the_toy_gives_what_a_student_gets_on_paper():
    first, second = how.toy(RED_BALL)["looks"]
    assert first["h"][0] == pytest.approx([0.76, -0.76, -1])  # tanh 1 and tanh 3
    assert first["scores"] == pytest.approx([-2, -5.04, -5.04, -5.52])
    assert first["p"] == pytest.approx([0.89, 0.04, 0.04, 0.03])
    assert first["refined"] == second["query"] == pytest.approx([1.89, 0.93, 0.04])


def test_the_toy_s_printed_sums_add_up_and_stay_near_the_real_layer():
    for rows in np.random.default_rng(0).integers(0, 11, (50, 5, 3)) / 10:
        v = torch.tensor(rows[None, :4])
        for look, w_p, layer in zip(how.toy(rows.tolist())["looks"], W_P, LAYERS, strict=True):
            printed = {name: np.round(values, 2) for name, values in look.items()}
            assert printed["h"] @ w_p == pytest.approx(printed["scores"])
            assert printed["p"] @ rows[:4] == pytest.approx(printed["seen"], abs=0.0051)
            assert printed["query"] + printed["seen"] == pytest.approx(printed["refined"])
            real = layer(v, layer.w_ia(v), v.new_tensor([[look["query"]]]))
            assert real.p[0, 0].tolist() == pytest.approx(look["p"], abs=0.025)


def test_the_same_layer_2_is_given_the_query_from_before_the_first_look():
    site = Site()
    case = Case(photo=FORCING["photo"], question=FORCING["question"], model="photos")
    told, result = how.queries(site, case), site.ask(case)
    layer, regions = site.catalogue.model("photos").network.layers[1], result.regions
    for name, u in zip(("before", "after"), result.trace.queries, strict=False):
        assert np.allclose(np.ravel(told[name]), layer(regions.v, regions.keys[1], u).p, atol=1e-6)
    assert told["rates"][0] < told["rates"][1] - 10
    with pytest.raises(InputError, match="no second layer"):
        how.queries(site, case.model_copy(update={"model": "photos-one-layer"}))


def test_the_lesson_s_word_on_which_questions_need_layer_1_is_the_measured_one():
    measured = read_reports(shipped("checkpoints"))["photos"]["first_look"]
    assert measured["neighbour_map"]["change"]["high"] < 0
    assert measured["two_object_map"]["change"]["high"] > 0


@pytest.mark.parametrize(("ball", "other"), [([1, 1, 0], 1), ([1, 0, 1], 2)])
def test_the_toys_second_look_follows_the_balls_colour(ball, other):
    looks = how.toy([ball, *RED_BALL[1:]])["looks"]
    assert [np.argmax(look["p"]) for look in looks] == [0, other]


@pytest.mark.parametrize("number", [None, -0.1, 1.5, float("nan"), 1e300])
def test_the_toy_refuses_other_numbers(number):
    with pytest.raises(InputError, match="from 0 to 1"):
        how.toy([[number, 1, 0], *RED_BALL[1:]])


def test_the_toy_refuses_a_missing_row():
    with pytest.raises(InputError, match="every box"):
        how.toy(RED_BALL[1:])


def test_every_equation_is_mathml():
    text = how.text()
    for step in ("regions", "words", "query by cnn", "scores", "softmax", "sum", "answer"):
        assert '<div class="equation"><math' in text[step]
    assert not re.findall(r"\\\w+|\$|language-math", "".join(text.values()))


def test_a_scene_is_shown_at_three_depths_from_fine_to_coarse(untrained_site):
    site = untrained_site
    found = feature_pictures(
        site.catalogue.model("scenes").backbone, site.album.photo(PHOTO).source
    )
    assert [one.picture.width for one in found] == [48, 24, 4]
    colours = np.asarray(found[0].picture, float)
    empty, circle = colours[30, 6], colours[18, 30]  # the middles of two slots
    assert np.abs(colours[6, 18] - empty).max() < 10 < np.abs(circle - empty).max()


def test_the_depth_pictures_of_a_photo_lie_where_its_objects_do():
    photo = Image.new("RGB", (300, 100), "white")
    ImageDraw.Draw(photo).ellipse((210, 5, 290, 35), "red")
    for depth in feature_pictures(Backbone(backbone_spec("dinov2-small")), photo):
        colours = np.asarray(depth.picture, float)
        unusual = np.linalg.norm(colours - np.median(colours, axis=(0, 1)), axis=-1)
        assert unusual[2:9, 20:27].mean() > 1.5 * unusual[19:26, 1:8].mean()
