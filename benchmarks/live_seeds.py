"""Does the Train tab's model learn two steps on every seed? A seed sets the scenes and the weights.

python -m benchmarks.live_seeds [--layers 2] [--question cnn] [--guided] [--first 100] [--seeds 10]
"""

import io
import json
import os
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Literal

import torch

from benchmarks.harness import run
from benchmarks.live_training import LEARNT
from benchmarks.scenes_sample import accuracy_by, examples_of, outcomes_of, percent, print_table
from demo.live import worker
from demo.live.choices import Choices
from demo.live.jobs import Limits
from san_core.checkpoint import read_checkpoint
from san_core.data.example import Example
from san_core.scenes import random_scene

TEST_SCENES = 300
COLUMNS = (
    "Seed",
    "One hop, %",
    "Two hops, %",
    "Layer 1 on the named object, %",
    "Last layer on the answer, %",
    f"CPU seconds until the page shows {LEARNT:.0%}",
    "CPU seconds in all",
)


def attempt(choices: Choices, seed: int, unseen: list[Example]) -> list[str]:
    """One run of the page's own worker. Its times leave out Python's imports."""
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as printed:
        start = time.process_time()
        model = read_checkpoint(worker.run(Path(folder), choices, Limits().scenes, Event(), seed))
    frames = [json.loads(line) for line in printed.getvalue().splitlines()]
    learnt = (f"{frame['cpu'] - start:.0f}" for frame in frames if frame["accuracy"] >= LEARNT)
    outcomes = outcomes_of(model, unseen)
    hits = (percent(o.hit(at) for o in outcomes if o.example.hops == 2) for at in (0, -1))
    times = next(learnt, "never"), f"{frames[-1]['cpu'] - start:.0f}"
    return [str(seed), *accuracy_by(outcomes, "hops", (1, 2)), *hits, *times]


def main(
    layers: Literal[1, 2, 3] = 2,
    question: Literal["cnn", "lstm"] = "cnn",
    guided: bool = False,
    first: int = 100,
    seeds: int = 10,
) -> None:
    """Train with SEEDS seeds from FIRST on, and score each model on new scenes of full size."""
    torch.set_num_threads(1)  # as the page does
    choices = Choices(layers, question, guided)
    scenes = (random_scene(f"live seeds {index}") for index in range(TEST_SCENES))
    with TemporaryDirectory() as folder:
        os.environ["SAN_CACHE"] = folder  # nobody will need these scenes' features again
        unseen = [e for e in examples_of(scenes, Path(folder), "test") if e.hops <= 2]
        rows = (attempt(choices, seed, unseen) for seed in range(first, first + seeds))
        print_table(COLUMNS, rows)


if __name__ == "__main__":
    run(main)
