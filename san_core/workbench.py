"""The commands `san train`, `evaluate`, `predict` and `compare`, as functions."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from san_core.checkpoint import Checkpoint, find_checkpoint, read_checkpoint
from san_core.data.dataset import DataSet
from san_core.data.readers import cut_of, read_cut, read_data, table_of
from san_core.errors import InputError, if_out_of_memory
from san_core.evaluation import comparison, predictions, scoring
from san_core.evaluation.report import Report
from san_core.predictor import Model
from san_core.training import history, loop
from san_core.training.baseline import question_only
from san_core.training.fine_tuning import recipe_of_run
from san_core.writing import require_not_the_same, require_writable, reserved, write_atomically

if TYPE_CHECKING:
    from san_core.drawing.figure import AttentionFigure

File = str | os.PathLike[str]
AnyModel = File | Model  # a shipped name, a checkpoint's path, or what `load` returned
FEWER_ROWS = "close other programs, or use fewer rows"


def _opened(model: AnyModel) -> tuple[str, Checkpoint]:
    if isinstance(model, Model):
        return model.name, model.checkpoint
    return Path(model).stem, read_checkpoint(model)


def _note_if_seen(name: str, checkpoint: Checkpoint, data: DataSet, part: str) -> None:
    if part == "all" and checkpoint.trained_on == data.name:
        note = f"{name} was trained on {data.name}: add --part val to score unseen photos."
        print(note, file=sys.stderr)


def train(
    data: File,
    out: File,
    recipe: File | None = None,
    *,
    start_from: File | None = None,
    progress: bool = True,
    force: bool = False,
    **settings: Any,
) -> Path:
    """Train a model, or fine-tune `start_from`. `settings` go on top of the recipe's."""
    if isinstance(start_from, Model):
        raise InputError(
            "Give start_from as a shipped name or a path, so the recipe can record it."
        )
    changes = settings | ({"start_from": os.fspath(start_from)} if start_from else {})
    return train_with(data, out, recipe, changes, progress, force)


def train_with(
    data: File,
    out: File,
    recipe: File | None,
    changes: Mapping[str, Any],
    progress: bool = True,
    force: bool = False,
) -> Path:
    """As `train`, for settings that a user typed, and that may have any name."""
    chosen = recipe_of_run(recipe, changes)
    return loop.train(lambda: read_data(data, chosen.split), chosen, out, progress, force=force)


def curves(*models: File) -> "AttentionFigure":
    """The loss and the validation scores of each model's run, by epoch."""
    from san_core.drawing.curves import draw_curves  # matplotlib is slow to import

    paths = [find_checkpoint(model) for model in models]
    return draw_curves([(path.stem, history.read_history(path)) for path in paths])


@if_out_of_memory(FEWER_ROWS)
def evaluate(
    model: AnyModel,
    data: File,
    part: str | None = None,
    *,
    baseline: bool = True,
    faithfulness: bool = False,
    sample: int = 200,
    progress: bool = True,
) -> Report:
    """What `san evaluate --json` prints."""
    name, checkpoint = _opened(model)
    split, held_out = cut_of(checkpoint.recipe)
    examples, usual = read_cut(data, split, held_out)
    part = part or usual
    _note_if_seen(name, checkpoint, examples, part)
    # A baseline trained on the very rows that are scored would say nothing.
    wanted = baseline and part in ("val", "test")
    blind = question_only(examples, held_out, progress) if wanted else None
    return {"model": name} | scoring.evaluate(
        checkpoint, examples, part, blind, progress, sample * faithfulness
    )


@if_out_of_memory(FEWER_ROWS)
def predict(
    model: AnyModel, data: File, out: File, *, maps: File | None = None, progress: bool = True
) -> Path:
    """Write every row again, with the model's answer. The data needs no answers of its own."""
    _, checkpoint = _opened(model)
    out, table = Path(out), table_of(Path(data))
    if maps and Path(maps).suffix != ".npz":
        raise InputError(f"The name of the maps' file must end in .npz, not {Path(maps).name}.")
    _require_table(out, table)
    with reserved(out, Path(maps) if maps else None):
        examples = read_data(data, cut_of(checkpoint.recipe)[0], answered=False).examples
        rows, attention = predictions.predicted(
            checkpoint, examples, table, out, bool(maps), progress
        )
        write_atomically(out, rows)
        if maps:
            write_atomically(Path(maps), attention)
    return out


@if_out_of_memory(FEWER_ROWS)
def compare(
    first: AnyModel,
    second: AnyModel,
    data: File,
    part: str | None = None,
    *,
    out: File | None = None,
    progress: bool = True,
) -> Report:
    """What `san compare --json` prints. `out` gets the rows where the two disagree, as CSV."""
    models = [_opened(first), _opened(second)]
    if out:
        _require_table(Path(out), table_of(Path(data)))
    with reserved(Path(out) if out else None):
        report = _compared(models, data, part, progress)
        if out:
            write_atomically(Path(out), comparison.disagreements_csv(report, Path(out)))
    return report


def _compared(
    models: Sequence[tuple[str, Checkpoint]], data: File, part: str | None, progress: bool
) -> Report:
    cuts = dict.fromkeys(cut_of(checkpoint.recipe) for _, checkpoint in models)  # mostly just one
    (examples, usual), *others = (read_cut(data, *cut) for cut in cuts)
    scored = part or usual
    if any(other.part(part or its_usual) != examples.part(scored) for other, its_usual in others):
        raise InputError(
            "These models were trained under different splits of this data, so they have no "
            "unseen part in common: compare them on other data."
        )
    for name, checkpoint in models:
        _note_if_seen(name, checkpoint, examples, scored)
    return comparison.compare(models, examples, scored, progress)


def _require_table(out: Path, data: Path | None) -> None:
    """Before the work: that `out` can be written, and is neither the data nor a model."""
    if out.suffix.lower() != ".csv":
        raise InputError(f"The name of the table to write must end in .csv, not {out.name}.")
    require_writable(out)
    if data:
        require_not_the_same(out, data)
