"""The words around a figure's pictures. Question and answer stay English, beside their meaning."""

import textwrap
import unicodedata

from san_core.drawing.description import Description
from san_core.language.catalogues import Language
from san_core.system.messages import Message


def asked(result: Description, say: Language) -> str:
    return _printable(f"{result['question']} {say.meaning(result['question']) or ''}".strip())


def said(result: Description, say: Language) -> str:
    answer = f"{result['answer']} {say.gloss(result['answer']) or ''}".strip()
    sureness = f"{result['top'][0][1]:.0%}" + f", {say('unsure')}" * result["unsure"]
    return _printable(f"{answer} ({sureness}){_verdict(result, say)}")


def _verdict(result: Description, say: Language) -> str:
    if (unforced := result.get("unforced")) == result["answer"]:
        return f", {say('as without forcing')}"
    if unforced is not None:
        return f", {say(Message('was “{0}”', unforced))}"
    if result.get("right") is False and (truth := result.get("truth")):
        return f" ✗ {say(Message('should be “{0}”', truth['answer']))}"
    return " ✓" if result.get("right") else ""


def heading(result: Description, say: Language) -> str:
    """The question and its answer, on one line."""
    return f"{asked(result, say)}  →  {said(result, say)}"


def footnote(result: Description, say: Language) -> str:
    parts: list[str] = [Message("Model {0}, {1}.", result["model"], Message(result["training"]))]
    if result["choices"]:
        parts.append("Picked among the question’s own choices.")
    if result["steered"]:
        parts.append(Message("Experiment: {0}.", result["steered"]))
    if result["unknown_words"]:
        parts.append(Message("Unknown words: {0}.", ", ".join(result["unknown_words"])))
    return _printable(" ".join(map(say, parts)))


def wrapped(text: str, columns: int) -> list[str]:
    """A Chinese character takes two columns."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    if 2 * wide > len(text):  # such text may break anywhere, not only at its few spaces
        text = text.replace(" ", "\N{NO-BREAK SPACE}")
    return textwrap.wrap(text, columns * len(text) // (len(text) + wide)) if text else []


def _printable(text: str) -> str:
    """Control characters would make an SVG file invalid."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
