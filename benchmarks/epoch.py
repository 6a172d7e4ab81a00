"""A DAQUAR training epoch, with batches grouped by photo and with one photo per question."""

from typing import Annotated

import torch
import typer

from benchmarks.harness import Daquar, run, seconds
from san_core.data.batching import by_photo
from san_core.data.dataset import DataSet
from san_core.data.readers import read_data
from san_core.training.distributed import process_group
from san_core.training.loop import train_epoch
from san_core.training.recipe import load_recipe
from san_core.training.run import prepare_run


def main(
    data: Daquar,
    recipe: Annotated[str | None, typer.Option(help="By default, the default settings.")] = None,
    every: Annotated[int, typer.Option(min=1, help="Use only every nth photo, to be quick.")] = 1,
) -> None:
    """Time one epoch each way on one thread: the same network, questions and batch size."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    groups = list(by_photo(read_data(data).part("train")).values())[::every]
    some = DataSet(data.name, [example for group in groups for example in group])
    grouped = load_recipe(recipe, ["validation=0"])
    with process_group(torch.device("cpu")) as processes:
        recipes = (grouped, grouped.changed({"questions_per_photo": 1}))
        runs = [prepare_run(some, each, processes, progress=True) for each in recipes]
        train_epoch(runs[0], 0)  # warms the tokenizer and the disk cache for both
        ours, theirs = (seconds(train_epoch, each, 1) for each in runs)
    print(f"{len(some.examples):,} questions about {len(groups):,} photos")
    print(f"Grouped {ours:.1f} s, one photo per question {theirs:.1f} s: {theirs / ours:.1f} times")


if __name__ == "__main__":
    run(main)
