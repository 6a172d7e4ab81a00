"""The question-only baseline: what can be answered without the photo."""

import sys
from contextlib import ExitStack

from filelock import FileLock

from san_core.checkpoint import SUFFIX, Checkpoint, read_checkpoint
from san_core.data.dataset import DataSet
from san_core.resources import cache_folder
from san_core.training.loop import train
from san_core.training.recipe import Recipe
from san_core.training.resume import run_fingerprint
from san_core.writing import writing_to


def question_only(data: DataSet, validation: float, progress: bool = True) -> Checkpoint | None:
    """Trained on the data's training part, once, and then cached. None if there is no such part."""
    if not data.part("train"):
        return None
    recipe = Recipe(attention="none", validation=validation, epochs=6, batch_size=256)
    path = cache_folder() / "baselines" / f"{run_fingerprint(data, recipe)}{SUFFIX}"
    if not path.is_file():
        if progress:
            print("First the question-only baseline, which is trained once.", file=sys.stderr)
        with ExitStack() as turn:
            with writing_to(path):  # another run may need the same one: wait, and share it
                path.parent.mkdir(parents=True, exist_ok=True)
                turn.enter_context(FileLock(path.with_suffix(".lock")))
            if not path.is_file():
                train(data, recipe, path, progress)
    return read_checkpoint(path)
