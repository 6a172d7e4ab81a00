"""Text for people that can be translated: an id, and the values that fill it.

As in gettext, the id is the English with {0}, {1} for the values, and a catalogue translates
the id. Text with no values needs no `Message`: it is its own id.
"""

from dataclasses import fields, is_dataclass
from typing import Any, Self


class ThingName(str):
    """A value such as "red circle", which a catalogue translates as a noun."""


class Message(str):
    """It is its English text. A value stays as it is, unless it is a Message or a ThingName."""

    id: str
    values: tuple[str, ...]

    def __new__(cls, id: str, *values: object) -> Self:
        texts = tuple(value if isinstance(value, str) else str(value) for value in values)
        message = super().__new__(cls, id.format(*texts) if texts else id)
        message.id, message.values = id, texts
        return message

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.id, *self.values


def translatable(text: str) -> str:
    """For a value that should be translated too."""
    return text if isinstance(text, Message | ThingName) else Message(text)


def joined(between: str, *parts: str) -> str:
    """Those that are not empty. `between` is ", ", "; " or, for sentences, " "."""
    first, *rest = [*filter(None, parts)] or [""]
    if not rest:
        return first
    return Message(f"{{0}}{between}{{1}}", *map(translatable, (first, joined(between, *rest))))


def with_ids(content: Any) -> Any:
    """For JSON: each message in it as {id, values}, which viewer/static/language.js translates."""
    if isinstance(content, Message):
        return {"id": content.id, "values": [with_ids(value) for value in content.values]}
    if isinstance(content, ThingName):
        return {"thing": str(content)}
    if isinstance(content, list | tuple):
        return [item if type(item) is float else with_ids(item) for item in content]
    if isinstance(content, dict):
        return {key: with_ids(item) for key, item in content.items()}
    if isinstance(content, float | int | str) or not is_dataclass(content):
        return content
    return {field.name: with_ids(getattr(content, field.name)) for field in fields(content)}
