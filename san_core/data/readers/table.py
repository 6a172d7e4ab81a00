"""The user's table: image, question, answer; optionally split, type, hops, boxes_1, boxes_2..."""

import math
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from tqdm import tqdm

from san_core.data.dataset import DataSet
from san_core.data.example import Box, Example, Steps
from san_core.data.found_things import MARK
from san_core.data.readers.answers import answers_in
from san_core.data.readers.columns import Row
from san_core.data.readers.folders import SPLITS, splits_by_folder
from san_core.data.readers.photo_files import CacheUnwritable, PhotoFinder, unpacked
from san_core.data.readers.rows import Source, open_tables
from san_core.errors import InputError
from san_core.photos.loading import photo_size
from san_core.words.text import question_words

BOXES = re.compile(r"boxes_?([1-9]\d?)")
LIKE_BOXES = re.compile(r"b?box(es)?_?\d*")
MOST_LISTED = 25
LONGEST_PROBLEM = 240  # characters
OVERHANG = 0.05  # of the photo's side, by which a box may reach past it
NOT_FOUND = "not found"  # in origin_2: the answer is a second thing, and has no box

Size = tuple[int, int]


def _box(text: str, size: Size) -> Box:
    try:
        x0, y0, x1, y1 = map(float, text.split())
    except ValueError:
        raise InputError(f"the box {text.strip()!r} is not four numbers, x0 y0 x1 y1") from None
    width, height = size
    if 0 < max(x0, y0, x1, y1) <= 1:
        raise InputError(f"the box {text.strip()!r} is in fractions of the photo: give pixels")
    box = (max(0, x0 / width), max(0, y0 / height), min(1, x1 / width), min(1, y1 / height))
    said = f"the box {text.strip()!r}"
    if max(x1 / width - 1, y1 / height - 1, -x0 / width, -y0 / height) > OVERHANG:
        cause = "in thousandths, or for" if max(x1, y1) <= 1000 else "for"
        raise InputError(
            f"{said} lies outside the {width}x{height} photo: is it {cause} another size?"
        )
    if not (math.isfinite(x0 + y0 + x1 + y1) and box[0] < box[2] and box[1] < box[3]):
        raise InputError(
            f"{said} covers nothing of the {width}x{height} photo: give x0 y0 x1 y1, not x y w h"
        )
    return box


def _boxes(cell: str, size: Size) -> tuple[Box, ...]:
    return tuple(_box(text, size) for text in cell.split("|") if text)


def _steps(cells: Mapping[str, str], boxes: Callable[[str], tuple[Box, ...]]) -> Steps:
    filled = {
        int(found[1]): text
        for name, text in cells.items()
        if text and (found := BOXES.fullmatch(name))
    }
    last = max(filled, default=0)
    if last and cells.get(f"origin_{last + 1}", "").lower() == NOT_FOUND:
        last += 1
    return tuple(boxes(filled.get(step, "")) for step in range(1, last + 1))


class _RowReader:
    """Turns rows into examples, opening each photo once. Nearby rows share their equal boxes."""

    def __init__(self, source: Source, name: str, answered: bool) -> None:
        self.split, self.name, self.answered = source.split, name, answered
        self.find = cache(PhotoFinder(source.file).find)
        self.unpacked = lru_cache(maxsize=1)(unpacked)
        self.boxes = lru_cache(maxsize=10_000)(_boxes)
        self.sizes: dict[Path, Size | str] = {}

    def _size(self, photo: Path) -> Size:
        if photo not in self.sizes:
            try:
                self.sizes[photo] = photo_size(photo)
            except InputError as error:
                self.sizes[photo] = str(error)
        if isinstance(size := self.sizes[photo], str):
            raise InputError(size)
        return size

    def __call__(self, row: Row) -> Example:
        if row.problem:
            raise InputError(row.problem)
        cells, image = row.cells, row.cells.get("image", "")
        split, hops = cells.get("split", "").lower() or self.split, cells.get("hops") or "0"
        answers = answers_in(cells.get("answer", ""))
        needed = ("question",) if row.photo else ("image", "question")
        empty = [name for name in needed if not cells.get(name)]
        unanswered = self.answered and not answers and SPLITS.get(split) != "test"
        if empty:
            raise InputError(f"it has no {' and no '.join(empty + ['answer'] * unanswered)}")
        question_words(cells["question"])
        if split not in SPLITS:
            raise InputError(f"the split {split!r} is not train, val or test")
        if not re.fullmatch(r"[0-9]{1,2}([.,]0*)?", hops):
            raise InputError(f"hops is {hops!r}, not a whole number")
        try:
            photo = self.unpacked(row.photo, image) if row.photo else self.find(image)
        except InputError as error:
            if unanswered and not row.photo:  # no folder can now make it a test row
                raise InputError(f"it has no answer, and {error}") from error
            raise
        size = self._size(photo)
        return Example(
            photo,
            cells["question"],
            Counter(answers or [""]).most_common(1)[0][0],
            SPLITS[split],
            self.name,
            sys.intern(cells.get("type", "")),
            _steps(cells, lambda text: self.boxes(text, size)),
            tuple(answers) if len(answers) > 1 else (),
            hops=int(re.split("[.,]", hops)[0]),
            model_labelled=any(
                n.startswith("origin_") and c.lower() == MARK for n, c in cells.items()
            ),
        )


def _check_header(source: Source, answered: bool) -> None:
    header = source.table.header
    if answered and "answer" not in header and source.split != "test":
        raise InputError(f"{source.name} needs a header row with a column named answer.")
    if near := [n for n in header if LIKE_BOXES.fullmatch(n) and not BOXES.fullmatch(n)]:
        raise InputError(
            f"{source.name} has a column {near[0]}: name the columns of boxes boxes_1, boxes_2 and "
            "so on, or give it another name to have it ignored."
        )


def _split_by_folder(examples: list[Example]) -> None:
    """Rows that name no split take that of their photo's folder: train/, val/ or test/."""
    folders = {photo: photo.parent for photo in {example.photo for example in examples}}
    splits = splits_by_folder(set(folders.values()))
    for at, example in enumerate(examples):
        if not example.split and (split := splits[folders[example.photo]]):
            examples[at] = replace(example, split=split)


def read_table(path: Path, answered: bool = True) -> DataSet:
    """A file, or a folder with one for each split. All wrong rows are reported together."""
    name = path.resolve().name if path.is_dir() else path.name
    examples: list[Example] = []
    problems, unanswered, wrong = [], [], 0  # each entry with the number of examples before it
    for source in open_tables(path):
        _check_header(source, answered)
        read, (_, rows, length) = _RowReader(source, name, answered), source.table
        place = f"{source.name}, " * (source.name != name)
        for row in tqdm(rows, "Checking rows", length, leave=False, delay=2, disable=None):
            try:
                example = read(row)
            except CacheUnwritable:
                raise
            except (InputError, OSError) as error:
                if (wrong := wrong + 1) <= MOST_LISTED:
                    said = textwrap.shorten(
                        str(error).rstrip("."), LONGEST_PROBLEM, placeholder=" ..."
                    )
                    problems.append((len(examples), f"{place}row {row.number}: {said}"))
            else:
                if answered and not example.answer:
                    unanswered.append((len(examples), f"{place}row {row.number}: it has no answer"))
                examples.append(example)
    _split_by_folder(examples)  # only now is it known which rows are test rows, and need no answer
    unanswered = [(at, said) for at, said in unanswered if examples[at].split != "test"]
    if wrong := wrong + len(unanswered):
        first = sorted(problems + unanswered, key=lambda problem: problem[0])[:MOST_LISTED]
        more = [f"and {wrong - MOST_LISTED:,} more"] * (wrong > MOST_LISTED)
        listed = "\n  ".join([said for _, said in first] + more)
        raise InputError(f"Fix these rows of {name} and try again:\n  {listed}")
    if not examples:
        raise InputError(f"{name} has a header but no questions.")
    return DataSet(name, examples)
