"""One model's answers to every question of a source, computed a little at a time."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from demo.error_analysis.diagnosis import Diagnosis, diagnose
from demo.error_analysis.notes import notes_on
from demo.photos.album import Album
from san_core.data.batching import by_photo
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.errors import InputError
from san_core.evaluation.outcomes import Outcome, features_for, predict
from san_core.evaluation.seen import seen_by
from san_core.inference.predictor import Model
from san_core.photos.identity import photo_ids
from san_core.words.answer_list import NOT_THERE
from san_core.words.text import normalise_answer, typed_answer

STEP_SECONDS = 1.5
PHOTOS_AT_ONCE = 16

Item = TypeVar("Item")


class LazyEvaluation(Generic[Item]):
    """Visitors' requests drive it, so a large data set costs nothing once nobody is looking."""

    def __init__(
        self, photos: Sequence[Item], answer: Callable[[Sequence[Item]], list[Diagnosis]]
    ) -> None:
        self.cases: list[Diagnosis] = []
        self.errors: list[str] = []  # why each photo that was left out could not be used
        self.trained_on: set[Path] = set()  # the photos so far that the model trained on
        self.total, self.done, self._answer = len(photos), 0, answer
        starts = range(0, len(photos), PHOTOS_AT_ONCE)
        self._batches = deque(photos[at : at + PHOTOS_AT_ONCE] for at in starts)
        self._working = Lock()

    def advance(self) -> None:
        """Work for about STEP_SECONDS. If another visitor's request is at work, do not wait."""
        if not self._working.acquire(blocking=False):
            return
        try:
            deadline = time.monotonic() + STEP_SECONDS
            while self._batches and time.monotonic() < deadline:
                self._step()
        finally:
            self._working.release()

    def _step(self) -> None:
        batch = self._batches[0]
        try:
            self.cases += self._answer(batch)
        except InputError as error:
            if len(batch) > 1:  # one by one, so that a damaged photo takes no others with it
                self._batches.popleft()
                self._batches.extendleft([photo] for photo in reversed(batch))
                return
            self.errors.append(error.message)
        self._batches.popleft()
        self.done += len(batch)


def evaluate_examples(model: Model, album: Album, refs: Sequence[str]) -> LazyEvaluation[str]:
    """The questions that Ask suggests for these photos, answered just as Ask answers them."""

    def ask(ref: str) -> list[Diagnosis]:
        photo, cases = album.photo(ref), []
        for truth in photo.questions:
            result = model.ask(photo.source, truth.question)
            denied = truth.absent and result.answer == NOT_THERE
            label = NOT_THERE if denied else typed_answer(normalise_answer(truth.answer or ""))
            example = Example(Path(), truth.question, label, type=truth.type, steps=truth.steps)
            peaks = tuple(int(layer.argmax()) for layer in result.attention)
            outcome = Outcome(example, *result.top[0], model.architecture.grid, peaks, ())
            cases.append(diagnose(ref, outcome, model, notes_on(ref, truth.question)))
        return cases

    return LazyEvaluation(refs, lambda some: [case for ref in some for case in ask(ref)])


def evaluate_data(
    model: Model, album: Album, data: DataSet, part: str, keep_seen: bool
) -> LazyEvaluation[list[Example]]:
    """A data set's questions, answered as `san evaluate` answers them, from the same cache."""
    trained = seen_by(model.checkpoint, data)

    def answer(photos: Sequence[list[Example]]) -> list[Diagnosis]:
        ids = photo_ids(questions[0].photo for questions in photos) if trained else {}
        seen = {photo for photo in ids if ids[photo] in trained}
        evaluation.trained_on |= seen
        kept = [questions for questions in photos if keep_seen or questions[0].photo not in seen]
        return _predict(model, album, kept) if kept else []

    evaluation = LazyEvaluation(list(by_photo(data.part(part)).values()), answer)
    return evaluation


def _predict(model: Model, album: Album, photos: Sequence[list[Example]]) -> list[Diagnosis]:
    examples = [example for questions in photos for example in questions]
    features = features_for(model.checkpoint, examples, progress=False)
    outcomes = predict(model.checkpoint, examples, features)
    return [diagnose(album.ref_of(outcome.example), outcome, model) for outcome in outcomes]
