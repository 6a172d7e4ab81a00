"""Do the two steps appear by themselves? Train on answers alone, in several ways."""

import random
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from benchmarks.harness import run
from benchmarks.scenes_sample import accuracy_by, examples_of, outcomes_of, percent, print_table
from san_core.checkpoint import SUFFIX, write_checkpoint
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.scenes import random_scene
from san_core.scenes.world import cluster
from san_core.system.device import best_device
from san_core.training.distributed import process_group
from san_core.training.loop import train_epoch
from san_core.training.recipe import Recipe, load_recipe
from san_core.training.run import prepare_run
from san_core.training.training_set import TrainingSet

TYPES = ("neighbour", "same colour", "same shape")
SIMPLER = "Three objects first"
TRIES: Mapping[str, Mapping[str, Any]] = {
    SIMPLER: {"seed": 0, "attention_scale": 3.0},
    "Small attention weights": {"seed": 1, "attention_scale": 1.0},
    "Large attention weights": {"seed": 2, "attention_scale": 6.0},
}


def attempt(recipe: Recipe, usual: list[Example], first: list[Example], out: Path) -> list[str]:
    """Where there are `first` examples, they get as many epochs again, ahead of the usual ones."""
    start = time.process_time()
    stages = [DataSet("scenes", examples) for examples in (first, usual) if examples]
    recipe = recipe.changed({"epochs": recipe.epochs * len(stages)})
    with process_group(best_device()) as processes:
        training = prepare_run(DataSet("scenes", first + usual), recipe, processes, progress=False)
        for epoch in range(training.epochs):
            stage = stages[epoch * len(stages) // training.epochs]
            train_epoch(replace(training, training_set=TrainingSet(stage, recipe)), epoch)
    model = training.snapshot()
    write_checkpoint(model, out)
    outcomes = [o for o in outcomes_of(model, training.validation) if o.example.hops == 2]
    hits = (percent(outcome.hit(at) for outcome in outcomes) for at in (0, -1))
    return [f"{time.process_time() - start:.0f}", *accuracy_by(outcomes, "type", TYPES), *hits]


def main(count: int = 5000, epochs: int = 8, keep: Path | None = None) -> None:
    """Train each way on one- and two-hop questions about COUNT scenes, and save in KEEP."""
    torch.set_flush_denormal(True)
    recipe = load_recipe("scenes-answers-only").changed({"epochs": epochs, "weight_decay": 0.01})
    rng = random.Random(0)
    scenes = [random_scene(f"unguided {index}") for index in range(count + 300)]
    with TemporaryDirectory() as name:
        usual = examples_of(scenes[:count], Path(name), "train")
        usual += examples_of(scenes[count:], Path(name), "val")
        few = examples_of((cluster(s, 3, rng) for s in scenes[:count]), Path(name, "few"), "train")
        usual, few = ([e for e in examples if e.hops <= 2] for examples in (usual, few))

        def row(number: int, way: str) -> list[str]:
            out, first = (keep or Path(name)) / f"try-{number}{SUFFIX}", few * (way == SIMPLER)
            return [way, *attempt(recipe.changed(TRIES[way]), usual, first, out)]

        print_table(
            ["%", "CPU seconds", *TYPES, "Layer 1 on the named object", "Layer 2 on the answer"],
            (row(number, way) for number, way in enumerate(TRIES, start=1)),
        )


if __name__ == "__main__":
    run(main)
