"""Tells whether the code still computes what a checkpoint was trained with."""

import json
import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import torch

from san_core.backbones.backbone import Backbone, BackboneSpec
from san_core.backbones.probe import probe_picture, waves
from san_core.errors import InputError
from san_core.model.architecture import Architecture
from san_core.model.controls import build_network
from san_core.model.registry import CONTROLS
from san_core.system.device import in_full_precision
from san_core.system.resources import shipped

ON_PURPOSE = "SAN_ALLOW_EDITS"
PROJECTIONS = 16
DRIFT = 0.005  # of the features' size: more than machines differ by, in half precision
SMALL: dict[str, Any] = {
    "channels": 6,
    "grid": 2,
    "words": 5,
    "answers": 3,
    "embedding": 4,
    "classifier": 6,
    "word_channels": 0,
    "blind_corners": False,  # all four regions are corners
}


def is_built_in(architecture: Architecture) -> bool:
    return architecture.attention in ("stacked", *CONTROLS)


@in_full_precision()
def fingerprint(architecture: Architecture) -> list[float]:
    """The logits of a small network of this kind, with fixed weights, for one fixed question."""
    small = replace(architecture, layers=2, positions=True, **SMALL)
    if is_built_in(architecture):  # a class of the user's may need its own sizes
        small = replace(small, width=24, hidden=24)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        network = build_network(small).eval()
    for at, (_, weight) in enumerate(sorted(network.named_parameters())):
        scale = 0.4 * (24 / max(24, small.width, small.hidden)) ** 0.5  # so that little saturates
        weight.copy_(scale * waves(weight.numel(), at).view_as(weight))
    features = 2 * waves(24, -1).view(1, 4, 6)
    logits = network(network.see(features), torch.tensor([[[2, 4, 3, 1, 0]]])).logits
    return [round(logit, 5) for logit in logits.flatten().tolist()]


@in_full_precision()
def backbone_fingerprint(spec: BackboneSpec) -> list[float]:
    """Some projections of a registered backbone's features of one fixed picture."""
    if not spec.users_own:  # a revision fixes the others
        return []
    features = Backbone(spec)([probe_picture()]).flatten().float()
    count = len(features)
    return [
        float(features @ waves(count + 997 * at, 0)[-count:]) / count**0.5
        for at in range(PROJECTIONS)
    ]


@cache
def _released() -> dict[str, list[float]]:
    return json.loads((shipped("assets") / "formulas.json").read_bytes())


def same_formulas(architecture: Architecture, recorded: list[float] | None) -> bool:
    """A file that records no fingerprint was trained with the released formulas."""
    then = recorded or _released().get(f"{architecture.attention} {architecture.question}")
    now = fingerprint(architecture)
    return not then or all(abs(a - b) < 1e-3 for a, b in zip(then, now, strict=True))


def _same_backbone(spec: BackboneSpec, then: list[float] | None) -> bool:
    if not then:
        return True
    drift = np.linalg.norm(np.subtract(backbone_fingerprint(spec), then))
    return bool(drift <= DRIFT * np.linalg.norm(then))


def require_unedited(
    name: str, architecture: Architecture, backbone: BackboneSpec, described: Mapping[str, Any]
) -> None:
    """`described` is the description in the checkpoint `name`."""
    if not same_formulas(architecture, described.get("formulas")):
        edit = "was trained with other formulas than the code now has"
    elif not _same_backbone(backbone, described.get("backbone_formulas")):
        edit = f"was trained when the backbone {backbone.name} had other code or weights"
    else:
        return
    if os.environ.get(ON_PURPOSE) != "1":
        raise InputError(
            f"it {edit}, so undo the edit, train it again, or set {ON_PURPOSE}=1 to run it "
            "with the edit on purpose."
        )
    warnings.warn(f"{name} {edit}, so it answers otherwise than it learned to.", stacklevel=4)
