"""Going on from a trained model: its recipe, what it keeps, and the stage before the epochs."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch

from san_core.backbones.features import Features
from san_core.checkpoint import Checkpoint, read_checkpoint
from san_core.errors import InputError
from san_core.model.network import SAN
from san_core.training.linear_probe import fit_answers, queries_and_answers
from san_core.training.objective import Objective
from san_core.training.recipe import Recipe, recipe_settings
from san_core.training.rehearsal import Rehearsal, RehearsingObjective, last_layer
from san_core.training.training_set import TrainingSet

# Small steps and few of them, so that little is forgotten. docs/project.md has the figures.
DEFAULTS = {"weight_decay": 0.0, "epochs": 15, "min_steps": 0}
RATE, TIED_RATE = 2e-4, 5e-5  # a model with tied words forgets sooner
INHERITED = ("split", "spread", "move_weight", "short_guidance", "dropout")
SIZES = ("attention", "layers", "question", "embedding", "width", "hidden", "classifier")
VARIANTS = ("positions", "blind_corners", "firmness")


def _default_rate(model: Checkpoint) -> float:
    return TIED_RATE if model.architecture.word_channels else RATE


def _fixed_by(model: Checkpoint) -> dict[str, Any]:
    spec = model.backbone
    backbone = {"backbone": spec.name, "image_size": spec.size, "backbone_output": spec.output}
    sizes = {name: getattr(model.architecture, name) for name in (*SIZES, *VARIANTS)}
    return backbone | sizes | {"word_vectors": "", "backbone_from": "", "tied_words": False}


def recipe_of_run(source: str | os.PathLike[str] | None, changes: Mapping[str, Any]) -> Recipe:
    """The recipe with these changes. `start_from` brings that model's sizes, and DEFAULTS."""
    settings = recipe_settings(source) | dict(changes)
    if not settings.get("start_from"):
        return Recipe().changed(settings)
    start = Recipe().changed({"start_from": settings["start_from"]}).start_from  # checks its type
    model = read_checkpoint(start)
    fixed = _fixed_by(model)
    for name, value in fixed.items():
        if settings.get(name, value) != value:
            raise InputError(
                f"Fine-tuning {start} needs {name} = {value!r}: leave that setting out."
            )
    inherited = {name: model.recipe[name] for name in INHERITED if name in model.recipe}
    defaults = DEFAULTS | {"learning_rate": _default_rate(model)}
    return Recipe().changed(defaults | inherited | settings | fixed)


def with_past(model: Checkpoint, start: Checkpoint) -> Checkpoint:
    """The start, but for what the run changes. So its thresholds stay, and all it was taught."""
    changed = ("network", "vocabulary", "answers", "recipe", "trained_on")
    gathered = ("guided", "model_labelled", "practised_forcing", "picks_choices", "trained_photos")
    return replace(
        start,
        **{name: getattr(model, name) for name in changed},
        **{name: getattr(model, name) | getattr(start, name) for name in gathered},
    )


def _hold_word_channels(network: SAN) -> None:
    """As in `tied`, training may not turn the space of words, in which layer 1 finds a thing."""
    if not (n := network.architecture.word_channels):
        return
    network.layers[0].requires_grad_(False)
    for name, weight in network.named_parameters():
        if name.startswith(("w_i.", "w_position.", "question.w_c.0.")):
            weight.register_hook(lambda grad: torch.cat([torch.zeros_like(grad[:n]), grad[n:]]))


def begin(
    model: Checkpoint, start: Checkpoint, taught: TrainingSet, features: Features
) -> Objective:
    """Fit the grown model's classifier to the rows, and return the loss for the epochs."""
    recipe, network = taught.recipe, model.network
    rows = [row for row in taught.examples if row.answer in model.answer_ids]
    if not rows:
        raise InputError("None of the data's answers is in the list: turn off answer_list.")
    queries, answers = queries_and_answers(model, rows, features)
    rehearsal = Rehearsal.of(model, queries, answers)
    pace = min(1.0, recipe.learning_rate / _default_rate(start))
    fit_answers(last_layer(network), queries, answers, rehearsal, len(start.answers), pace)
    _hold_word_channels(network)
    return RehearsingObjective(network, features, recipe.spread, rehearsal)
