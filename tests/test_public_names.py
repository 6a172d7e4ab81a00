"""The names that the user docs and the notebook show keep working. All else may change.

They are written out, not read from the docs, so that a name cannot leave both unnoticed.
`/ask` is held by demo/test_api.py, a link's parts by browser/, and checkpoints by format_1/.
"""

import inspect
import re
import sys
from dataclasses import asdict

import numpy as np
import pytest
import torch

import san_core
from demo import launch
from san_core.training.recipe import load_recipe

QUESTION = "What is left of the red circle?"
NAMES = {
    "san_core": "load shipped_models WHOLE_PHOTO InputError BackboneUnavailable Model Result "
    "side_by_side",
    "model": "name layers answers guided ask probe word_effects network",
    "result": "answer top attention unknown_words unsure guided probabilities question words photo "
    "figure steps save to_dict trace regions",
}
JSON_KEYS = "answer top attention unknown_words unsure guided"
MODELS = """photos photos-answers-only photos-one-layer daquar scenes scenes-one-layer
    scenes-parallel scenes-answers-only scenes-three-layers scenes-lstm daquar-vgg
    scenes-dot-product scenes-transformer"""
OPTIONS = {
    "ask": "--model --json --out --style",
    "train": "--out --recipe --set",
    "evaluate": "--json --part --no-baseline --faithfulness --sample",
    "scenes": "--count --seed",
    "download": "",
}
SETTINGS = """split validation max_answers generate caption_tagger generated_weight backbone
    image_size backbone_output backbone_from positions question embedding embedding_scale
    word_vectors common_words attention layers width hidden classifier attention_scale guidance
    move_weight spread short_guidance firmness forcing dropout feature_dropout region_dropout
    word_dropout label_smoothing optimiser schedule learning_rate momentum weight_decay clip
    batch_size questions_per_photo epochs min_steps seed"""


def options_in(help_text):
    return set(re.findall(r"--[\w-]+", re.sub(r"\x1b\[[\d;]*m", "", help_text)))


def test_python_s_names(tiny_model, scene_photo):
    result = tiny_model.ask(image=scene_photo, question=QUESTION)
    owners = {"san_core": san_core, "model": tiny_model, "result": result}
    for owner, names in NAMES.items():
        assert [name for name in names.split() if not hasattr(owners[owner], name)] == []
    assert result.to_dict().keys() >= set(JSON_KEYS.split())


def test_python_s_arguments(tiny_model, scene_photo, tmp_path):
    left = (0, 0, 0.5, 1)
    result = tiny_model.ask(
        scene_photo, QUESTION, cover=[left], block={2: [left]}, force={1: [san_core.WHOLE_PHOTO]}
    )
    assert [len(top) for top in tiny_model.probe(result)] == [5, 5, 5]
    assert [word for word, _loss in tiny_model.word_effects(result)] == result.words
    result.figure(style="spotlight").savefig(tmp_path / "figure.png")
    result.save(path=tmp_path / "saved.svg", style="heat")
    assert {file.name for file in tmp_path.iterdir()} == {"figure.png", "saved.svg"}


def test_the_notebook_s_names_still_give_the_model_s_answer():
    from san_core.scenes import Scene, SceneObject, draw

    scene = Scene((SceneObject("star", "blue", 1, 1), SceneObject("circle", "red", 1, 2)))
    assert ("blue star", 1, 1) in [(o.name, o.row, o.col) for o in scene.objects]
    model = san_core.load("scenes")
    result = model.ask(draw(scene), QUESTION)
    v, u = result.regions.v[0], result.trace.queries[0][0, 0]
    for layer, real in zip(model.network.layers, result.attention, strict=True):
        h = torch.tanh(v @ layer.w_ia.weight.T + layer.w_qa.weight @ u + layer.w_qa.bias)
        p = (h @ layer.w_p.weight[0]).softmax(dim=0)
        np.testing.assert_allclose(p.numpy(), real.ravel(), atol=1e-5)
        u = u + p @ v
    logits = model.network.w_u.weight @ u + model.network.w_u.bias
    assert model.answers[logits.argmax()] == result.answer == "star"


@pytest.mark.parametrize("command", OPTIONS)
def test_the_commands_and_their_options(san, command):
    run = san(command, "--help")
    assert run.status == 0
    assert options_in(run.out) >= set(OPTIONS[command].split())


def test_the_names_that_serve_the_page():
    from demo.site import Site

    assert {"site", "settings"} <= inspect.signature(launch.launch).parameters.keys()
    assert Site().catalogue.default == "photos"


def test_the_page_s_options(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["san-app", "--help"])
    monkeypatch.setattr(launch.signal, "signal", lambda *_: None)
    with pytest.raises(SystemExit):
        launch.main()
    assert options_in(capsys.readouterr().out) >= {"--model", "--data"}


def test_the_models_recipes_and_settings():
    assert set(san_core.shipped_models()) >= set(MODELS.split())
    for recipe in (*MODELS.split(), "paper", "scenes-live"):
        assert asdict(load_recipe(recipe)).keys() >= set(SETTINGS.split())
