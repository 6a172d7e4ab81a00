"""Which layer is taught which step, and what the loss asks of it."""

from math import log
from pathlib import Path

import numpy as np
import pytest
import torch

from san_core.backbones.features import Features
from san_core.data.example import Example
from san_core.data.steps import boxes_by_layer
from san_core.model.network import SAN
from san_core.supervision.guidance import guidance_loss, guide
from san_core.training.batches import Collator
from san_core.training.objective import Objective
from san_core.training.recipe import Recipe
from san_core.words.text import Vocabulary

MAN, DOG, BALL, FREE = ((0, 0, 0.5, 0.5),), ((0, 0.5, 1, 1),), ((0.5, 0, 1, 0.5),), ()


@pytest.mark.parametrize(
    ("steps", "layers", "short", "expected"),
    [
        pytest.param((MAN, BALL), 2, "answer", (MAN, BALL), id="as many layers or glimpses"),
        pytest.param((MAN, DOG, BALL), 3, "none", (MAN, DOG, BALL), id="three of each"),
        pytest.param((DOG,), 2, "answer", (DOG, DOG), id="more layers"),
        pytest.param((MAN, BALL), 3, "answer", (MAN, BALL, BALL), id="more layers, two steps"),
        pytest.param((MAN, BALL), 1, "answer", (BALL,), id="fewer layers"),
        pytest.param((MAN, BALL), 1, "none", (FREE,), id="fewer layers, left free"),
        pytest.param((MAN, DOG, BALL), 2, "answer", (MAN, BALL), id="fewer layers, three steps"),
        pytest.param((FREE, DOG), 3, "answer", (FREE, FREE, DOG), id="only the answer"),
        pytest.param((MAN, FREE), 2, "answer", (MAN, FREE), id="only the named object"),
        pytest.param((), 2, "answer", (FREE, FREE), id="no boxes"),
    ],
)
def test_each_layer_is_taught_its_step(steps, layers, short, expected):
    assert boxes_by_layer(steps, layers, short) == expected


def loss(maps, wanted, spread, cells=None, weights=(1.0, 1.0, 1.0)):
    """For one photo on a 2x2 grid, where DOG is the lower two regions."""
    where = guide(wanted, 0, 2, cells)
    return guidance_loss(torch.tensor([maps]).log(), where, spread, torch.tensor(weights)).item()


def test_the_loss_is_minus_the_log_of_the_attention_inside_the_boxes():
    maps, wanted = [[0.1, 0.2, 0.3, 0.4]] * 3, [(DOG,), (FREE,), (MAN + BALL,)]
    assert loss(maps, wanted, spread=0) == pytest.approx(-log(0.7) - log(0.3))


def test_spread_prefers_the_whole_object_to_a_pinprick():
    whole, pinprick = [[0.05, 0.05, 0.45, 0.45]], [[0.05, 0.05, 0.89, 0.01]]
    assert loss(whole, [(DOG,)], 0) == pytest.approx(loss(pinprick, [(DOG,)], 0))
    assert loss(whole, [(DOG,)], 1) == pytest.approx(log(0.5 / 0.45), abs=1e-6)
    assert loss(pinprick, [(DOG,)], 1) == pytest.approx(log(0.5 / 0.89 * 0.5 / 0.01) / 2)


def test_an_object_whose_regions_were_left_out_adds_no_loss():
    maps, cells = [[0.25, 0.75]] * 2, np.array([[3, 1], [3, 1]])
    assert loss(maps, [(MAN,), (DOG,)], 0, cells) == pytest.approx(-log(0.25))


@pytest.mark.parametrize(
    ("steps", "answer", "factor"),
    [((MAN, BALL), "ball", 3), ((MAN,), "red", 1), ((MAN, BALL), "no", 1)],
)
def test_move_weight_counts_only_where_the_answer_is_another_object(steps, answer, factor):
    recipe, photo = Recipe(backbone="scenes", word_dropout=0.0), Path("park.jpg")
    vocabulary = Vocabulary(["what"])
    network = SAN(recipe.architecture(len(vocabulary), answers=1)).eval()
    features = Features(np.zeros((1, 16, 18), np.float16), {photo: 0})

    def total(move_weight):  # with one answer to choose from, all of it is guidance
        changed = recipe.changed({"move_weight": move_weight})
        batch = Collator(changed, vocabulary, [answer])(
            [[Example(photo, "what", answer, steps=steps)]]
        )
        return Objective(network, features, recipe.spread)(batch).item()

    assert total(3.0) / total(1.0) == pytest.approx(factor)
