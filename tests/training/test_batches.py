"""What a batch's tensors ask of the network, and the learning rate at each step."""

from pathlib import Path

import pytest
import torch

from san_core.data.example import Example
from san_core.data.readers import read_data
from san_core.inference.experiment import Experiment
from san_core.supervision.maker import CHAINED, GENERATED
from san_core.training.batches import Collator
from san_core.training.distributed import ProcessGroup
from san_core.training.loop import train_epoch
from san_core.training.recipe import Recipe
from san_core.training.run import prepare_run
from san_core.words.text import Vocabulary

PHOTO, ANSWERS = Path("park.jpg"), ["red", "pink", "blue"]
STEPS = (((0.0, 0.0, 0.375, 0.25),), ((0.5, 0.5, 1.0, 1.0),))


def collator(**settings):
    return Collator(Recipe(backbone="scenes", **settings), Vocabulary(["what"]), ANSWERS)


def test_each_answer_gets_its_share_of_the_votes():
    polled = Example(PHOTO, "what", "red", answers=("red",) * 6 + ("pink",) * 3 + ("maroon",))
    table = [
        polled,
        Example(PHOTO, "what", "blue"),
        Example(PHOTO, "what", "blue", source=GENERATED),
        Example(PHOTO, "what", "pink", source=CHAINED),
        None,
    ]
    expected = [[0.6, 0.3, 0], [0, 0, 1], [0, 0, 0.4], [0, 1.5, 0], [0, 0, 0]]
    targets = collator(generated_weight=0.4, chain_weight=1.5).targets(table)
    torch.testing.assert_close(targets, torch.tensor(expected))


def test_smoothing_moves_a_share_to_all_answers_and_leaves_padding_empty():
    targets = collator(label_smoothing=0.3).targets([Example(PHOTO, "what", "red"), None])
    torch.testing.assert_close(targets, torch.tensor([[0.8, 0.1, 0.1], [0, 0, 0]]))


def test_training_forces_layer_1_as_a_user_does_and_then_guides_layer_2_alone():
    encode = collator(firmness=0.6, guidance=1.0)
    batch = encode([[Example(PHOTO, "what", "red", steps=STEPS, forced=f) for f in (False, True)]])
    by_hand = Experiment(force={1: STEPS[0]}).steering(encode.architecture).forced[0]
    torch.testing.assert_close(batch.forced[0][0], torch.stack([torch.zeros(16), by_hand]))
    assert batch.weights.tolist() == [[1, 0], [1, 1]]


def test_a_forced_question_whose_thing_was_left_out_teaches_nothing():
    torch.manual_seed(0)
    asked = Example(PHOTO, "what", "red", steps=STEPS, forced=True)
    batch = collator(region_dropout=0.75)([[asked]] * 20)
    seen = (batch.cells < 2).any(dim=1)  # the thing lies in regions 0 and 1
    assert 0 < seen.sum() < 20
    assert batch.targets.any(dim=1).equal(seen)
    assert batch.weights[1].bool().equal(seen)


def rates(scene_table, recipe):
    run, found = prepare_run(read_data(scene_table), recipe, ProcessGroup(), progress=False), []
    for epoch in range(run.epochs):
        train_epoch(run, epoch, lambda _: found.append(run.optimiser.param_groups[0]["lr"]))
    return torch.tensor(found) / recipe.learning_rate


def test_one_cycle_rises_for_a_tenth_of_the_run_and_then_falls_as_a_cosine(
    scene_table, tiny_recipe
):
    used = rates(scene_table, tiny_recipe.changed({"min_steps": 100}))
    # A twentieth in, half way up; a third, a half and two thirds of the way down; at the end.
    for fraction, expected in ((0.05, 0.5), (0.1, 1), (0.4, 0.75), (0.55, 0.5), (0.7, 0.25)):
        assert used[int(fraction * len(used))] == pytest.approx(expected, abs=0.06)
    assert 0 < used[-1] < 0.001


def test_a_constant_rate_stays(scene_table, tiny_recipe):
    assert rates(scene_table, tiny_recipe.changed({"schedule": "constant"})).unique().tolist() == [
        pytest.approx(1)
    ]
