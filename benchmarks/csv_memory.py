"""The peak memory of reading a large table, as a multiple of the file's size.

The rows are a COCO folder's own, over and over. Each round has photos of its own, which are links
to one small picture, and numbers its questions, so that no two rounds can share their text.
"""

import csv
import json
import resource
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from PIL import Image

from benchmarks.harness import run
from san_core.data.example import Box, Example
from san_core.data.readers import read_data
from san_core.data.text import tokenize

SIDE = 640
PLAIN = ("image", "question", "answer")
TABLES = {
    "plain.csv": PLAIN,
    "boxes.csv": (*PLAIN, "split", "type", "boxes_1", "boxes_2"),
    "plain.jsonl": PLAIN,
}


def _pixels(boxes: Sequence[Box]) -> str:
    return "|".join(" ".join(f"{edge * SIDE:.2f}" for edge in box) for box in boxes)


def _rows(examples: Sequence[Example], folder: Path) -> Iterator[dict[str, str]]:
    Image.new("L", (SIDE, SIDE)).save(folder / "photo.jpg")
    for turn in count():
        (folder / f"photos{turn}").mkdir()
        for e in examples:
            image = f"photos{turn}/{e.photo.name}"
            if not (folder / image).is_symlink():
                (folder / image).symlink_to(folder / "photo.jpg")
            cells = {"image": image, "question": f"{turn} {e.question}", "answer": e.answer}
            boxes = {f"boxes_{at}": _pixels(step) for at, step in enumerate(e.steps, start=1)}
            yield cells | {"split": e.split, "type": e.type} | boxes


def write(data: Path, table: Path, size: int) -> None:
    columns = TABLES[table.name]
    with table.open("w", encoding="utf-8", newline="") as file:
        writer, written = csv.DictWriter(file, columns, extrasaction="ignore"), 0
        if table.suffix == ".csv":
            writer.writeheader()
        for row in _rows(read_data(data).examples, table.parent):
            if table.suffix == ".csv":
                written += writer.writerow(row)
            else:
                written += file.write(json.dumps({name: row[name] for name in columns}) + "\n")
            if written >= size:
                return


def _peak() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # Linux counts in kB


def measure(table: Path) -> str:
    """Call it in a fresh process."""
    tokenize("load spaCy")
    before, start = _peak(), time.process_time()
    rows = len(read_data(table).examples)
    grown, size = _peak() - before, table.stat().st_size
    return (
        f"| {table.name} | {size / 1e6:.0f} MB | {rows:,} | {time.process_time() - start:.0f} s "
        f"| {grown / 1e6:,.0f} MB | {grown / rows:.0f} bytes | {grown / size:.1f} |"
    )


def main(
    data: Annotated[Path, typer.Argument(help="A folder in COCO's layout.")],
    megabytes: Annotated[int, typer.Option(min=1, max=499)] = 50,
    tables: Annotated[list[str] | None, typer.Option("--table", help=", ".join(TABLES))] = None,
) -> None:
    """Print a row for each kind of table."""
    print("| Table | Size | Rows | Reading | Memory | per row | Times the size |")
    print("|---" * 7 + "|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for name in tables or TABLES:
            with TemporaryDirectory() as folder:
                fresh.submit(write, data, Path(folder, name), megabytes * 10**6).result()
                print(fresh.submit(measure, Path(folder, name)).result(), flush=True)


if __name__ == "__main__":
    run(main)
