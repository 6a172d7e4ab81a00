"""From a CSV or a JSON Lines file to rows of text under the usual column names.

Only the file's bytes are kept. Rows are made one at a time: a list of them is many times larger.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, tee
from pathlib import Path
from typing import NamedTuple, TypeVar

from san_core.data.readers.files import reading
from san_core.errors import InputError

# Each column's other names. The first that the file has is the one that is read.
NAMES = {
    "image": (
        "image",
        "file_name",
        "filename",
        "image_path",
        "image_name",
        "photo",
        "img",
        "image_id",
    ),
    "question": ("question", "questions"),
    "answer": ("answer", "answers", "multiple_choice_answer", "label"),
}
SEPARATORS = ",;\t|"
MAX_BYTES = 500_000_000
FORMULA = re.compile(r"'*(?![-+]?\d+([.,]\d+)?$)[-=+@]")  # how one starts, in a spreadsheet
HOLDS_A_PHOTO = "save each photo as a file, and give its name in the column image"
PHOTO_ENDINGS = re.compile(r"\.(?i:jpe?g|png|webp|hei[cf]|avif|gif|bmp|tiff?|ppm)")

Line = TypeVar("Line")
Rows = Iterator[tuple[int, list[str]]]  # each with its number in a spreadsheet or an editor


class Table(NamedTuple):
    header: list[str]
    rows: Rows
    lines: int  # of the file: no fewer than its rows


def as_text(cell: str) -> str:
    """The cell, marked as text if a spreadsheet would run it. Reading takes the mark off."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def _unmarked(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _columns(names: Sequence[str]) -> list[str]:
    columns = [re.sub(r"[\s_]+", "_", name.strip().lower()) for name in names]
    usual = {
        next((n for n in others if n in columns), None): name for name, others in NAMES.items()
    }
    return [usual.get(column, column) for column in columns]


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")


def _header_among(lines: Iterable[Line], names: Callable[[Line], Sequence[str]]) -> Line | None:
    """The first with all three columns; failing that, with the two that `san predict` needs."""
    unanswered = None
    for line in lines:
        missing = set(NAMES).difference(_columns(names(line)))
        if not missing:
            return line
        if missing == {"answer"} and unanswered is None:
            unanswered = line
    return unanswered


def _no_header(path: Path) -> InputError:
    return InputError(
        f"{path.name} needs a header row with the columns image, question and answer, separated "
        "by commas, semicolons, tabs or |."
    )


def _csv_rows(path: Path, content: bytes) -> Rows:
    """From the header on."""
    header = _header_among(_lines(content), re.compile(f'[{SEPARATORS}"]').split) or ""
    try:
        separator = csv.Sniffer().sniff(header.rstrip("\r\n"), delimiters=SEPARATORS).delimiter
    except csv.Error as error:
        raise _no_header(path) from error
    if not (first := _header_among(_split(path, content, separator), lambda row: row[1])):
        raise _no_header(path)
    return islice(_split(path, content, separator), first[0] - 1, None)


def _split(path: Path, content: bytes, separator: str) -> Rows:
    lines, behind = tee(chain(_lines(content), "\n\n"))  # blank, so an open quote shows
    reader, read = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for number, row in enumerate(reader, start=1):
            if _swallows(list(islice(behind, reader.line_num - read)), separator):
                raise InputError(f"Row {number} of {path.name} opens a quotation mark: close it.")
            yield number, [_unmarked(cell.strip()) for cell in row]
            read = reader.line_num
    except csv.Error as error:
        hint = f" Is a quotation mark left open? If the cell is a photo, {HOLDS_A_PHOTO}."
        raise InputError(
            f"{path.name} is not valid CSV at line {reader.line_num}: {error}."
            + hint * ("limit" in str(error))
        ) from error


def _swallows(lines: Sequence[str], separator: str) -> bool:
    """Whether the lines that were read as one row are really several, after a stray quote."""
    if len(lines) < 2:
        return False
    between = re.escape(separator)
    tidy = [re.sub(rf'" +(?={between}|\s*$)', '"', line) for line in lines]
    try:
        [row] = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
    except csv.Error:
        return True
    # The quote may close by chance, as after 12". The cell then holds another row's photo.
    return any(re.search(rf"(?s)[\r\n].*{PHOTO_ENDINGS.pattern} *{between}", cell) for cell in row)


def _json_cell(name: str, value: object) -> str:
    if isinstance(value, list) and name.lower().startswith("boxes"):
        boxes = value if all(isinstance(box, list) for box in value) else [value]
        return "|".join(" ".join(map(str, box)) for box in boxes)
    return "" if value is None else str(value).strip()


def _records(path: Path, content: bytes) -> Iterator[tuple[int, dict[str, object]]]:
    decoder = json.JSONDecoder(parse_constant=lambda _: None)
    for number, line in enumerate(_lines(content), start=1):
        try:
            yield number, dict(decoder.decode(line.strip() or "{}").items())
        except (ValueError, AttributeError, RecursionError) as error:
            raise InputError(f"Line {number} of {path.name} is not one JSON object.") from error


def _json_rows(path: Path, content: bytes) -> Rows:
    """The first row is the keys."""
    names = list(dict.fromkeys(key for _, record in _records(path, content) for key in record))
    if not _header_among([names], list):
        raise InputError(f"Each line of {path.name} needs the keys image, question and answer.")
    yield 0, names
    for number, record in _records(path, content):
        yield number, [_json_cell(key, record.get(key)) for key in names]


def open_table(path: Path) -> Table:
    """Without title rows, blank rows, or the header where it is repeated."""
    with reading(path, "a CSV file"):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB for a CSV.")
        content = path.read_bytes()
    try:
        lines = sum(1 for _ in _lines(content))
    except UnicodeDecodeError as error:
        raise InputError(f'{path.name} is not UTF-8 text: save it as "CSV UTF-8".') from error
    rows = (_json_rows if path.suffix.lower() == ".jsonl" else _csv_rows)(path, content)
    _, names = next(rows)
    header = _columns(names)
    while not header[-1]:
        header.pop()
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path.name} has the column {twice[0]} twice: remove one.")
    first = names[0].lower()
    kept = (
        (number, row)
        for number, row in rows
        if any(row) and (row[0].lower() != first or _columns(row[: len(header)]) != header)
    )
    return Table(header, kept, lines)


def table_cells(path: Path) -> Iterator[dict[str, str]]:
    """The cells of each row, by their column."""
    header, rows, _ = open_table(path)
    names = [name or f"column_{number}" for number, name in enumerate(header, start=1)]
    return (dict(zip(names, chain(row, repeat("")), strict=False)) for _, row in rows)
