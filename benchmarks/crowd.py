"""Thirty visitors ask about 1,000 photos at once, while one of them trains a model.

Half of them use the page's own routes, and half `/ask`. Afterwards each reply is compared with what
the model says in this process. The exit status is 1 after an error or a mixed-up result, or if the
server's memory was still growing.
"""

import random
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import numpy as np
import psutil
import torch
from tqdm import tqdm
from typer import Option

import san_core
from benchmarks.harness import run
from benchmarks.serving import serving
from benchmarks.visitors import Json, Visitor
from san_core.photos.loading import read_photo
from san_core.scenes import draw, random_scene
from san_core.system.resources import shipped

QUESTIONS = ("What colour is the {}?", "What is left of the {}?")
THINGS = ("circle", "square", "triangle", "star", "cross")
ROUNDING = 1e-4
MOST_GROWTH = 0.05  # of memory, from the third quarter of the replies to the last


class Reply(NamedTuple):
    photo: Path
    question: str
    said: Json
    memory: int  # the server's resident bytes, when it came


def write_photos(folder: Path, count: int, scenes: bool) -> list[Path]:
    """No two are alike: scenes, or random parts of the example photos."""
    rng, paths = random.Random(0), [folder / f"{number}.jpg" for number in range(count)]
    examples = [read_photo(path) for path in sorted(shipped("assets").glob("examples/*.jpg"))]
    for number, path in enumerate(paths):
        whole = draw(random_scene(number), 256) if scenes else examples[number % len(examples)]
        x0, y0, x1, y1 = (0 if scenes else rng.uniform(0, 0.25) for _ in range(4))
        width, height = whole.size
        whole.crop((x0 * width, y0 * height, (1 - x1) * width, (1 - y1) * height)).save(path)
    return paths


@dataclass
class Crowd:
    app: psutil.Process
    address: str
    model: str
    bar: tqdm
    replies: list[Reply] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def visit(self, photos: Sequence[Path], by_api: bool) -> None:
        with closing(Visitor(self.address, self.model, by_api)) as visitor:
            for photo in photos:
                try:
                    ask = visitor.show(photo)
                    for question in QUESTIONS:
                        question = question.format(THINGS[int(photo.stem) % len(THINGS)])
                        said = ask(question)
                        self.replies.append(
                            Reply(photo, question, said, self.app.memory_info().rss)
                        )
                except Exception as error:  # whatever a visitor would have met
                    self.errors.append(f"{photo.name}: {error!r}")
                self.bar.update()

    def train(self) -> str:
        """Start a run as the Train tab does, and follow it to its end."""
        with closing(Visitor(self.address, self.model)) as visitor:
            job, frames = visitor.post("train/start", json={}), list[Json]()
            while job["state"] in ("waiting", "running"):
                time.sleep(1)
                job = visitor.post(
                    "train/progress", json={"key": job["key"], "frames": len(frames)}
                )
                frames += job["frames"]
        if job["state"] != "finished":
            self.errors.append(f"Training ended as {job['state']} after {len(frames)} frames.")
        reached = f"{frames[-1]['fraction']:.0%}" if frames else "0%"
        return f"{job['state']} after {job['seconds']:.0f} s, {reached} done"


def alike(said: Json, expected: Json) -> bool:
    close = partial(np.allclose, rtol=0, atol=ROUNDING)
    return (
        said["answer"] == expected["answer"]
        and close(said["top"][0][1], expected["top"][0][1])
        and close(said["attention"], expected["attention"])
    )


def check(model: san_core.Model, replies: Sequence[Reply], threads: int) -> tuple[int, int]:
    """How many replies are wrong; and how many would pass for the next one, hiding a mix-up."""
    replies = sorted(replies, key=lambda reply: (reply.photo.name, reply.question))
    with ThreadPoolExecutor(threads) as pool:
        asked = pool.map(lambda r: model.ask(r.photo, r.question).to_dict(), replies)
        expected = list(tqdm(asked, "Checking", len(replies), leave=False, disable=None))
    said = [reply.said for reply in replies]
    return len(said) - sum(map(alike, said, expected)), sum(map(alike, said, expected[1:]))


def main(
    model: Annotated[str, Option(help="A shipped model.")] = "photos",
    photos: Annotated[int, Option(min=4)] = 1000,
    visitors: Annotated[int, Option(min=1)] = 30,
    port: int = 7859,
) -> None:
    """Start the page, send the crowd, and check what it was told."""
    torch.set_num_threads(1)  # as the server does
    own = san_core.load(model)
    with TemporaryDirectory() as folder:
        files = write_photos(Path(folder), photos, scenes=own.backbone.spec.stored)
        with serving(port, "--model", model) as (app, address):
            bar = tqdm(desc="Asking", total=photos, unit="photo", leave=False, disable=None)
            crowd, start = Crowd(app, address, model, bar), time.perf_counter()
            with bar, ThreadPoolExecutor(visitors + 1) as pool:
                training = pool.submit(crowd.train)
                shares = [files[number::visitors] for number in range(visitors)]
                list(pool.map(crowd.visit, shares, [n % 2 == 1 for n in range(visitors)]))
                took = time.perf_counter() - start
        wrong, hidden = check(own, crowd.replies, psutil.cpu_count() or 1)

    print(f"{visitors} visitors, {photos:,} photos: {len(crowd.replies):,} replies in {took:.0f} s")
    print(f"Training: {training.result()}")
    print(f"Errors: {len(crowd.errors)}", *crowd.errors[:10], sep="\n  ")
    print(f"Mixed up: {wrong} ({hidden} replies are too like the next to tell)")
    if len(crowd.replies) < 4:
        sys.exit(1)
    quarters = [median(part) for part in np.array_split([r.memory for r in crowd.replies], 4)]
    print("Memory by quarter:", ", ".join(f"{size / 1e9:.2f}" for size in quarters), "GB")
    sys.exit(1 if crowd.errors or wrong or quarters[3] > quarters[2] * (1 + MOST_GROWTH) else 0)


if __name__ == "__main__":
    run(main)
