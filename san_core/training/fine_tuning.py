"""Going on from a trained model: its recipe, and its network grown by new words and answers."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch

from san_core.checkpoint import Checkpoint, read_checkpoint
from san_core.data.text import UNKNOWN_ID, Vocabulary
from san_core.errors import InputError
from san_core.model.controls import build_network
from san_core.model.network import SAN
from san_core.training.recipe import Recipe, recipe_settings

# Small steps and few of them, so that little is forgotten. docs/project.md has the figures.
DEFAULTS = {"learning_rate": 6e-4, "weight_decay": 0.0, "epochs": 15, "min_steps": 0}
INHERITED = ("split", "spread", "move_weight", "short_guidance", "dropout")
SIZES = ("attention", "layers", "question", "embedding", "width", "hidden", "classifier")


def _fixed_by(model: Checkpoint) -> dict[str, Any]:
    spec = model.backbone
    backbone = {"backbone": spec.name, "image_size": spec.size, "backbone_output": spec.output}
    sizes = {name: getattr(model.architecture, name) for name in (*SIZES, "positions", "firmness")}
    return backbone | sizes | {"word_vectors": "", "backbone_from": ""}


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
    return Recipe().changed(DEFAULTS | inherited | settings | fixed)


@torch.no_grad()
def grown(
    model: Checkpoint, recipe: Recipe, seen: Vocabulary, answers: Sequence[str]
) -> tuple[SAN, Vocabulary, list[str]]:
    """A new word starts as the unknown word, which it was, and a new answer as the mean answer."""
    characters = model.vocabulary.characters or seen.characters
    vocabulary = Vocabulary([*model.vocabulary.words, *seen.words], characters)
    answers = list(dict.fromkeys([*model.answers, *answers]))
    torch.manual_seed(recipe.seed)
    network = build_network(recipe.architecture(len(vocabulary), len(answers)))
    old = model.network.state_dict()
    for name, weight in network.state_dict().items():
        if weight.shape == old[name].shape:
            weight.copy_(old[name])
            continue
        kept = len(old[name])
        weight[:kept] = old[name]
        weight[kept:] = old[name][UNKNOWN_ID] if name == "w_e.weight" else old[name].mean(dim=0)
    return network, vocabulary, answers


def with_past(model: Checkpoint, start: Checkpoint) -> Checkpoint:
    """What the first model was taught, it still was."""
    marks = ("guided", "model_labelled", "practised_forcing")
    kept = {name: getattr(model, name) or getattr(start, name) for name in marks}
    return replace(model, trained_photos=model.trained_photos | start.trained_photos, **kept)
