"""Whether the maps show what the answer rests on. docs/results.md defines each figure."""

import random
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from san_core.backbones.features import Features
from san_core.checkpoint import Checkpoint
from san_core.data.batching import tokens_of
from san_core.data.example import Box, Example
from san_core.evaluation.rates import mean_rate, rate
from san_core.inference.experiment import Experiment
from san_core.inference.predictor import backbone_of
from san_core.model.network import SAN
from san_core.photos.loading import read_photo

COVERED_SHARE = 0.1
COVERS = ("attended", "random", "moved")
SEED = 0


def cells_to_cover(attention: np.ndarray, count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """One (rows, columns) mask of `count` cells for each of COVERS.

    A patch hides more of an object than scattered cells do, so the second control keeps the shape
    of the attended cells and moves it, wrapping round the edges.
    """
    attended = np.zeros(attention.shape, bool)
    attended.flat[np.argsort(-attention, axis=None, kind="stable")[:count]] = True
    scattered = rng.permutation(attended.ravel()).reshape(attended.shape)
    shift = divmod(int(rng.integers(1, max(2, attended.size))), len(attended))
    return [attended, scattered, np.roll(attended, shift, axis=(0, 1))]


def _boxes(mask: np.ndarray) -> tuple[Box, ...]:
    n = len(mask)
    return tuple((x / n, y / n, (x + 1) / n, (y + 1) / n) for y, x in np.argwhere(mask).tolist())


def _run(network: SAN, features: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
    """One question on each photo: probabilities (photos, answers), maps (photos, layers, m)."""
    trace = network(network.see(features.float()), tokens.expand(len(features), -1, -1))
    return trace.logits[:, 0].softmax(dim=-1), torch.cat([look.p for look in trace.looks], dim=1)


def rank_correlation(one: Tensor, other: Tensor) -> float:
    """Spearman's, where equal values share a rank; 0 with a constant map."""
    ranks = [(p[:, None] - p).sign().sum(dim=1) for p in (one, other)]
    return float(torch.stack(ranks).corrcoef()[0, 1].nan_to_num())


def _covering(
    model: Checkpoint, examples: Sequence[Example], features: Features, progress: bool
) -> dict[str, Any]:
    backbone, grid, rng = backbone_of(model), model.backbone.grid, np.random.default_rng(SEED)
    count, drops, changes = max(1, round(COVERED_SHARE * grid**2)), [], []
    for example in tqdm(examples, "Covering", leave=False, disable=not progress):
        tokens = tokens_of([[example]], model.vocabulary)
        (before,), (maps,) = _run(model.network, features.of([example.photo]), tokens)
        # The sum over layers is each region's weight in what the classifier reads.
        masks = cells_to_cover(maps.sum(dim=0).view(grid, grid).numpy(), count, rng)
        photo, answer = read_photo(example.photo), before.argmax()
        covered = backbone.regions([Experiment(_boxes(mask)).covered(photo) for mask in masks])
        after, _ = _run(model.network, covered, tokens)
        drops.append(before[answer] - after[:, answer])
        changes.append(after.argmax(dim=-1) != answer)
    drop = dict(zip(COVERS, np.array(drops).T, strict=True))
    return {
        "cells": count,
        "of": grid**2,
        "drop": {name: mean_rate(values) for name, values in drop.items()},
        "changed": dict(zip(COVERS, map(rate, np.array(changes).T), strict=True)),
        "beyond": {name: mean_rate(drop["attended"] - drop[name]) for name in COVERS[1:]},
    }


def _randomising(
    model: Checkpoint, examples: Sequence[Example], features: Features
) -> list[dict[str, Any]]:
    scrambled, generator = deepcopy(model.network), torch.Generator().manual_seed(SEED)
    pairs = []
    for example in examples:
        for new, old in zip(
            scrambled.layers.parameters(), model.network.layers.parameters(), strict=True
        ):
            new.normal_(0, float(old.std(correction=0)), generator=generator)
        seen, tokens = features.of([example.photo]), tokens_of([[example]], model.vocabulary)
        pairs.append(torch.cat([_run(n, seen, tokens)[1] for n in (model.network, scrambled)]))
    return [
        {
            "same_peak": rate(bool(a.argmax() == b.argmax()) for a, b in layer),
            # Signed correlations would average to 0 for any model, since W_P is as often negated.
            "correlation": round(float(np.mean([abs(rank_correlation(*p)) for p in layer])), 3),
        }
        for layer in torch.stack(pairs).permute(2, 0, 1, 3)  # (layers, questions, 2, regions)
    ]


@torch.no_grad()
def faithfulness(
    model: Checkpoint,
    examples: Sequence[Example],
    features: Features,
    sample: int,
    progress: bool = True,
) -> dict[str, Any]:
    """On `sample` questions, which are the same for every model."""
    some = random.Random(SEED).sample(examples, min(sample, len(examples)))
    covering = _covering(model, some, features, progress)
    return covering | {"randomised": _randomising(model, some, features)}
