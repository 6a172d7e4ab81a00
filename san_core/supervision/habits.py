"""What the real training questions show of how people ask and answer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from san_core.data.example import Example
from san_core.data.mentions import CLASSES_BY_NAME, mentions
from san_core.supervision.caption_phrases import Caption
from san_core.words.object_names import NAMES, plural
from san_core.words.text import tokenize

# A noun is always asked for, unless captions use it over this many times as often as answers do.
CAPTION_RATIO = 4
FAR_COMMONER = 2


class Language(NamedTuple):
    frames: list[str]  # questions with "{}" in place of the one object that they name
    interest: dict[str, float]  # how likely a caption's noun is to be asked for
    usual: dict[str, str]  # "plane" to "airplane", where the second is the far commoner answer


def _frames(examples: Iterable[Example]) -> list[str]:
    frames = []
    for example in examples:
        words = tokenize(example.question)
        if example.answer not in ("yes", "no") and len(found := list(mentions(words))) == 1:
            [(start, end, _)] = found
            frames.append(" ".join([*words[:start], "{}", *words[end:]]))
    return frames


def study(examples: Sequence[Example], captions: Iterable[Caption]) -> Language:
    answers = Counter(example.answer for example in examples)
    usual: dict[str, str] = {}
    for first, *others in NAMES.values():
        for other in (name for name in others if len(CLASSES_BY_NAME[name]) == 1):
            if FAR_COMMONER * answers[other] < answers[first]:
                usual |= {plural(other): plural(first)} | {other: first}
    nouns = Counter(phrase.head for caption in captions for phrase in caption)
    interest = {
        name: CAPTION_RATIO * answers[usual.get(name, name)] / max(1, nouns[name])
        for name in (*answers, *usual)
    }
    return Language(_frames(examples), interest, usual)
