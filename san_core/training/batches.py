"""From a batch's questions to tensors. It needs no network, so other processes can do it."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from san_core.data.batching import PhotoQuestions, slots, tokens_of
from san_core.data.boxes import coverage
from san_core.data.example import Example
from san_core.data.steps import boxes_by_layer
from san_core.photos.prefetching import loader_workers
from san_core.supervision.guidance import Guide, guide
from san_core.supervision.maker import BACKBONE, CHAINED, GENERATED
from san_core.supervision.scene_forcing import renamed, taught_maps
from san_core.training.lexicon import answer_id
from san_core.training.recipe import Recipe
from san_core.words.answer_list import in_category
from san_core.words.choices import choices
from san_core.words.text import UNKNOWN_ID, Vocabulary, tokenize

T = TypeVar("T")


def prefetched(prepare: Callable[[int], T], steps: int, device: torch.device) -> Iterable[T]:
    """Each step's batch. A GPU would wait for them, so the spare cores prepare them ahead."""
    workers = loader_workers()
    if device.type != "cuda" or sys.platform != "linux" or not workers:  # they must be forked
        return map(prepare, range(steps))
    return DataLoader(
        range(steps),  # type: ignore[arg-type]
        batch_size=None,
        collate_fn=prepare,  # type: ignore[arg-type]
        num_workers=workers,
        multiprocessing_context="fork",
    )


class CollatedBatch(NamedTuple):
    """One batch. A slot is one place in its table of (photos, questions)."""

    photos: list[Path]
    cells: Tensor | None  # the regions that are kept, if not all: (photos, some)
    tokens: Tensor  # (photos, questions, words)
    targets: Tensor  # (slots, answers)
    forced: dict[int, Tensor]  # as for Steering
    guides: list[Guide]  # one for each layer; none if the run is not guided
    weights: Tensor  # of the guidance: (layers, slots)
    wide: Tensor  # whether a slot is a choice, or may have any answer at all: (slots,)
    barred: Tensor  # the answers that such a slot does not offer: (wide slots, answers)
    even: Tensor  # the answers among which the photo alone should decide: (wide slots, answers)


class Collator:
    def __init__(self, recipe: Recipe, vocabulary: Vocabulary, answers: Sequence[str]) -> None:
        self.recipe, self.vocabulary = recipe, vocabulary
        self.architecture = recipe.architecture(len(vocabulary), len(answers))
        self.answer_ids = {answer: number for number, answer in enumerate(answers)}
        self._answer_id = cache(partial(answer_id, self.answer_ids, by_list=recipe.answer_list))
        self._in_category = cache(lambda category: self._marks(in_category(category)))

    def __call__(self, groups: Sequence[PhotoQuestions]) -> CollatedBatch:
        recipe, table = self.recipe, slots(groups)
        cells = self._kept_regions(len(groups))
        tokens = tokens_of(groups, self.vocabulary)
        tokens[(torch.rand(tokens.shape) < recipe.word_dropout) & (tokens != 0)] = UNKNOWN_ID
        seen = None if cells is None else cells.numpy().repeat(tokens.shape[1], 0)
        guides, targets = self._guides(table, seen), self.targets(table)
        weights = torch.tensor([self._guidance_weight(s) for s in table]).repeat(len(guides), 1)
        forced = {}
        if recipe.forcing and len(guides) > 1 and torch.rand(()) < recipe.forcing:
            tokens = renamed(tokens, self.vocabulary)
            forced[0], weights[0] = taught_maps(guides[0], tokens.shape[:2]), 0
        elif places := [at for at, slot in enumerate(table) if slot and slot.forced]:
            maps = self._forced_maps(table, places, seen)
            forced[0], weights[0, places] = maps.unflatten(0, tokens.shape[:2]), 0
            lost = [at for at, kept in zip(places, maps[places].any(1), strict=True) if not kept]
            targets[lost], weights[:, lost] = 0, 0  # all of the thing's regions were left out
        photos = [group[0].photo for group in groups]
        return CollatedBatch(
            photos, cells, tokens, targets, forced, guides, weights, *self._wide(table)
        )

    def _wide(self, table: Sequence[Example | None]) -> tuple[Tensor, Tensor, Tensor]:
        wide, barred, even = torch.zeros(len(table), dtype=torch.bool), [], []
        nothing = self._marks(())
        for at, slot in enumerate(table):
            if slot and slot.source == BACKBONE:
                barred.append(nothing)
                even.append(self._in_category(slot.type))
            elif slot and (offered := self._offered(slot.question)):
                barred.append(~self._marks(offered))
                even.append(nothing)
            else:
                continue
            wide[at] = True
        return wide, torch.stack([nothing, *barred])[1:], torch.stack([nothing, *even])[1:]

    def _offered(self, question: str) -> list[str]:
        picks = self.recipe.picks_choices and " or " in question
        return choices(tokenize(question), self.answer_ids) if picks else []

    def _marks(self, answers: Iterable[str]) -> Tensor:
        marks = torch.zeros(len(self.answer_ids), dtype=torch.bool)
        marks[[self.answer_ids[answer] for answer in answers if answer in self.answer_ids]] = True
        return marks

    def _forced_maps(
        self, table: Sequence[Example | None], places: list[int], seen: np.ndarray | None
    ) -> Tensor:
        """As a user's experiment makes them: even over the box. Other slots get zeros."""
        boxes = [slot.steps[0][0] for slot in table if slot and slot.forced]
        shares = coverage(boxes, self.architecture.grid)
        shares = shares if seen is None else np.take_along_axis(shares, seen[places], 1)
        totals = shares.sum(axis=1, keepdims=True)  # 0 where all of a box's regions were left out
        even = torch.from_numpy(shares / np.where(totals, totals, 1))
        maps = torch.zeros(len(table), shares.shape[1])
        maps[places] = self.architecture.smoothed(even, 0) * even.any(dim=1, keepdim=True)
        return maps

    def _guidance_weight(self, slot: Example | None) -> float:
        """Most questions stay on one object, which tempts a layer to repeat the one before."""
        moves = slot and slot.two_objects and slot.answer != "no"  # a no moves to the corners
        return self.recipe.guidance * (self.recipe.move_weight if moves else 1.0)

    def _guides(self, table: Sequence[Example | None], seen: np.ndarray | None) -> list[Guide]:
        recipe, architecture = self.recipe, self.architecture
        if not (recipe.guidance and architecture.learned_layers):
            return []
        steps = (slot.steps if slot else () for slot in table)
        wanted = [boxes_by_layer(s, architecture.looks, recipe.short_guidance) for s in steps]
        guides = [
            guide(wanted, layer, architecture.grid, seen) for layer in range(architecture.looks)
        ]
        return [
            g._replace(target=architecture.smoothed(g.target, at)) for at, g in enumerate(guides)
        ]

    def _kept_regions(self, photos: int) -> Tensor | None:
        """Leaving regions out fights overfitting, and saves their share of the time."""
        if not (self.recipe.region_dropout and self.architecture.looks):
            return None
        regions = self.architecture.grid**2
        kept = max(1, round(regions * (1 - self.recipe.region_dropout)))
        return torch.rand(photos, regions).topk(kept, sorted=False).indices

    def targets(self, table: Sequence[Example | None]) -> Tensor:
        """Each answer's share of the votes. A row of zeros, as for padding, adds no loss."""
        targets = np.zeros((len(table), len(self.answer_ids)), np.float32)
        weights = {GENERATED: self.recipe.generated_weight, CHAINED: self.recipe.chain_weight}
        for row, slot in zip(targets, table, strict=True):
            votes = (slot.answers or (slot.answer,)) if slot else ()
            weight = weights.get(slot.source, 1) if slot else 0
            for answer in votes:
                if (at := self._answer_id(answer)) is not None:
                    row[at] += weight / len(votes)
        if smoothing := self.recipe.label_smoothing:
            targets = (1 - smoothing) * targets + smoothing * targets.mean(axis=1, keepdims=True)
        return torch.from_numpy(targets)
