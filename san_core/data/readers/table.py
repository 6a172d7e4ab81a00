"""The user's table: image, question, answer; optionally split, type, hops, boxes_1, boxes_2..."""

import math
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path

from tqdm import tqdm

from san_core.data.dataset import DataSet
from san_core.data.example import Box, Example, Steps
from san_core.data.found_things import MARK
from san_core.data.photos import photo_size
from san_core.data.readers.rows import HOLDS_A_PHOTO, PHOTO_ENDINGS, open_table
from san_core.data.text import normalise_answer, question_words, typed_answer
from san_core.errors import InputError

SPLITS = {"": "", "train": "train", "training": "train", "test": "test", "testing": "test"}
SPLITS |= dict.fromkeys(("val", "valid", "validation", "dev"), "val")
BOXES = re.compile(r"boxes_?([1-9]\d?)")
LIKE_BOXES = re.compile(r"b?box(es)?_?\d*")
MOST_LISTED = 25
LONGEST_PROBLEM, LONGEST_NAME = 240, 1000  # characters
OVERHANG = 0.05  # of the photo's side, by which a box may reach past it
PHOTO_FOLDERS = ("", "images", "image", "photos", "imgs", "img")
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


def _answers(cell: str) -> list[str]:
    """One answer, or several people's, as Python, NumPy or VQA write a list of them."""
    given = [cell]
    if cell[:1] + cell[-1:] in ("[]", "()"):
        before = r"""['"]answer['"]:\s*""" if "{" in cell else ""
        quoted = [text for _, text in re.findall(before + r"""(['"])(.*?)\1""", cell)]
        bare = [one.strip() for one in cell[1:-1].split("," if "," in cell else None)]
        # With no quotes, only a repeat tells people's answers from one such as [10, 20].
        given = quoted or (bare if len(set(bare)) < len(bare) or not bare else given)
    return [typed_answer(normalise_answer(answer)) for answer in given if answer.strip()]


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

    def __init__(self, path: Path, header: list[str], answered: bool) -> None:
        self.path, self.header, self.answered = path, header, answered
        self.photo = cache(self._photo)
        self.boxes = lru_cache(maxsize=10_000)(_boxes)

    @cached_property
    def _nearby(self) -> dict[str, list[Path]]:
        """The photos beside the table and in the usual folders, by name with and without ending."""
        found = defaultdict(list)
        for folder in PHOTO_FOLDERS:
            for file in sorted((self.path.parent / folder).glob("*")):
                if PHOTO_ENDINGS.fullmatch(file.suffix):
                    found[file.name].append(file)
                    found[file.stem].append(file)
        return found

    def _photo(self, name: str) -> tuple[Path, Size]:
        if len(name) > LONGEST_NAME or name.startswith(("data:", "{'bytes'", "/9j/", "iVBORw0")):
            raise InputError(f"it holds a photo itself, such as in base64: {HOLDS_A_PHOTO}")
        exact = self.path.parent / name.replace("\\", "/")
        photos = [exact] if exact.is_file() else self._nearby.get(name, [])
        if not photos:
            raise InputError(f"there is no photo {name} (paths start at the CSV file's folder)")
        if len(photos) > 1:
            meant = " or ".join(
                photo.relative_to(self.path.parent).as_posix() for photo in photos[:3]
            )
            raise InputError(f"{name} could be {meant}: give the whole path")
        return photos[0], photo_size(photos[0])

    def __call__(self, row: list[str]) -> Example:
        if any(row[len(self.header) :]):
            raise InputError("it has more cells than the header: quote text that holds a separator")
        cells = dict(zip(self.header, row, strict=False))
        split, hops = cells.get("split", "").lower(), cells.get("hops") or "0"
        answers = _answers(cells.get("answer", ""))
        empty = [name for name in ("image", "question") if not cells.get(name)]
        if self.answered and not answers and SPLITS.get(split) != "test":
            empty.append("answer")
        if empty:
            raise InputError(f"it has no {' and no '.join(empty)}")
        if "\n" in cells["image"] or ("\n" in cells.get("answer", "") and len(answers) < 2):
            raise InputError("a cell runs over several lines: is a quotation mark left open?")
        question_words(cells["question"])
        if split not in SPLITS:
            raise InputError(f"the split {split!r} is not train, val or test")
        if not re.fullmatch(r"[0-9]{1,2}([.,]0*)?", hops):
            raise InputError(f"hops is {hops!r}, not a whole number")
        photo, size = self.photo(cells["image"])
        return Example(
            photo,
            cells["question"],
            Counter(answers or [""]).most_common(1)[0][0],
            SPLITS[split],
            self.path.name,
            sys.intern(cells.get("type", "")),
            _steps(cells, lambda text: self.boxes(text, size)),
            tuple(answers) if len(answers) > 1 else (),
            hops=int(re.split("[.,]", hops)[0]),
            model_labelled=any(
                n.startswith("origin_") and c.lower() == MARK for n, c in cells.items()
            ),
        )


def read_table(path: Path, answered: bool = True) -> DataSet:
    """Every row is checked, and all that are wrong are reported together."""
    header, rows, lines = open_table(path)
    if answered and "answer" not in header:
        raise InputError(f"{path.name} needs a header row with a column named answer.")
    if near := [n for n in header if LIKE_BOXES.fullmatch(n) and not BOXES.fullmatch(n)]:
        raise InputError(
            f"{path.name} has a column {near[0]}: name the columns of boxes boxes_1, boxes_2 and "
            "so on, or give it another name to have it ignored."
        )
    read, examples, problems = _RowReader(path, header, answered), [], []
    for number, row in tqdm(rows, "Checking rows", lines, leave=False, delay=2, disable=None):
        try:
            examples.append(read(row))
        except (InputError, OSError) as error:
            problem = textwrap.shorten(str(error).rstrip("."), LONGEST_PROBLEM, placeholder=" ...")
            problems.append(f"row {number}: {problem}")
    if problems:
        more = [f"and {len(problems) - MOST_LISTED:,} more"] if len(problems) > MOST_LISTED else []
        listed = "\n  ".join(problems[:MOST_LISTED] + more)
        raise InputError(f"Fix these rows of {path.name} and try again:\n  {listed}")
    if not examples:
        raise InputError(f"{path.name} has a header but no questions.")
    return DataSet(path.name, examples)
