"""Cover, block, force, probe and word effects, each against another way to the same numbers."""

from functools import partial

import numpy as np
import pytest
from PIL import Image

from san_core import WHOLE_PHOTO, InputError
from san_core.inference.predictor import Model

QUESTION = "what color is the circle"
LEFT_HALF, TOP_RIGHT = (0, 0, 0.5, 1), (0.75, 0, 1, 0.25)


@pytest.fixture
def ask(tiny_model, scene_photo):
    return partial(tiny_model.ask, scene_photo, QUESTION)


def test_covering_is_asking_about_a_painted_photo(ask, tiny_model, scene_photo):
    painted = np.array(Image.open(scene_photo))
    painted[:, :96] = 128
    plain, covered = ask(), ask(cover=[LEFT_HALF])
    assert covered.top == tiny_model.ask(painted, QUESTION).top != plain.top
    np.testing.assert_array_equal(covered.photo, painted)


def test_blocking_shares_a_layers_attention_among_the_other_regions(ask):
    plain, blocked = ask(), ask(block={2: [LEFT_HALF]})
    expected = plain.attention[1] * [0, 0, 1, 1]
    np.testing.assert_array_equal(blocked.attention[0], plain.attention[0])
    np.testing.assert_allclose(blocked.attention[1], expected / expected.sum(), rtol=1e-5)
    assert blocked.top != plain.top


def test_a_small_box_blocks_the_region_that_it_is_in(ask):
    blocked = ask(block={1: [(0.3, 0.8, 0.32, 0.82)]})
    assert np.argwhere(blocked.attention[0] == 0).tolist() == [[3, 1]]


def test_later_layers_and_the_answer_follow_a_forced_layer(ask):
    plain, forced = ask(), ask(force={1: [TOP_RIGHT]})
    assert forced.attention[0, 0, 3] == 1
    assert abs(forced.attention[1] - plain.attention[1]).max() > 1e-3
    assert forced.top != plain.top
    u_0, u_1, _ = forced.trace.queries
    np.testing.assert_allclose(u_1[0, 0], u_0[0, 0] + plain.regions.v[0, 3], atol=1e-6)


def test_an_early_layer_is_forced_as_firmly_as_it_was_taught(random_checkpoint, scene_photo):
    model = Model(random_checkpoint(firmness=0.6), "smoothed")
    first, last = model.ask(scene_photo, QUESTION, force={1: [TOP_RIGHT], 2: [TOP_RIGHT]}).attention
    assert (first[0, 3], first[3, 0], last[0, 3]) == pytest.approx((0.625, 0.025, 1))


def test_forcing_onto_the_whole_photo_makes_a_layer_uniform(ask):
    np.testing.assert_allclose(ask(force={np.int64(1): [WHOLE_PHOTO]}).attention[0], 1 / 16)


def test_an_experiment_is_named_and_leaves_the_model_as_it_was(ask):
    before = ask()
    steered = ask(cover=[TOP_RIGHT], block={1: [LEFT_HALF]}, force={2: [TOP_RIGHT]})
    assert steered.describe()["steered"] == "pixels covered, layer 1 partly blocked, layer 2 forced"
    after = ask(cover=[], block={1: []})
    assert not after.experiment
    assert after.top == before.top
    assert after.photo == before.photo


def test_probing_applies_the_final_classifier_to_each_query_vector(ask, tiny_model):
    result, w_u = ask(), tiny_model.network.w_u
    for ranking, u in zip(tiny_model.probe(result), result.trace.queries, strict=True):
        odds = np.exp(w_u.weight.numpy() @ u[0, 0].numpy() + w_u.bias.numpy())
        best = (tiny_model.answers[odds.argmax()], pytest.approx(odds.max() / odds.sum(), abs=1e-5))
        assert ranking[0] == best


@pytest.mark.parametrize("experiment", [{}, {"cover": [LEFT_HALF], "force": {1: [TOP_RIGHT]}}])
def test_a_words_effect_is_what_the_answer_loses_without_it(tiny_model, scene_photo, experiment):
    result = tiny_model.ask(scene_photo, QUESTION, **experiment)
    effects, at = tiny_model.word_effects(result), tiny_model.answers.index(result.answer)
    assert [word for word, _ in effects] == QUESTION.split()
    for word, effect in effects:
        without = tiny_model.ask(scene_photo, QUESTION.replace(word, ""), **experiment)
        lost = result.probabilities[at] - without.probabilities[at]
        assert effect == pytest.approx(lost, abs=1e-5)


@pytest.mark.parametrize(
    ("attention", "maps"), [("stacked", 3), ("parallel", 3), ("uniform", 1), ("none", 0)]
)
def test_experiments_work_on_every_kind_of_model(random_checkpoint, scene_photo, attention, maps):
    model = Model(random_checkpoint(attention=attention, layers=3, question="lstm"), "tiny")
    block = {layer + 1: [LEFT_HALF] for layer in range(maps)}
    result = model.ask(scene_photo, "circle", cover=[TOP_RIGHT], block=block)
    assert result.attention.shape == (maps, 4, 4)
    assert not result.attention[:, :, :2].any()
    assert model.probe(result)[maps:] == [result.top]
    assert [word for word, _ in model.word_effects(result)] == ["circle"]


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        ({"cover": LEFT_HALF}, "list of boxes"),
        ({"cover": [(0, 0, 1)]}, "four numbers"),
        ({"cover": [(10, 10, 90, 90)]}, "in fractions of the photo"),
        ({"cover": [(0.5, 0, 0.5, 1)]}, "x0 < x1"),
        ({"cover": [(0, 0, float("nan"), 1)]}, "in fractions of the photo"),
        ({"cover": [LEFT_HALF] * 2000}, "at most 1,024 boxes"),
        ({"block": [LEFT_HALF]}, "boxes by layer"),
        ({"block": {0: [LEFT_HALF]}}, "no layer 0: this model has 2"),
        ({"force": {3: [LEFT_HALF]}}, "no layer 3"),
        ({"force": {"1": [LEFT_HALF]}}, "no layer '1'"),
        ({"block": {1: [WHOLE_PHOTO]}}, "has to look somewhere"),
        ({"block": {1: [LEFT_HALF]}, "force": {1: [TOP_RIGHT]}}, "both blocked and forced"),
    ],
)
def test_an_impossible_experiment_is_refused(ask, experiment, message):
    with pytest.raises(InputError, match=message):
        ask(**experiment)
