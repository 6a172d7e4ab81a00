"""The time and peak memory of reading a table in each format, at one size and at ten times that.

The rows are a COCO folder's own, over and over. Each round has photos of its own, which are links
to one small picture, and numbers its questions, so that no two rounds can share their text.
"""

import csv
import json
import resource
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import typer
from PIL import Image

from benchmarks.harness import run
from san_core.data.example import Box, Example
from san_core.data.readers import read_data
from san_core.words.text import tokenize

SIDE = 640
PLAIN = ("image", "question", "answer")
TABLES = {
    "plain.csv": PLAIN,
    "boxes.csv": (*PLAIN, "split", "type", "boxes_1", "boxes_2"),
    **dict.fromkeys(("plain.jsonl", "plain.json", "plain.parquet", "plain.xlsx"), PLAIN),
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


def _write_table(table: Path, columns: Sequence[str], rows: Sequence[dict[str, str]]) -> None:
    records = [{name: row.get(name, "") for name in columns} for row in rows]
    lines = [list(columns), *(list(record.values()) for record in records)]
    match table.suffix:
        case ".csv":
            with table.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(lines)
        case ".jsonl":
            table.write_text("\n".join(map(json.dumps, records)))
        case ".json":
            table.write_text(json.dumps(records))
        case ".parquet":
            pq.write_table(pa.Table.from_pylist(records), table)
        case ".xlsx":
            book = openpyxl.Workbook(write_only=True)
            sheet = book.create_sheet()
            for line in lines:
                sheet.append(line)
            book.save(table)


def write(data: Path, folder: Path, names: Sequence[str], sizes: Sequence[int]) -> None:
    rows = list(islice(_rows(read_data(data).examples, folder), max(sizes)))
    for name in names:
        for size in sizes:
            _write_table(folder / f"{size}-{name}", TABLES[name], rows[:size])


def _peak() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # Linux counts in kB


def measure(table: Path) -> str:
    """Call it in a fresh process."""
    tokenize("load spaCy")
    before, start = _peak(), time.process_time()
    rows = len(read_data(table).examples)
    grown, size = _peak() - before, table.stat().st_size
    return (
        f"| {table.name.partition('-')[2]} | {rows:,} | {size / 1e6:.1f} MB "
        f"| {time.process_time() - start:.0f} s | {grown / 1e6:,.0f} MB |"
    )


def main(
    data: Annotated[Path, typer.Argument(help="A folder in COCO's layout.")],
    rows: Annotated[int, typer.Option(min=1, max=100_000, help="Of the smaller size.")] = 20_000,
    tables: Annotated[list[str] | None, typer.Option("--table", help=", ".join(TABLES))] = None,
) -> None:
    """Print two rows for each kind of table."""
    names, sizes = tables or list(TABLES), (rows, 10 * rows)
    print("| Table | Rows | File | Reading | Memory |")
    print("|---" * 5 + "|")
    with (
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
        TemporaryDirectory() as folder,
    ):
        fresh.submit(write, data, Path(folder), names, sizes).result()
        for name in names:
            for size in sizes:
                print(fresh.submit(measure, Path(folder, f"{size}-{name}")).result(), flush=True)


if __name__ == "__main__":
    run(main)
