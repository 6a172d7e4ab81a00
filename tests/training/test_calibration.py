from dataclasses import replace

import torch

from san_core.checkpoint import read_checkpoint
from san_core.data.readers import read_data
from san_core.training.calibration import correct
from san_core.training.loop import train
from san_core.training.recipe import load_recipe


def test_only_untaught_answers_that_name_no_whole_thing_are_lowered(random_checkpoint):
    model = random_checkpoint()
    names = ("running", "nose", "chasing", "snout", "rabbit")
    model = replace(model, answers=names)
    before = model.network.w_u.bias.clone()
    correct(model, load_recipe("photos"), taught=2)
    change = (model.network.w_u.bias - before)[: len(names)]
    torch.testing.assert_close(change, torch.tensor([0.0, 0, -5, -5, 0]))


def test_a_recipe_s_gain_and_thresholds_reach_the_checkpoint(scene_table, tiny_recipe, tmp_path):
    def trained(name, **settings):
        recipe = tiny_recipe.changed({"epochs": 1} | settings)
        return read_checkpoint(train(read_data(scene_table), recipe, tmp_path / name, False))

    plain = trained("plain")
    chosen = trained("chosen", last_layer_gain=2, unsure_below=0.4, unsure_among_few=0.7)
    for factor, one, other in zip((1, 2), plain.network.layers, chosen.network.layers, strict=True):
        torch.testing.assert_close(other.w_p.weight, factor * one.w_p.weight, atol=1e-4, rtol=1e-3)
    assert plain.unsure_below_for == {}
    cases = [("red", 0.6), ("red", 0.8), ("star", 0.3), ("star", 0.6)]
    assert [chosen.is_unsure("what is it", *case) for case in cases] == [True, False, True, False]
