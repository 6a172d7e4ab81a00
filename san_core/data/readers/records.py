"""From the nested records of JSON and Parquet to the rows that a CSV of the same data has."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from san_core.data.readers.answers import as_several
from san_core.data.readers.columns import Row, Table, plain_name, usual_names
from san_core.errors import InputError

Record = Mapping[str, Any]

CONVERSATIONS = ("conversations", "conversation", "messages", "texts", "qa_pairs", "qas", "qa")
ASKING, ANSWERING = ("human", "user"), ("gpt", "assistant", "model")


def _text(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():  # a data frame's integers, beside a gap
        return str(int(value))
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
        return f"({len(value):,} bytes)"
    if isinstance(value, dict) and "bytes" in value:
        return _text(value.get("path") or value["bytes"])
    return str(value).strip().encode(errors="replace").decode()


def _cell(column: str, value: Any) -> str:
    if isinstance(value, list) and column.startswith("boxes"):
        boxes = value if all(isinstance(box, list) for box in value) else [value]
        return "|".join(" ".join(map(str, box)) for box in boxes)
    return _text(value)


def _answer(value: Any, several: bool) -> str:
    if record := isinstance(value, dict):  # the hub stores a list of records as a record of lists
        value = value.get("answer", value.get("text", value))
    if isinstance(value, list):  # any other may be one answer, such as [2, 2]: as in a CSV
        several = several or record or len(value) == 1
    return as_several(_text(value)) if several else _text(value)


def _photo(value: Any) -> tuple[str, bytes]:
    """Its name, and its file if the record holds that."""
    if isinstance(value, list):
        if len(value) > 1:
            raise InputError(f"it has {len(value)} photos, but a question is about one")
        value = value[0] if value else None
    if isinstance(value, dict):
        content = value.get("bytes")
        return _text(value.get("path")), content if isinstance(content, bytes) else b""
    return ("", value) if isinstance(value, bytes) else (_text(value), b"")


def _parts(turn: Record) -> list[Record]:
    said = turn.get("value", turn.get("content"))
    parts = said if isinstance(said, list) else [said]
    return [part if isinstance(part, dict) else {"text": part} for part in parts]


def _conversation(turns: Any) -> list[dict[str, Any]]:
    """Each question with the answer that follows it."""
    if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
        raise InputError("its conversation is not a list of turns")
    pairs: list[dict[str, Any]] = []
    shown: dict[str, Any] = {}
    for turn in turns:
        role, parts = _text(turn.get("from") or turn.get("role")).lower(), _parts(turn)
        text = "\n".join(_text(part["text"]) for part in parts if part.get("text") is not None)
        if photos := [part["image"] for part in parts if part.get("image")]:
            shown = {"image": photos}
        if role in ASKING:
            pairs.append({"question": text, **shown})
        elif role in ANSWERING and pairs and "answer" not in pairs[-1]:
            pairs[-1]["answer"] = text
        elif asked := turn.get("question") or turn.get("user"):
            answer = turn.get("answer", turn.get("answers", turn.get("assistant")))
            several = "answers" in turn and "answer" not in turn
            pairs.append({"question": asked, "answer": _answer(answer, several)})
        elif role != "system":
            raise InputError("its conversation is not a human's questions, each with one answer")
    return pairs or [{}]


def _questions(values: Record) -> list[dict[str, Any]]:
    """A record may hold a list of questions: records, or texts beside a list of answers."""
    asked, answers = values.get("question"), values.get("answer")
    if not isinstance(asked, list | dict):
        return [{}]
    if isinstance(asked, dict) or any(isinstance(one, dict) for one in asked):
        return _conversation(asked if isinstance(asked, list) else [asked])
    if len(asked) == 1 or answers is None:
        return [{"question": question} for question in asked or [""]]
    if not isinstance(answers, list) or len(answers) != len(asked):
        raise InputError(f"it has {len(asked)} questions, but not as many answers")
    return [{"question": q, "answer": a} for q, a in zip(asked, answers, strict=True)]


def _columns(keys: Sequence[str]) -> tuple[dict[str, str], str | None]:
    """Each key's column, and the column of the conversation, if that has the questions."""
    names = list(dict.fromkeys(map(plain_name, keys)))
    talk = next((n for n in CONVERSATIONS if n in names and "question" not in names), None)
    usual = dict(zip(names, usual_names([*names, *["question"] * bool(talk)]), strict=False))
    return {key: usual[plain_name(key)] for key in keys}, talk


def has_questions(keys: Iterable[str]) -> bool:
    columns, talk = _columns(list(keys))
    return bool(talk) or {"image", "question"} <= set(columns.values())


def record_table(
    path: Path, keys: Sequence[str], records: Iterable[tuple[int, Record]], length: int
) -> Table:
    """`keys` are those of all the records, and each record comes with its number."""
    if not has_questions(keys):
        raise InputError(
            f"The records of {path.name} need the keys image, question and answer, or image and "
            "conversations."
        )
    columns, talk = _columns(keys)
    header = [name for name in columns.values() if name != talk]
    header = list(dict.fromkeys(header + ["image", "question", "answer"] * bool(talk)))
    if "answer" not in header and "questions" in map(plain_name, keys):
        header.append("answer")  # which may lie inside them
    several = any(plain_name(key) == "answers" and columns[key] == "answer" for key in keys)

    def rows_of(number: int, record: Record) -> Iterator[Row]:
        values = {columns[key]: value for key, value in record.items() if value is not None}
        if len(values) < sum(value is not None for value in record.values()):
            raise InputError("it has a key twice, in two spellings: remove one")
        if all(value == "" for value in values.values()):
            return
        pairs = _conversation(values.pop(talk, [])) if talk else _questions(values)
        own = {name: values.pop(name, None) for name in ("image", "question", "answer")}
        shared = {column: _cell(column, value) for column, value in values.items()}
        for pair in (own | pair for pair in pairs):
            name, photo = _photo(pair["image"])
            answer = _answer(pair["answer"], several)
            cells = shared | {"image": name, "question": _text(pair["question"]), "answer": answer}
            yield Row(number, cells, photo=photo)

    def rows() -> Iterator[Row]:
        for number, record in records:
            try:
                yield from rows_of(number, record)
            except InputError as error:
                yield Row(number, {}, str(error))

    return Table(header, rows(), length)
