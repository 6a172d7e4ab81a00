"""Excel workbooks. A cell reads as Excel would write it to a CSV."""

import datetime
import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from san_core.data.readers.cell_formats import shown_number, shown_time
from san_core.data.readers.columns import Grid, Table, free_name, grid_table, header_among
from san_core.data.readers.limits import MAX_BYTES, MAX_GROWTH, require_within
from san_core.errors import InputError

SMALL = 10_000_000  # bytes that any workbook may unpack to

Sheet = dict[int, dict[int, str]]  # the cells that hold anything, by row and column


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return shown_number(value, cell.number_format)
    if isinstance(value, datetime.time | datetime.timedelta):
        return shown_time(value, cell.number_format)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return unescape(str(value)).strip()


def _sheets(path: Path) -> dict[str, Sheet]:
    with zipfile.ZipFile(path) as archive:  # zipfile never unpacks more than a part declares
        unpacked = sum(part.file_size for part in archive.infolist())
    most = min(MAX_BYTES, max(SMALL, MAX_GROWTH * path.stat().st_size))
    require_within(path, unpacked=unpacked, most=most)
    sheets: dict[str, Sheet] = {}
    rows = cells = characters = 0
    with path.open("rb") as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs write them wrongly, which would lose rows
            kept = sheets[sheet.title] = {}
            for number, row in enumerate(sheet.iter_rows(), start=1):
                texts = {at: _text(cell) for at, cell in enumerate(row) if cell.value is not None}
                if any(texts.values()):
                    kept[number] = texts
                # A text is stored once, however many cells show it, and an empty cell not at all.
                rows, cells = rows + 1, cells + len(row)
                characters += sum(map(len, texts.values()))
                require_within(path, rows=rows, cells=cells, unpacked=characters)
    return sheets


def _grid(sheet: Sheet, after: int = 0) -> Grid:
    for number, texts in sheet.items():
        if number > after:
            yield number, [texts.get(at, "") for at in range(max(texts) + 1)]


def _table(path: Path, sheet: Sheet) -> Table | None:
    if not (header := header_among(_grid(sheet), lambda row: row[1])):
        return None
    number, names = header
    # No separator can have slipped here, so a note beside the table is a column like any other.
    taken, width = set(names), max(map(max, sheet.values())) + 1
    names += [free_name(f"column_{at + 1}", taken) for at in range(len(names), width)]
    return grid_table(path, names, _grid(sheet, after=number), len(sheet))


def read_xlsx(path: Path) -> dict[str, Table]:
    """Each visible sheet that has the columns, by its name."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of the styles that it leaves out
            sheets = _sheets(path)
    except (InputError, MemoryError, PermissionError):
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each have their own
        raise InputError(
            f"{path.name} is damaged, has a password or is no workbook: save it again as .xlsx."
        ) from error
    tables = {name: table for name, sheet in sheets.items() if (table := _table(path, sheet))}
    if not tables:
        raise InputError(
            f"{path.name} needs a header row with the columns image, question and answer."
        )
    return tables
