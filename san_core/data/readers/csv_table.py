"""CSV, as spreadsheets and people write it. Only the file's bytes are kept in memory."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, tee
from pathlib import Path

from san_core.data.readers.answers import answers_in
from san_core.data.readers.columns import (
    HOLDS_A_PHOTO,
    PHOTO_ENDINGS,
    Grid,
    Row,
    Table,
    grid_table,
    header_among,
)
from san_core.data.readers.limits import text_file
from san_core.errors import InputError

SEPARATORS = ",;\t|"
FORMULA = re.compile(r"'*(?![-+]?\d+([.,]\d+)?$)[-=+@]")  # how one starts, in a spreadsheet


def as_text(cell: str) -> str:
    """The cell, marked as text if a spreadsheet would run it. Reading takes the mark off."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def _unmarked(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")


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
    photo_below = re.compile(rf"(?s)[^\r\n]*+.+?{PHOTO_ENDINGS.pattern} *{between}")
    return any(map(photo_below.match, row))


def _split(path: Path, content: bytes, separator: str) -> Grid:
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


def _checked(row: Row) -> Row:
    """Only a list of answers, as NumPy prints one, has a reason to run over several lines."""
    image, answer = row.cells.get("image", ""), row.cells.get("answer", "")
    with suppress(InputError):  # a bad answer is reported when the row is read
        if "\n" in image or ("\n" in answer and len(answers_in(answer)) < 2):
            problem = "a cell runs over several lines: is a quotation mark left open?"
            return row._replace(problem=problem)
    return row


def _separator(content: bytes) -> str | None:
    """The one by which a line is the header. csv.Sniffer is quadratic in a line's length."""
    splits = ((line, separator) for line in _lines(content) for separator in SEPARATORS)
    found = header_among(splits, lambda split: split[0].replace('"', "").split(split[1]))
    return found and found[1]


def read_csv(path: Path) -> dict[str, Table]:
    content = text_file(path)
    try:
        length = sum(1 for _ in _lines(content))
    except UnicodeDecodeError as error:
        raise InputError(f'{path.name} is not UTF-8 text: save it as "CSV UTF-8".') from error
    if separator := _separator(content):
        header = header_among(_split(path, content, separator), lambda row: row[1])
    if not separator or not header:
        raise InputError(
            f"{path.name} needs a header row with the columns image, question and answer, "
            "separated by commas, semicolons, tabs or |."
        )
    number, names = header
    below = islice(_split(path, content, separator), number, None)
    table = grid_table(path, names, below, length)
    return {"": table._replace(rows=map(_checked, table.rows))}
