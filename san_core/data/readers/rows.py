"""From a file of any format, or a folder of them, to tables of rows."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from san_core.data.readers.columns import Table
from san_core.data.readers.csv_table import read_csv
from san_core.data.readers.files import reading
from san_core.data.readers.folders import split_named, tables_in
from san_core.data.readers.json_table import read_json, read_json_lines
from san_core.errors import InputError


class Source(NamedTuple):
    name: str  # for messages
    file: Path
    split: str  # of the rows that name none
    table: Table


def _reader(file: Path) -> Callable[[Path], dict[str, Table]]:
    """pyarrow and openpyxl are slow to import, and the page seldom needs them."""
    match file.suffix.lower():
        case ".parquet" | ".pq":
            from san_core.data.readers.parquet_table import read_parquet

            return read_parquet
        case ".xlsx" | ".xlsm":
            from san_core.data.readers.xlsx_table import read_xlsx

            return read_xlsx
        case ".json":
            return read_json
        case ".jsonl" | ".ndjson":
            return read_json_lines
        case ".xls" | ".ods" | ".numbers" | ".arrow" | ".feather" | ".zip" | ".gz":
            raise InputError(
                f"{file.name} is not CSV, JSON, Parquet or .xlsx: unpack it, or save it as one."
            )
    return read_csv


def open_tables(path: Path) -> Iterator[Source]:
    """One file at a time. A workbook's sheets and a JSON file's lists may be the splits."""
    with reading(path, "a data set"):
        files = tables_in(path) if path.is_dir() else {path: ""}
    for file, split in files.items():
        name = file.name if file == path else file.relative_to(path).as_posix()
        with reading(file, "a table"):
            tables = _reader(file)(file)
        if len(tables) > 1 and not all(map(split_named, tables)):
            raise InputError(
                f"{name} has questions under {' and '.join(list(tables)[:3])}: keep one of "
                "those, or name them train, val and test."
            )
        for key, table in tables.items():
            if len(tables) > 1:
                yield Source(f"{name} ({key})", file, split_named(key), table)
            else:
                yield Source(name, file, split, table)
