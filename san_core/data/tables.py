"""Writing a data set's rows as CSV again, so that every cell stays text in a spreadsheet."""

import csv
import io
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from san_core.data.example import Example
from san_core.data.readers.csv_table import as_text
from san_core.data.readers.rows import open_tables


def path_from(table: Path, photo: Path) -> str:
    """The photo's path, as a table at that place must give it."""
    try:
        relative = os.path.relpath(photo.parent.resolve() / photo.name, table.parent.resolve())
        return Path(relative).as_posix()
    except ValueError:  # on another drive
        return photo.resolve().as_posix()


def cells_of(
    examples: Sequence[Example], table: Path | None, out: Path
) -> Iterator[dict[str, str]]:
    """A table keeps its columns and its spelling. Other data gets those that an example has.

    Every row has the same columns in the same order. A split that came from the name of a file or
    a folder is written out, since the new table has another name.
    """
    if table:
        tables = [source.table for source in open_tables(table)]
        columns = [name for one in tables for name in one.header]
        rows = (row.cells for one in tables for row in one.rows)
    else:
        columns = ["image", "question", "answer", "split", "type"]
        rows = ({"question": e.question, "answer": e.answer, "type": e.type} for e in examples)
    blank = dict.fromkeys(columns + ["split"] * any(e.split for e in examples), "")
    for example, row in zip(examples, rows, strict=True):
        split = row.get("split") or example.split
        answer = " ".join(row.get("answer", "").splitlines())  # a CSV's answer has one line
        cells = row | {"image": path_from(out, example.photo), "answer": answer, "split": split}
        yield {name: cells.get(name, "") for name in blank}


def csv_file(rows: Sequence[Mapping[str, str]], columns: Sequence[str] = ()) -> bytes:
    text = io.StringIO()
    lines = (columns or list(rows[0]), *(row.values() for row in rows))
    csv.writer(text).writerows(map(as_text, line) for line in lines)
    return text.getvalue().encode(errors="replace")
