"""Where a recipe's network looks before any training: what its start gives for nothing."""

import json
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness import run
from san_core.data.readers import read_data
from san_core.evaluation.outcomes import features_for, predict
from san_core.evaluation.printing import in_words
from san_core.evaluation.report import summarise
from san_core.system.resources import shipped
from san_core.system.writing import require_writable, write_atomically
from san_core.training.distributed import ProcessGroup
from san_core.training.recipe import load_recipe
from san_core.training.run import prepare_run


def main(
    data: Annotated[Path, typer.Argument(help="A data set with boxes.")],
    recipe: str = "photos-answers-only",
    part: str = "test",
    out: Path = shipped("checkpoints") / "tables" / "untrained.json",  # noqa: B008
) -> None:
    """Score the looks of a run's first weights, and save that in `out`."""
    require_writable(out)
    settings = load_recipe(recipe)
    whole = read_data(data, settings.split)
    model = prepare_run(whole, settings, ProcessGroup(), progress=True).snapshot()
    examples = [example for example in whole.part(part) if example.two_objects]
    pointing = summarise(model, predict(model, examples, features_for(model, examples)))["pointing"]
    write_atomically(out, json.dumps(pointing, indent=1).encode())
    for name, rate in pointing.items():
        print(f"{name}: {in_words(rate)}")


if __name__ == "__main__":
    run(main)
