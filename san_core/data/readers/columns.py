"""What every format is read into: rows of text under the usual column names."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from san_core.data.readers.answers import as_several
from san_core.errors import InputError

# Each column's other names. The first that the file has is the one that is read.
NAMES = {
    "image": (
        *("image", "file_name", "filename", "image_path", "image_name", "photo", "img"),
        *("img_path", "img_name", "image_file", "image_filename", "images", "image_id", "imageid"),
    ),
    "question": ("question", "questions", "query", "prompt", "text"),
    "answer": ("answer", "answers", "multiple_choice_answer", "label"),
}
MOST_TITLE_ROWS = 1000
HOLDS_A_PHOTO = "save each photo as a file, and give its name in the column image"
PHOTO_ENDINGS = re.compile(r"\.(?i:jpe?g|png|webp|hei[cf]|avif|gif|bmp|tiff?|ppm)")

Line = TypeVar("Line")
Grid = Iterator[tuple[int, list[str]]]  # a spreadsheet's rows, each with its number


class Row(NamedTuple):
    number: int  # in a spreadsheet, in an editor, or in a list of records
    cells: dict[str, str]  # by column; empty ones may be left out
    problem: str = ""  # why it cannot be read
    photo: bytes = b""  # the photo's file, where the table holds that itself


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[Row]  # made one at a time: a list of them is many times larger than the file
    length: int  # about how many


def plain_name(name: str) -> str:
    return re.sub(r"[\s_]+", "_", name.strip().lower())


def usual_names(names: Iterable[str]) -> list[str]:
    columns = [plain_name(name) for name in names]
    usual = {
        next((n for n in others if n in columns), None): name for name, others in NAMES.items()
    }
    return [usual.get(column, column) for column in columns]


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, or else `name_2`, `name_3` and so on."""
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(name for name in names if name not in taken)


def require_distinct(path: Path, header: Iterable[str]) -> None:
    if twice := [name for name, times in Counter(header).items() if name and times > 1]:
        raise InputError(f"{path.name} has the column {twice[0]} twice: remove one.")


def header_among(lines: Iterable[Line], names: Callable[[Line], Sequence[str]]) -> Line | None:
    """The first with all three columns; failing that, with the two that `san predict` needs."""
    unanswered = None
    for line in islice(lines, MOST_TITLE_ROWS + 1):
        missing = set(NAMES).difference(usual_names(names(line)))
        if not missing:
            return line
        if missing == {"answer"} and unanswered is None:
            unanswered = line
    return unanswered


def grid_table(path: Path, names: Sequence[str], below: Grid, length: int) -> Table:
    """Without blank rows, or the header where it is repeated."""
    usual = usual_names(names)
    while not usual[-1]:
        usual.pop()
    require_distinct(path, usual)
    taken = set(usual)
    header = [name or free_name(f"column_{at}", taken) for at, name in enumerate(usual, start=1)]
    first = names[0].lower()
    several = "answer" in usual and plain_name(names[usual.index("answer")]) == "answers"

    def rows() -> Iterator[Row]:
        for number, row in below:
            if any(row[len(header) :]):
                problem = "it has more cells than the header: quote text that holds a separator"
                yield Row(number, {}, problem)
            elif any(row) and (row[0].lower() != first or usual_names(row[: len(usual)]) != usual):
                cells = dict(zip(header, row, strict=False))
                if several and "answer" in cells:
                    cells["answer"] = as_several(cells["answer"])
                yield Row(number, cells)

    return Table(header, rows(), length)
