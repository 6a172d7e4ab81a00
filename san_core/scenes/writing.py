"""Writes scenes as a data set: pictures, and a CSV of questions with the box of every step."""

import csv
import io
import random
import shutil
from pathlib import Path

from san_core.errors import InputError
from san_core.photos.identity import photo_id
from san_core.scenes.asking import questions
from san_core.scenes.picture import PICTURE_SIZE, draw
from san_core.scenes.world import random_scene
from san_core.system.writing import (
    Output,
    record_written,
    require_replaceable,
    reserved,
    writing_to,
)

_MAX_SCENES = 100_000
_TABLE, _PICTURES = "questions.csv", "images"
_COLUMNS = ("image", "question", "answer", "split", "type", "hops", "boxes_1", "boxes_2", "boxes_3")
_SPLITS = ("train", "val", "test", *["train"] * 7)  # repeats, so that three scenes fill all three


def write_scenes(out: Path, count: int, seed: int, force: bool = False) -> Path:
    """Writes `count` scenes into the folder `out`, and returns the path of their questions.csv.

    They are drawn in a hidden folder and then moved, so a run that is killed leaves no data set.
    """
    if not 1 <= count <= _MAX_SCENES:
        raise InputError(f"Cannot write {count} scenes; choose a count from 1 to {_MAX_SCENES:,}.")
    out = Path(out)
    table = Output(out / _TABLE, "questions", force=force)
    with writing_to(out):
        target = table.path if out.exists() else out
        staging = target.with_name(f".{target.name}.partial")
        with reserved(target):
            content = _table(count, seed)
            table.require_room_for(content)
            shutil.rmtree(staging, ignore_errors=True)
            try:
                (staging / _PICTURES).mkdir(parents=True)
                for index in range(count):
                    picture = draw(random_scene(f"{seed}/{index}"))
                    picture.save(staging / _image(seed, index), compress_level=3)
                if target == out:
                    (staging / _TABLE).write_bytes(content)
                    staging.rename(out)
                    record_written(table.kind, content)
                else:
                    _move_pictures(staging / _PICTURES, out / _PICTURES, force)
                    table.write(content)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    return table.path


def _move_pictures(source: Path, folder: Path, force: bool) -> None:
    def is_the_same(old: Path) -> bool:
        return photo_id(old) == photo_id(source / old.name)

    names = sorted(picture.name for picture in source.iterdir())
    folder.mkdir(exist_ok=True)
    for name in names:
        if (folder / name).exists():
            require_replaceable(folder / name, is_the_same, force=force)
    for name in names:
        shutil.move(source / name, folder / name)


def _image(seed: int, index: int) -> str:
    return f"{_PICTURES}/scene_{seed}_{index:05d}.png"


def _table(count: int, seed: int) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for index in range(count):
        writer.writerows(_rows(seed, index))
    return text.getvalue().encode()


def _rows(seed: int, index: int) -> list[list[object]]:
    scene, image = random_scene(f"{seed}/{index}"), _image(seed, index)
    split = _SPLITS[index % len(_SPLITS)]
    rows: list[list[object]] = []
    for question in questions(scene, random.Random(f"questions {seed}/{index}")):
        boxes = [" ".join(str(round(e * PICTURE_SIZE)) for e in o.box) for o in question.objects]
        boxes += [""] * (3 - question.hops)
        rows.append(
            [image, question.text, question.answer, split, question.type, question.hops, *boxes]
        )
    return rows
