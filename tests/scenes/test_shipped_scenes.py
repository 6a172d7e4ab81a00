"""The shipped scene models do what docs/scenes.md says, on scenes that none was trained on."""

import json
import random
from collections import defaultdict
from dataclasses import asdict
from statistics import fmean

import numpy as np
import pytest
import torch

import san_core
from benchmarks.scenes_sample import examples_of, outcomes_of
from san_core.checkpoint import read_checkpoint
from san_core.scenes import Scene, SceneObject, draw, questions, random_scene
from san_core.system.resources import shipped
from san_core.training.recipe import load_recipe

CONTROLS = ("scenes-one-layer", "scenes-parallel", "scenes-answers-only")
MODELS = ("scenes", "scenes-three-layers", "scenes-lstm", *CONTROLS)
STEPS = {"left of": (0, -1), "right of": (0, 1), "above": (-1, 0), "below": (1, 0)}


def peaks(result):
    return [np.unravel_index(layer.argmax(), layer.shape) for layer in result.attention]


def places(objects):
    return [(o.row, o.col) for o in objects]


@pytest.fixture(scope="module")
def scenes():
    return [(s, draw(s)) for s in (random_scene(f"unseen {index}") for index in range(60))]


def answered(name, scenes, hops):
    model, rng = san_core.load(name), random.Random(0)
    asked = [(picture, q) for s, picture in scenes for q in questions(s, rng) if q.hops == hops]
    return [(q, model.ask(picture, q.text)) for picture, q in asked]


@pytest.mark.parametrize(
    ("name", "hops", "floor"),
    [
        *((name, 1, 0.99) for name in MODELS),
        ("scenes", 2, 0.98),
        ("scenes-lstm", 2, 0.95),
        ("scenes-answers-only", 2, 0.95),
        ("scenes-three-layers", 2, 0.98),
        ("scenes-three-layers", 3, 0.95),
    ],
)
def test_enough_layers_answer_every_type_and_look_at_each_step(scenes, name, hops, floor):
    found, right = answered(name, scenes, hops), defaultdict(list)
    for question, result in found:
        right[question.type].append(result.answer == question.answer)
    assert min(map(fmean, right.values())) >= floor
    if name not in CONTROLS or hops > 1:
        assert fmean(peaks(r)[:hops] == places(q.objects) for q, r in found) >= floor


@pytest.fixture(scope="module")
def many_questions(tmp_path_factory):
    """Guesses about one scene go right or wrong together, so sixty scenes are too few."""
    unseen = (random_scene(f"unseen {index}") for index in range(600))
    return examples_of(unseen, tmp_path_factory.mktemp("unseen"), "test")


@pytest.mark.parametrize(
    ("name", "hops"), [("scenes-one-layer", 2), ("scenes-parallel", 2), ("scenes", 3)]
)
def test_too_few_looks_in_a_row_fall_short(many_questions, name, hops):
    """Such a model can only guess among the objects that are there: about one in three."""
    asked = [example for example in many_questions if example.hops == hops]
    right = fmean(outcome.right for outcome in outcomes_of(read_checkpoint(name), asked))
    assert 0.25 < right < 0.42


def test_forcing_layer_1_gives_the_answer_for_the_forced_object(scenes):
    model, rng, followed = san_core.load("scenes"), random.Random(0), []
    for scene, picture in scenes:
        at = dict(zip(places(scene.objects), scene.objects, strict=True))
        for words, (down, across) in STEPS.items():
            pairs = [(o, at[p]) for (r, c), o in at.items() if (p := (r + down, c + across)) in at]
            if len(pairs) > 1:
                (named, _), (forced, reached) = rng.sample(pairs, 2)
                asks = rng.choice(["colour", "shape"])
                question = f"What {asks} is {words} the {named.name}?"
                result = model.ask(picture, question, force={1: [forced.box]})
                looked = peaks(result) == places([forced, reached])
                followed.append(looked and result.answer == getattr(reached, asks))
    assert len(followed) > 100
    assert fmean(followed) >= 0.95


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("whats left of the red circle", "star"),
        ("What color is to the right of the STAR", "red"),
        ("which object sits directly under the red thing", "circle"),
        ("what shape has the same colour as the blue star?", "moon"),
        ("what colour is the shape below the heart", "blue"),
    ],
)
def test_an_edited_scene_and_questions_as_people_type_them(question, answer):
    scene = Scene(
        (
            SceneObject("star", "blue", 0, 0),
            SceneObject("circle", "red", 0, 1),
            SceneObject("circle", "green", 1, 1),
            SceneObject("heart", "pink", 2, 3),
            SceneObject("moon", "blue", 3, 3),
        )
    )
    assert san_core.load("scenes").ask(draw(scene), question).answer == answer


@pytest.mark.parametrize("name", CONTROLS)
def test_a_control_has_the_same_backbone_and_width_and_no_less_training(name):
    control, guided = read_checkpoint(name), read_checkpoint("scenes")
    torch.testing.assert_close(control.backbone_weights, guided.backbone_weights, rtol=0, atol=0)
    for setting in ("width", "hidden", "embedding", "batch_size"):
        assert control.recipe[setting] == guided.recipe[setting]
    assert control.recipe["epochs"] >= guided.recipe["epochs"]
    assert control.guided == (name != "scenes-answers-only")


@pytest.mark.parametrize("name", MODELS)
def test_a_model_ships_with_its_own_recipe_and_results(name):
    model = read_checkpoint(name)
    assert asdict(load_recipe().changed(model.recipe)) == asdict(load_recipe(name))
    report = json.loads((shipped("checkpoints") / f"{name}.json").read_text())
    assert (report["model"], report["guided"]) == (name, model.guided)
    assert all(row["question_only"]["percent"] < 18 for row in report["by_hops"].values())
