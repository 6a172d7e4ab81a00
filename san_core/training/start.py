"""A run's starting point: the backbone, the photos' features and an untrained network."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from san_core.backbones.features import Features
from san_core.checkpoint import read_checkpoint
from san_core.errors import InputError
from san_core.model.controls import build_network
from san_core.model.network import SAN
from san_core.training.recipe import Recipe
from san_core.training.scene_pretraining import pretrain

PHOTOS_FOR_STATISTICS = 256
LEAST_SPREAD = 0.1  # of the mean spread; a channel that is nearly constant is not blown up


def stored_backbone(recipe: Recipe) -> dict[str, Tensor]:
    """The weights that the checkpoint will hold, if any, rounded as it will round them."""
    if not recipe.backbone_spec().stored:
        return {}
    if not recipe.backbone_from:
        return {name: weight.half().float() for name, weight in pretrain(recipe.seed).items()}
    if weights := read_checkpoint(recipe.backbone_from, to_run=False).backbone_weights:
        return dict(weights)
    raise InputError(f"{recipe.backbone_from} holds no backbone: name a model of scenes.")


@torch.no_grad()
def new_network(
    recipe: Recipe, words: int, answers: int, features: Features, photos: Sequence[Path]
) -> SAN:
    """`photos` are the training photos, which set the mean and spread of each feature."""
    torch.manual_seed(recipe.seed)
    network = build_network(recipe.architecture(words, answers))
    network.w_e.weight *= recipe.embedding_scale
    for module in network.layers.modules():
        if isinstance(module, nn.Linear):
            module.weight *= recipe.attention_scale
    if network.architecture.looks:
        some = photos[:: -(-len(photos) // PHOTOS_FOR_STATISTICS)]
        spread, mean = torch.std_mean(features.of(some).flatten(0, 1), dim=0, correction=0)
        spread = spread.clamp(min=max(1e-3, LEAST_SPREAD * float(spread.mean())))
        network.feature_mean.copy_(mean.half())
        network.feature_scale.copy_((1 / spread).half())
    return network
