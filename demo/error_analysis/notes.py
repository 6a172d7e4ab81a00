"""Notes on the two kinds of error that no box can tell. All are model-labelled."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Literal

from san_core.system.resources import shipped


@dataclass(frozen=True)
class Note:
    photo: str  # a reference: see photos/album.py
    question: str
    answers: list[str]  # the note holds only while the model gives one of these
    kind: Literal["ambiguous", "wrong label"]
    text: str
    label: str = ""  # what to score against, in place of the example's own answer


@cache
def all_notes() -> list[Note]:
    listing = tomllib.loads((shipped("assets") / "failure_notes.toml").read_text("utf-8"))
    return [Note(**entry) for entry in listing["note"]]


def notes_on(photo: str, question: str) -> list[Note]:
    return [note for note in all_notes() if (note.photo, note.question) == (photo, question)]
