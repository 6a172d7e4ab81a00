"""A run's last step: small corrections to the trained model, and when it says "unsure"."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from san_core.backbones.features import Features
from san_core.checkpoint import Checkpoint
from san_core.data.example import Example
from san_core.evaluation.outcomes import predict
from san_core.evaluation.selection import unsure_threshold
from san_core.training.recipe import Recipe
from san_core.words.answer_list import ANYTHING, in_category, in_groups

# With tied words, an answer that no training question has is left out of most softmaxes. Naming
# questions still set the level of whole things. Nothing sets that of the rest, such as "chasing".
UNTAUGHT_BIAS = -5.0
FEW = ("colour", "number", "reply")  # groups so small that even a guess is probable


@torch.no_grad()
def correct(model: Checkpoint, recipe: Recipe, taught: int) -> None:
    """Changes its weights. The first `taught` answers are those of some training question."""
    if recipe.tied_words:
        things = set(in_category(ANYTHING))
        unset = [at for at, name in enumerate(model.answers) if at >= taught and name not in things]
        model.network.get_parameter("w_u.bias")[unset] += UNTAUGHT_BIAS
    if recipe.last_layer_gain != 1:
        model.network.layers[-1].get_parameter("w_p.weight").mul_(recipe.last_layer_gain)


def with_thresholds(
    model: Checkpoint, recipe: Recipe, validation: Sequence[Example], features: Features
) -> Checkpoint:
    """The recipe's, or else the one that the validation questions give."""
    below = recipe.unsure_below or unsure_threshold(predict(model, validation, features))
    few = [name for name in in_groups(FEW) if name in model.answer_ids and recipe.unsure_among_few]
    return replace(
        model, unsure_below=below, unsure_below_for=dict.fromkeys(few, recipe.unsure_among_few)
    )
