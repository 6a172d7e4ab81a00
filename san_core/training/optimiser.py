"""A recipe's optimiser, and its learning rate over the run."""

import math

import torch

from san_core.model.network import SAN
from san_core.training.muon import Muon
from san_core.training.recipe import Recipe

WARM_UP = 0.1  # of a one-cycle schedule


def new_optimiser(network: SAN, recipe: Recipe) -> torch.optim.Optimizer:
    weights, decay = network.parameters(), recipe.weight_decay
    if recipe.optimiser == "sgd":
        return torch.optim.SGD(weights, momentum=recipe.momentum, weight_decay=decay)
    betas = (recipe.momentum, 0.99)
    if recipe.optimiser == "muon":
        return Muon(network, betas=betas, weight_decay=decay, fused=True)
    return torch.optim.AdamW(weights, betas=betas, weight_decay=decay, fused=True)


def learning_rate(recipe: Recipe, fraction: float) -> float:
    """When that fraction of the run is done."""
    if recipe.schedule == "constant":
        return recipe.learning_rate
    falling = (1 + math.cos(math.pi * max(0, fraction - WARM_UP) / (1 - WARM_UP))) / 2
    return recipe.learning_rate * min(fraction / WARM_UP, falling)
