"""The commands `san train`, `evaluate`, `predict` and `compare`, as functions."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from san_core.checkpoint import Checkpoint, find_checkpoint, read_checkpoint
from san_core.data.dataset import DataSet
from san_core.data.readers import cut_of, read_cut, read_data, table_of
from san_core.errors import InputError, if_out_of_memory
from san_core.evaluation import comparison, predictions, scoring
from san_core.evaluation.report import Report
from san_core.evaluation.seen import PARTS_WITH_SEEN, without_seen
from san_core.inference.predictor import Model
from san_core.system.writing import Output, reserved
from san_core.training import history, loop
from san_core.training.baseline import question_only
from san_core.training.fine_tuning import recipe_of_run

if TYPE_CHECKING:
    from san_core.drawing.figure import AttentionFigure

File = str | os.PathLike[str]
AnyModel = File | Model  # a shipped name, a checkpoint's path, or what `load` returned
FEWER_ROWS = "close other programs, or use fewer rows"


def _opened(model: AnyModel) -> tuple[str, Checkpoint]:
    if isinstance(model, Model):
        return model.name, model.checkpoint
    return Path(model).stem, read_checkpoint(model)


def _read_part(data: File, split: str, held_out: float, part: str | None) -> tuple[DataSet, str]:
    """The data, and the part to score."""
    if part in ("train", "val"):  # only these need the cut, which reads every training photo
        return read_cut(data, split, held_out)[0], part
    whole = read_data(data, split)
    return whole, part or whole.default_part()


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
    whole, scored = _read_part(data, split, held_out, part)
    unseen, counts = without_seen([(name, checkpoint)], whole, scored, part in PARTS_WITH_SEEN)
    # A baseline trained on the very rows that are scored would say nothing.
    wanted = baseline and scored in ("val", "test")
    blind = question_only(whole, held_out, progress) if wanted else None
    report = scoring.evaluate(checkpoint, unseen, scored, blind, progress, sample * faithfulness)
    return {"model": name} | counts | report


@if_out_of_memory(FEWER_ROWS)
def predict(
    model: AnyModel,
    data: File,
    out: File,
    *,
    maps: File | None = None,
    progress: bool = True,
    force: bool = False,
) -> Path:
    """Write every row again, with the model's answer. The data needs no answers of its own."""
    _, checkpoint = _opened(model)
    out, table = Path(out), table_of(Path(data))
    if maps and Path(maps).suffix != ".npz":
        raise InputError(f"The name of the maps' file must end in .npz, not {Path(maps).name}.")
    written = _table_to_write(Output(out, "predictions", b"unknown_words", force), table)
    arrays = Output(Path(maps), "maps", b"attention.npy", force) if maps else None
    if arrays:
        arrays.check()
    with reserved(out, arrays.path if arrays else None):
        examples = read_data(data, cut_of(checkpoint.recipe)[0], answered=False).examples
        rows, attention = predictions.predicted(
            checkpoint, examples, table, out, bool(maps), progress
        )
        written.write(rows)
        if arrays:
            arrays.write(attention)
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
    force: bool = False,
) -> Report:
    """What `san compare --json` prints. `out` gets the rows where the two disagree, as CSV."""
    models = [_opened(first), _opened(second)]
    if not out:
        return _compared(models, data, part, progress)
    header = ",".join(comparison.COLUMNS).encode()
    written = _table_to_write(Output(Path(out), "rows", header, force), table_of(Path(data)))
    with reserved(written.path):
        report = _compared(models, data, part, progress)
        written.write(comparison.disagreements_csv(report, written.path))
    return report


def _compared(
    models: Sequence[tuple[str, Checkpoint]], data: File, part: str | None, progress: bool
) -> Report:
    cuts = dict.fromkeys(cut_of(checkpoint.recipe) for _, checkpoint in models)  # mostly just one
    (whole, scored), *others = (_read_part(data, *cut, part) for cut in cuts)
    if any(_rows(other, its_part) != _rows(whole, scored) for other, its_part in others):
        raise InputError(
            "These models were trained under different splits of this data, so they have no "
            "unseen part in common: compare them on other data."
        )
    unseen, counts = without_seen(models, whole, scored, part in PARTS_WITH_SEEN)
    return counts | comparison.compare(models, unseen, scored, progress)


def _rows(data: DataSet, part: str) -> list[tuple[Path, str]]:
    return [(example.photo, example.question) for example in data.part(part)]


def _table_to_write(out: Output, data: Path | None) -> Output:
    if out.path.suffix.lower() != ".csv":
        raise InputError(f"The name of the table to write must end in .csv, not {out.path.name}.")
    out.check(data)
    return out
