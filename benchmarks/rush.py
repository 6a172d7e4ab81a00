"""Sixteen 48-megapixel photos at once, while one more visitor asks about a photo that is known."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import psutil
from PIL import Image
from typer import Option

from benchmarks.harness import run
from benchmarks.serving import serving
from benchmarks.visitors import Visitor
from san_core.photos.loading import read_photo
from san_core.system.resources import shipped

SIZE = (8000, 6000)
KNOWN = shipped("assets") / "examples/trio.jpg"
QUESTION = "What is left of the cup?"
# By suffix and mode. Only a JPEG can be decoded at a reduced size.
KINDS = {
    "JPEG": ("jpg", "RGB"),
    "WebP": ("webp", "RGB"),
    "PNG": ("png", "RGB"),
    "PNG with transparency": ("png", "RGBA"),
    "16-bit PNG": ("png", "I;16"),
}


def write_photos(folder: Path, kind: str, count: int) -> list[Path]:
    """One picture, each time with a black square elsewhere, so that each is new to the server."""
    suffix, mode = KINDS[kind]

    def write(number: int) -> Path:
        picture, left = read_photo(KNOWN).resize(SIZE, Image.Resampling.NEAREST), 40 * number
        picture.paste("black", (left, 0, left + 400, 400))
        if mode == "I;16":
            picture = Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)
        picture.convert(mode).save(path := folder / f"{number}.{suffix}")
        return path

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(write, range(count)))


def waited(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ask_about(visitor: Visitor, photo: Path) -> None:
    visitor.show(photo)(QUESTION)


def measure(app: psutil.Process, visitors: list[Visitor], photos: list[Path]) -> str:
    """The first visitor is the bystander, and the first photo is timed alone."""
    (bystander, *crowd), (first, *others) = visitors, photos
    known = partial(bystander.show(KNOWN), QUESTION)
    known()
    alone, waits, peak = waited(partial(ask_about, bystander, first)), [], 0
    with ThreadPoolExecutor(len(crowd) + 1) as pool:
        start = time.perf_counter()
        rush = [pool.submit(ask_about, *pair) for pair in zip(crowd, others, strict=True)]

        def keep_asking() -> None:
            while wait(rush, 0.1).not_done:
                waits.append(waited(known))

        asking = pool.submit(keep_asking)
        while wait(rush, 0.01).not_done:
            peak = max(peak, app.memory_info().rss)
        took = time.perf_counter() - start
        for future in (*rush, asking):
            future.result()
    return f"{alone:.2f} s | {took:.1f} s | {max(waits):.2f} s | {peak / 1e9:.2f} GB"


def main(
    photos: Annotated[int, Option(min=1)] = 16,
    api: Annotated[bool, Option(help="Everyone uses /ask, and not the page.")] = False,
    port: int = 7859,
) -> None:
    """One rush for each kind of file, all on one server."""
    print("| Photos | One alone | All of them | The known photo, slowest | Peak memory |")
    print("|---|---|---|---|---|")
    with serving(port) as (app, address):
        visitors = [Visitor(address, "photos", api) for _ in range(photos + 1)]
        for kind in KINDS:
            with TemporaryDirectory() as folder:
                files = write_photos(Path(folder), kind, photos + 1)
                print(f"| {kind} | {measure(app, visitors, files)} |")
        for visitor in visitors:
            visitor.close()


if __name__ == "__main__":
    run(main)
