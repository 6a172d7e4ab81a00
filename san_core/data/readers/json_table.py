"""JSON and JSON Lines, in the shapes that data sets are published in."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from san_core.data.readers.columns import Table
from san_core.data.readers.limits import text_file
from san_core.data.readers.records import Record, has_questions, record_table
from san_core.errors import InputError

DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # Python writes a gap as NaN


def _text(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content))


def _not_text(path: Path) -> InputError:
    return InputError(f"{path.name} is not UTF-8 text: save it as UTF-8.")


def _by_line(path: Path, content: bytes) -> Iterator[tuple[int, Record]]:
    try:
        for number, line in enumerate(_text(content), start=1):
            try:
                yield number, dict(DECODER.decode(line.strip() or "{}").items())
            except (ValueError, AttributeError, RecursionError) as error:
                raise InputError(f"Line {number} of {path.name} is not one JSON object.") from error
    except UnicodeDecodeError as error:
        raise _not_text(path) from error


def _lines_table(path: Path, content: bytes) -> Table:
    """The lines are parsed twice, for the keys and for the rows, and never all held."""
    keys = dict.fromkeys(key for _, record in _by_line(path, content) for key in record)
    return record_table(path, list(keys), _by_line(path, content), content.count(b"\n") + 1)


def _list_table(path: Path, records: Any) -> Table:
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{path.name} must hold a list of records, one for each question.")
    keys = dict.fromkeys(key for record in records for key in record)
    return record_table(path, list(keys), enumerate(records, start=1), len(records))


def _is_record(value: object) -> bool:
    return isinstance(value, dict) and has_questions(value)


def _lists(document: Any) -> dict[str, Any]:
    """The lists of records in it, by the key that they lie under."""
    if not isinstance(document, dict) or not document:
        return {"": document}
    if wrapped := {
        key: value
        for key, value in document.items()
        if isinstance(value, list) and value and _is_record(value[0])
    }:
        return wrapped
    if not has_questions(document):  # records by their id
        by_id = all(isinstance(value, dict) for value in document.values())
        return {"": list(document.values()) if by_id else [document]}
    if not all(isinstance(value, dict | list) for value in document.values()):
        return {"": [document]}
    records: dict[object, dict[str, Any]] = {}  # columns by their name, as a data frame's
    for key, column in document.items():
        for index, value in column.items() if isinstance(column, dict) else enumerate(column):
            records.setdefault(index, {})[key] = value
    return {"": list(records.values())}


def read_json_lines(path: Path) -> dict[str, Table]:
    return {"": _lines_table(path, text_file(path))}


def read_json(path: Path) -> dict[str, Table]:
    content = text_file(path)
    try:
        document = DECODER.decode(_text(content).read())
    except UnicodeDecodeError as error:
        raise _not_text(path) from error
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":  # JSON Lines is often published under this ending
            return {"": _lines_table(path, content)}
        raise InputError(
            f"{path.name} is not valid JSON at line {error.lineno}, column {error.colno} "
            f"({error.msg}): mend it, or save it again."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} has a value too long or too deep: remove it.") from error
    return {key: _list_table(path, records) for key, records in _lists(document).items()}
