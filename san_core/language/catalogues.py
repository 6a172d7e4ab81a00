"""The catalogues in assets/languages. viewer/static/language.js reads them by the same rules.

A key is the English text. In it, {0} stands for a part that varies. A translation writes {0} to
keep that part as it is, {0!} to translate it too, or {0*} where it must be the name of a thing.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from san_core.errors import InputError
from san_core.system.resources import shipped

SLOT = re.compile(r"\{(\d)([!*]?)\}")
NEXT_SENTENCE = re.compile(r"(?<=[.?]) (?=[A-Z“\d])")
LONGEST = 700  # characters: nothing longer is in a catalogue


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    script: str = ""
    fonts: Sequence[str] = ()
    install: str = ""  # a package that has one of the fonts
    page: Mapping[str, str] = field(default_factory=dict)  # looked up by the whole key
    sentences: Mapping[str, str] = field(default_factory=dict)  # matched against finished text
    words: Mapping[str, str] = field(default_factory=dict)  # answers
    things: Mapping[str, str] = field(default_factory=dict)  # what a question can be about
    colours: Mapping[str, str] = field(default_factory=dict)  # which may stand before a thing

    def __call__(self, text: str) -> str:
        """In this language, or in English where the catalogue lacks it."""
        return self.translated(text) or text

    def translated(self, text: str) -> str | None:
        if (known := self.page.get(text) or self.sentences.get(text)) or len(text) > LONGEST:
            return known
        parts = NEXT_SENTENCE.split(text)
        if len(parts) > 1 and all(each := [self.translated(part) for part in parts]):
            return "".join(filter(None, each))
        return self._matched(text)

    def _matched(self, text: str) -> str | None:
        for pattern, translation in self._patterns:
            if (found := pattern.fullmatch(text)) and (filled := self._filled(translation, found)):
                return filled
        return None

    def gloss(self, name: str) -> str | None:
        """Of an answer, or of a thing's name."""
        return self.words.get(name) or self.thing(name)

    def thing(self, name: str) -> str | None:
        """Of a name such as "cup" or "red circle", or of a scene's "object directly left of..."."""
        if ", " in name:
            each = [self.thing(one) for one in name.split(", ")]
            return ", ".join(filter(None, each)) if all(each) else None
        colour, _, rest = name.partition(" ")
        if name in self.things or name.startswith("object "):
            return self.things.get(name) or self._matched(name)
        both = colour in self.colours and rest in self.things
        return self.colours[colour] + self.things[rest] if both else None

    def _filled(self, translation: str, found: re.Match[str]) -> str | None:
        def part(slot: re.Match[str]) -> str | None:
            text = found[int(slot[1]) + 1]
            if not slot[2] or not re.search("[A-Za-z]", text):
                return text
            return self.thing(text) if slot[2] == "*" else self.translated(text)

        parts = {slot[0]: part(slot) for slot in SLOT.finditer(translation)}
        return (
            SLOT.sub(lambda slot: parts[slot[0]] or "", translation)
            if all(parts.values())
            else None
        )

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], str]]:
        """The longest first, since "{0}, {1}" would fit almost anything."""
        keys = sorted(filter(SLOT.search, self.sentences), key=len, reverse=True)
        pieces = (map(re.escape, SLOT.split(key)[::3]) for key in keys)
        return [
            (re.compile("(.+?)".join(some)), self.sentences[key])
            for key, some in zip(keys, pieces, strict=True)
        ]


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
    return Language(
        code,
        **files["language"],
        page=page,
        sentences=sentences,
        words=words,
        things=things,
        colours=colours,
    )
