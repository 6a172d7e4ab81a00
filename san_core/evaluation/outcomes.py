"""A model's answer to each question of a data set, and where it looked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from tqdm.auto import tqdm

from san_core.backbones.features import Features, extract_features
from san_core.checkpoint import Checkpoint
from san_core.data.batching import PhotoQuestions, by_photo, slots, split_questions, tokens_of
from san_core.data.boxes import cell_centre, points_at
from san_core.data.example import Example
from san_core.data.steps import boxes_by_layer
from san_core.inference.experiment import Experiment
from san_core.inference.predictor import backbone_of
from san_core.model.architecture import Architecture
from san_core.model.steering import UNSTEERED, Steering
from san_core.words.text import tokenize, typed_answer

PHOTOS_PER_BATCH, QUESTIONS_PER_PHOTO = 16, 32


@dataclass(frozen=True, slots=True)
class Outcome:
    example: Example
    answer: str
    confidence: float
    grid: int
    peaks: tuple[int, ...]  # each layer's strongest region
    widths: tuple[float, ...]  # how many regions each map spreads over: e to its entropy
    maps: np.ndarray | None = None  # (layers, regions), where they were asked for
    unsure: bool = False

    @property
    def right(self) -> bool:
        return self.example.answer in (self.answer, typed_answer(self.answer))

    def hit(self, at: int) -> bool | None:
        """Whether the first (0) or last (-1) layer points at its boxes. None if it has none."""
        layers = max(2, len(self.peaks))  # a lone layer is scored as the first and as the last
        boxes = boxes_by_layer(self.example.steps, layers)[at]
        if not (self.peaks and boxes):
            return None
        return points_at(cell_centre(self.peaks[at], self.grid), boxes, self.grid)

    @property
    def error_kind(self) -> str:
        """The two of the paper's four kinds that boxes can tell; empty if right or unknown."""
        if self.right or (hit := self.hit(-1)) is None:
            return ""
        return "right region" if hit else "wrong region"


def features_for(
    model: Checkpoint, examples: Sequence[Example], progress: bool = True, more: Iterable[Path] = ()
) -> Features:
    """Of the examples' photos, and of any `more`."""
    photos = [*(example.photo for example in examples), *more]
    if not model.network.architecture.looks:
        return Features.blank(photos, model.backbone.channels)
    return extract_features(backbone_of(model), photos, progress)


def _forcing(
    batch: Sequence[PhotoQuestions], architecture: Architecture, rest: Steering
) -> Steering:
    """With layer 1 forced, as a user would force it, in the examples that ask for that."""
    table = slots(batch)
    if not any(slot and slot.forced for slot in table):
        return rest
    maps = torch.zeros(len(table), architecture.grid**2)
    for row, slot in zip(maps, table, strict=True):
        if slot and slot.forced:
            row += Experiment(force={1: slot.steps[0]}).steering(architecture).forced[0]
    return replace(rest, forced={**rest.forced, 0: maps.unflatten(0, (len(batch), -1))})


@torch.no_grad()
def predict(
    model: Checkpoint,
    examples: Sequence[Example],
    features: Features,
    steering: Steering = UNSTEERED,
    progress: bool = False,
    keep_maps: bool = False,
) -> list[Outcome]:
    """One outcome for each example, in the same order."""
    network, found = model.network.eval(), {}
    device = network.feature_mean.device
    photos = by_photo(examples).values()
    groups = sorted((g for p in photos for g in split_questions(p, QUESTIONS_PER_PHOTO)), key=len)
    starts = range(0, len(groups), PHOTOS_PER_BATCH)
    for start in tqdm(starts, "Answering", leave=False, disable=not progress):
        batch = groups[start : start + PHOTOS_PER_BATCH]
        regions = network.see(features.of([group[0].photo for group in batch], device=device))
        steered = _forcing(batch, model.architecture, steering).to(device)
        trace = network(regions, tokens_of(batch, model.vocabulary).to(device), steered)
        asked = [tokenize(slot.question) if slot else [] for slot in slots(batch)]
        best = model.probabilities(trace.logits.flatten(0, 1), asked).max(dim=-1)
        answers = [model.answers[at] for at in best.indices.tolist()]
        confidences = best.values.tolist()
        maps = [look.p.flatten(0, 1).cpu() for look in trace.looks]
        peaks = [p.argmax(dim=-1).tolist() for p in maps]
        widths = [torch.special.entr(p).sum(dim=-1).exp().tolist() for p in maps]
        for at, example in enumerate(slots(batch)):
            if example:
                found[id(example)] = Outcome(
                    example,
                    answers[at],
                    confidences[at],
                    network.architecture.grid,
                    tuple(layer[at] for layer in peaks),
                    tuple(layer[at] for layer in widths),
                    np.array([layer[at].numpy() for layer in maps]) if keep_maps else None,
                    model.is_unsure(example.question, answers[at], confidences[at]),
                )
    return [found[id(example)] for example in examples]
