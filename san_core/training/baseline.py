"""The question-only baseline: what can be answered without the photo."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock

from san_core.checkpoint import SUFFIX, Checkpoint, read_checkpoint
from san_core.data.dataset import DataSet
from san_core.errors import InputError
from san_core.system.resources import cache_folder
from san_core.system.writing import writing_to
from san_core.training.history import history_path
from san_core.training.loop import train
from san_core.training.recipe import Recipe
from san_core.training.resume import run_fingerprint


def _turn_to_write(path: Path) -> AbstractContextManager[object]:
    """Waits for another run that is training the same baseline, which both can then use."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(path.with_suffix(".lock")).acquire()
    except OSError as error:
        raise InputError(
            f"{path.parent} lacks this data's baseline and cannot be written ({error.strerror}): "
            "add --no-baseline, or set SAN_CACHE to a folder that you can write to."
        ) from error


def _cached(path: Path) -> Checkpoint | None:
    try:
        return read_checkpoint(path)
    except InputError:  # absent or damaged
        return None


def question_only(data: DataSet, validation: float, progress: bool = True) -> Checkpoint | None:
    """Trained on the data's training part, once, and then cached. None if there is no such part."""
    if not data.part("train"):
        return None
    recipe = Recipe(
        attention="none", max_answers=1000, validation=validation, epochs=6, batch_size=256
    )
    path = cache_folder() / "baselines" / f"{run_fingerprint(data, recipe)}{SUFFIX}"
    if cached := _cached(path):
        return cached
    with _turn_to_write(path):
        if cached := _cached(path):
            return cached
        if progress:
            print("First the question-only baseline, which is trained once.", file=sys.stderr)
        with writing_to(path):
            for damaged in (path, history_path(path)):
                damaged.unlink(missing_ok=True)
        train(data, recipe, path, progress)
    return read_checkpoint(path)
