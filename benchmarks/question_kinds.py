"""The share of each kind of question in an epoch of training, for docs/supervision.md."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness import run
from benchmarks.tables import question_kinds_table
from san_core.data.readers import read_data
from san_core.supervision.kinds import KINDS
from san_core.system.resources import shipped
from san_core.system.writing import require_writable, write_atomically
from san_core.training.distributed import ProcessGroup
from san_core.training.recipe import load_recipe
from san_core.training.run import prepare_run
from san_core.training.training_set import TrainingSet

SHOWN = ("question", "answer", "layer_1", "layer_2")


def shares(training_set: TrainingSet) -> list[dict[str, str | float]]:
    """A row for the data set's own questions, then one for each kind."""
    batches = (training_set.filled(b, 0, step) for step, b in enumerate(training_set.plan(0)))
    counts = Counter(example.kind for batch in batches for group in batch for example in group)
    rows = [{"kind": ""}] + [
        {"kind": kind.name} | {name: getattr(kind, name) for name in SHOWN}
        for group in KINDS.values()
        for kind in group
    ]
    return [
        {**row, "percent": round(100 * counts[row["kind"]] / counts.total(), 2)} for row in rows
    ]


def main(
    data: Annotated[Path, typer.Argument(help="COCO's folder.")],
    recipe: Annotated[str, typer.Option(help="One with `generate`.")],
    every: Annotated[int, typer.Option(min=1, help="Use only every nth photo, to be quick.")] = 10,
    out: Path = shipped("checkpoints") / "tables" / "question_kinds.json",  # noqa: B008
) -> None:
    """Count the questions of the first epoch by kind, and save the shares in `out`."""
    require_writable(out)
    settings = load_recipe(recipe)
    whole = read_data(data, settings.split)
    some = whole.without(set(whole.notes) - set(sorted(whole.notes)[::every]))
    settings = settings.changed({"collages": settings.collages // every})
    rows = shares(prepare_run(some, settings, ProcessGroup(), progress=True).training_set)
    write_atomically(out, json.dumps(rows, indent=1).encode())
    print(question_kinds_table(rows))


if __name__ == "__main__":
    run(main)
