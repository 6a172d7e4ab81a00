"""Writes scenes as a data set: pictures, and a CSV of questions with the box of every step."""

import csv
import random
from pathlib import Path

from san_core.errors import InputError
from san_core.scenes.asking import questions
from san_core.scenes.picture import PICTURE_SIZE, draw
from san_core.scenes.world import random_scene

_MAX_SCENES = 100_000
_COLUMNS = ("image", "question", "answer", "split", "type", "hops", "boxes_1", "boxes_2", "boxes_3")
_SPLITS = ("train", "val", "test", *["train"] * 7)  # repeats, so that three scenes fill all three


def write_scenes(out: Path, count: int, seed: int) -> Path:
    """Writes `count` scenes into the folder `out`, and returns the path of their questions.csv."""
    if not 1 <= count <= _MAX_SCENES:
        raise InputError(f"Cannot write {count} scenes; choose a count from 1 to {_MAX_SCENES:,}.")
    table = Path(out) / "questions.csv"
    try:
        if table.exists() and not _is_ours(table):
            raise InputError(f"{table} holds other questions; choose another folder.")
        (table.parent / "images").mkdir(parents=True, exist_ok=True)
        rows = [row for index in range(count) for row in _write_scene(table.parent, seed, index)]
        with table.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([_COLUMNS, *rows])
    except OSError as error:
        raise InputError(f"Cannot write to {out} ({error.strerror}); choose another.") from error
    return table


def _is_ours(table: Path) -> bool:
    """Generated questions can be made again from their seed; a user's own cannot."""
    with table.open("rb") as file:
        header, first_row = file.readline(), file.readline()
    return header.strip() == ",".join(_COLUMNS).encode() and first_row.startswith(b"images/scene_")


def _write_scene(out: Path, seed: int, index: int) -> list[list[object]]:
    scene = random_scene(f"{seed}/{index}")
    image = f"images/scene_{seed}_{index:05d}.png"
    draw(scene).save(out / image, compress_level=3)
    split = _SPLITS[index % len(_SPLITS)]
    rows: list[list[object]] = []
    for question in questions(scene, random.Random(f"questions {seed}/{index}")):
        boxes = [" ".join(str(round(e * PICTURE_SIZE)) for e in o.box) for o in question.objects]
        boxes += [""] * (3 - question.hops)
        rows.append(
            [image, question.text, question.answer, split, question.type, question.hops, *boxes]
        )
    return rows
