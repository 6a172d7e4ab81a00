"""What a run is taught, and in which order. It holds nothing of validation or test photos."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from san_core.data.batching import PhotoQuestions, bucket_batches, by_photo, split_questions
from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Example
from san_core.data.mentions import with_found
from san_core.errors import InputError
from san_core.supervision.augmentation import altered_question, collages, copy_of
from san_core.supervision.maker import BACKBONE, Mix, QuestionMaker
from san_core.training.recipe import Recipe
from san_core.words.text import split_characters, tokenize

SMALLEST_BATCH = 16
FEWEST_BATCHES = 8  # of an epoch, where the data is small
SURVEYED_PHOTOS = 20_000

Batch = list[tuple[Path, PhotoQuestions]]


class Survey(NamedTuple):
    """Of about one epoch."""

    words: Counter[str]
    answers: Counter[str]  # but for the backbone's
    boxed: bool  # whether any question has boxes


def _notes(data: DataSet, recipe: Recipe) -> dict[Path, PhotoNotes]:
    """Of the training photos, as far as the recipe uses them."""
    uses_found = recipe.everyday_questions or recipe.backbone_questions
    return {
        photo: note if uses_found else replace(note, found={}, doubtful=frozenset())
        for photo, note in data.notes_of("train").items()
        if recipe.generate
    }


def _with_found(example: Example, notes: Mapping[Path, PhotoNotes]) -> Example:
    found = notes[example.photo].found if example.photo in notes else {}
    steps = with_found(example.steps, example.question, example.answer, found)
    return example if steps == example.steps else replace(example, steps=steps, model_labelled=True)


def _copy_name(photo: Path, number: int) -> Path:
    return photo.with_name(f"{photo.name}, copy {number}")


class TrainingSet:
    def __init__(self, data: DataSet, recipe: Recipe) -> None:
        self.recipe, notes = recipe, _notes(data, recipe)
        self.examples = [_with_found(example, notes) for example in data.part("train")]
        if not self.examples:
            raise InputError(f"{data.name} has no training rows: mark some with the split train.")
        self.maker = QuestionMaker(notes, self.examples, recipe.caption_tagger)
        self.questions: dict[Path, PhotoQuestions] = {photo: [] for photo in self.maker.photos}
        self.questions |= by_photo(self.examples)
        self.found_things = any(note.found for note in notes.values())
        self.model_labelled = any(example.model_labelled for example in self.examples)
        linked = bool(self.maker.photos) and recipe.chain_questions + recipe.everyday_questions > 0
        forces = recipe.forcing or (recipe.chain_forcing and linked)
        self.practises_forcing = recipe.can_force and bool(forces)

        # Altered photos have names like files, which `AlteredFeatures` understands.
        tiled = islice(collages(self.maker.notes), recipe.collages if recipe.chain_questions else 0)
        self.altered = {Path(f"collage {number}"): tiles for number, tiles in enumerate(tiled)}
        self.collages = list(self.altered)
        self.altered |= {
            _copy_name(photo, number): copy_of(photo, number)
            for photo in self.questions
            for number in range(1, recipe.copies + 1)
        }

    @property
    def photos(self) -> list[Path]:
        """The real ones."""
        return list(self.questions)

    def epochs(self) -> int:
        """The recipe's, or more where the data is too small to give `min_steps` otherwise."""
        return max(self.recipe.epochs, math.ceil(self.recipe.min_steps / len(self.plan(0))))

    def plan(self, epoch: int) -> list[Batch]:
        """The real questions of each batch. The same seed and epoch give the same plan."""
        recipe, rng = self.recipe, random.Random(f"{self.recipe.seed}/{epoch}")
        most, versions = recipe.questions_per_photo, recipe.copies + 1
        groups = [
            (photo, group)
            for photo, asked in self.questions.items()
            for group in split_questions(self._shuffled(photo, asked, rng), most) or [[]]
        ]
        groups += [(collage, []) for collage in self.collages[epoch % versions :: versions]]
        full = most + recipe.chain_questions + recipe.everyday_questions
        full += recipe.wording_questions + recipe.backbone_questions
        lengths = [
            full if photo in self.maker or not group else len(group) for photo, group in groups
        ]
        size = min(recipe.batch_size, max(SMALLEST_BATCH, sum(lengths) // FEWEST_BATCHES))
        return [[groups[at] for at in batch] for batch in bucket_batches(lengths, size, rng)]

    def _shuffled(self, photo: Path, asked: PhotoQuestions, rng: random.Random) -> PhotoQuestions:
        """Some sit out: a long run would learn the few real questions by heart."""
        shuffled, dropout = rng.sample(asked, len(asked)), self.recipe.question_dropout
        if dropout and photo in self.maker:
            return [example for example in shuffled if rng.random() >= dropout]
        return shuffled

    def filled(self, batch: Batch, epoch: int, step: int) -> list[PhotoQuestions]:
        """The batch, with generated questions in the room that each photo has left."""
        rng, groups = random.Random(f"{self.recipe.seed}/{epoch}/{step}"), []
        for photo, real in batch:
            copies = self.recipe.copies * (photo in self.questions)
            group = self._of_copy(photo, real, rng.randint(0, copies), rng) if copies else []
            groups.append(group or self._with_generated(photo, real, rng))
        return [group for group in groups if group]

    def _of_copy(
        self, photo: Path, real: PhotoQuestions, number: int, rng: random.Random
    ) -> PhotoQuestions:
        if not number:
            return []
        [tile] = self.altered[copy := _copy_name(photo, number)]
        kept = filter(None, (altered_question(example, copy, tile) for example in real))
        return self._with_generated(copy, list(kept), rng)

    def _with_generated(
        self, photo: Path, real: PhotoQuestions, rng: random.Random
    ) -> PhotoQuestions:
        recipe, altered = self.recipe, self.altered.get(photo, ())
        general, chain = recipe.questions_per_photo - len(real), recipe.chain_questions
        if len(altered) > 1:  # a collage is of no room or sport, but rich in neighbours
            general, chain = 0, general + chain
        forcing = recipe.chain_forcing * recipe.can_force
        others = (recipe.wording_questions, min(general, recipe.teacher_questions))
        mix = Mix(
            general, chain, recipe.everyday_questions, forcing, *others, recipe.backbone_questions
        )
        return real + self.maker.make(photo, mix, rng, altered)

    def survey(self) -> Survey:
        words: Counter[str] = Counter()
        answers: Counter[str] = Counter()
        boxed = False
        for example in self._sample():
            words.update(split_characters(tokenize(example.question)))
            if example.answer and example.source != BACKBONE:
                answers[example.answer] += 1
            boxed = boxed or any(example.steps)
        return Survey(words, answers, boxed)

    def _sample(self) -> Iterator[Example]:
        yield from self.examples
        rng = random.Random(0)
        for photo in (*self.photos[:SURVEYED_PHOTOS], *self.collages[: SURVEYED_PHOTOS // 10]):
            yield from self._with_generated(photo, [], rng)
