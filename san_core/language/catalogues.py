"""The catalogues in assets/languages. viewer/static/language.js reads them by the same rules.

A key is a message's id: its English, with {0} for a value. Only questions are matched as finished
text, against the frames in questions.toml, since people type them.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from san_core.errors import InputError
from san_core.system.messages import Message, ThingName
from san_core.system.resources import shipped
from san_core.words.answer_list import ANYTHING, in_category, in_groups

SLOT = re.compile(r"\{(\d)\}")


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    script: str = ""
    fonts: Sequence[str] = ()
    install: str = ""  # a package that has one of the fonts
    page: Mapping[str, str] = field(default_factory=dict)  # the scripts' messages, by id
    sentences: Mapping[str, str] = field(default_factory=dict)  # Python's, and the examples'
    questions: Mapping[str, str] = field(default_factory=dict)  # frames, with {0} for a thing
    words: Mapping[str, str] = field(default_factory=dict)  # answers
    things: Mapping[str, str] = field(default_factory=dict)  # what a question can be about
    colours: Mapping[str, str] = field(default_factory=dict)  # which may stand before a thing

    def __call__(self, text: str) -> str:
        """A message in this language, or in English where the catalogue lacks it."""
        if isinstance(text, ThingName):
            return self.thing(text) or text
        if not (isinstance(text, Message) and text.values):
            return self.translation(text) or text
        values = [self(v) if isinstance(v, Message | ThingName) else v for v in text.values]
        return SLOT.sub(lambda slot: values[int(slot[1])], self.translation(text.id) or text.id)

    def translation(self, id: str) -> str | None:
        return self.page.get(id) or self.sentences.get(id)

    def meaning(self, question: str) -> str | None:
        return self.translation(question) or self._framed(question)

    def gloss(self, name: str) -> str | None:
        """Of an answer, or of a thing's name."""
        return self.words.get(name) or self.thing(name)

    def thing(self, name: str) -> str | None:
        """Of a name such as "cup" or "red circle", or of a scene's "object directly left of..."."""
        colour, _, rest = name.partition(" ")
        if name in self.things or name.startswith("object "):
            return self.things.get(name) or self._framed(name)
        both = colour in self.colours and rest in self.things
        return self.colours[colour] + self.things[rest] if both else None

    def _framed(self, text: str) -> str | None:
        """By the longest frame that the text fills with a known thing."""
        for frame in sorted(self.questions, key=len, reverse=True):
            before, _, after = frame.partition("{0}")
            fits = text.startswith(before) and text.endswith(after)
            if name := fits and self.thing(text[len(before) : len(text) - len(after)]):
                return self.questions[frame].replace("{0}", name)
        return None


def folder_of(code: str) -> Path:
    if code not in language_codes():
        raise InputError(f"The language must be {' or '.join(language_codes())}, not {code!r}.")
    return shipped("assets") / "languages" / code


@cache
def language_codes() -> list[str]:
    return sorted(file.parent.name for file in shipped("assets").glob("languages/*/language.toml"))


@cache
def load_language(code: str) -> Language:
    files = {
        file.stem: tomllib.loads(file.read_text("utf-8-sig"))
        for file in folder_of(code).glob("*.toml")
    }
    sentences = files.get("sentences", {}) | files.get("examples", {})
    page, words, things = (files.get(name, {}) for name in ("page", "words", "things"))
    colours = things.pop("colours", {})
    # An upload's question may name any answer. A person's, such as "model", has other senses.
    nouns = {*in_category(ANYTHING)} - {*in_groups(["person"])}
    things = {name: meaning for name, meaning in words.items() if name in nouns} | things
    return Language(
        code,
        **files["language"],
        page=page,
        sentences=sentences,
        questions=files.get("questions", {}),
        words=words,
        things=things,
        colours=colours,
    )
