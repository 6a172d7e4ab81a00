"""Time per example and private memory, on a COCO folder and on ten times as much.

The larger set is real files in COCO's layout, so the readers are measured too. Its photos are
links to the originals and share their features, so a larger feature cache is not measured.
"""

import json
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated, Any

import psutil
import torch
import typer

from benchmarks.harness import run
from san_core.data.readers import read_data
from san_core.training.loop import Progress, train
from san_core.training.recipe import Recipe, load_recipe

ID_STEP = 10**10  # above every COCO and VQA id; a multiple of 20, so a copy keeps its split
WARM_UP = 5


def _renumbered(record: dict[str, Any], copy: int) -> dict[str, Any]:
    ids = record.keys() & {"id", "image_id", "question_id"}
    return record | {key: record[key] + copy * ID_STEP for key in ids}


def multiply(source: Path, target: Path, times: int) -> None:
    """Write every photo, question, box and caption `times` over, under new ids."""
    copies = range(times)
    for file in filter(Path.is_file, source.resolve().rglob("*")):
        new = target / file.relative_to(source.resolve())
        new.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".jpg":
            stem, _, number = file.stem.rpartition("_")
            for copy in copies:
                new.with_stem(f"{stem}_{int(number) + copy * ID_STEP:012}").symlink_to(file)
        elif file.suffix == ".json":
            content = json.loads(file.read_bytes())
            for key in content.keys() & {"images", "annotations", "questions"}:
                content[key] = [_renumbered(r, copy) for copy in copies for r in content[key]]
            new.write_text(json.dumps(content))
        elif file.name == "img_ids.txt":
            ids = [int(line) for line in file.read_text().split()]
            new.write_text("".join(f"{n + copy * ID_STEP}\n" for copy in copies for n in ids))
        elif file.suffix == ".txt":
            new.write_bytes((file.read_bytes().rstrip() + b"\n") * times)


class PrivateMemory(Thread):
    """The peak of what the system cannot drop, so without the mapped features and libraries."""

    peak = 0

    def run(self) -> None:
        process = psutil.Process()
        while True:
            memory = process.memory_info()
            self.peak = max(self.peak, memory.rss - memory.shared)  # `shared` is Linux's
            time.sleep(0.05)


class Enough(Exception):
    pass


def measure(folder: Path, recipe: Recipe, batches: int) -> str:
    """Read the data and train for some batches. Call it in a fresh process."""
    torch.set_num_threads(1)
    memory, start, stamps = PrivateMemory(daemon=True), time.process_time(), []
    memory.start()

    def watch(_: Progress) -> None:
        stamps.append(time.process_time())
        if len(stamps) > WARM_UP + batches:
            raise Enough

    data = read_data(folder, recipe.split)
    with TemporaryDirectory() as scratch, suppress(Enough):
        train(data, recipe, Path(scratch) / "model.safetensors", watch=watch)
    questions, photos = len(data.examples), len({example.photo for example in data.examples})
    preparing = stamps[0] - start
    training = (stamps[-1] - stamps[WARM_UP]) / (len(stamps) - 1 - WARM_UP) / recipe.batch_size
    return (
        f"| {questions:,} | {photos:,} | {preparing:.0f} s | {1000 * preparing / questions:.2f} ms "
        f"| {1000 * training:.2f} ms | {memory.peak / 1e9:.2f} GB |"
    )


def main(
    data: Annotated[Path, typer.Argument(help="A folder in COCO's layout.")],
    recipe: str = "photos",
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE")] = None,
    times: Annotated[int, typer.Option(min=2, max=99)] = 10,
    batches: Annotated[int, typer.Option(min=1)] = 30,
) -> None:
    """Print a row for the data, and one for `times` as much."""
    settings = load_recipe(recipe, changes or ())
    print("| Questions | Photos | Preparing | per question | Training, per question | Memory |")
    print("|---" * 6 + "|")
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with fresh, TemporaryDirectory() as larger:
        print(fresh.submit(measure, data, settings, batches).result())
        multiply(data, Path(larger), times)
        print(fresh.submit(measure, Path(larger), settings, batches).result())


if __name__ == "__main__":
    run(main)
