"""The answers that a question itself offers: "is this a cat or a dog?"."""

from collections.abc import Collection, Container, Iterator, Sequence
from typing import Any, NamedTuple

from san_core.words.answer_list import NOT_NOUNS, listed, spellings

ARTICLES = ("a", "an")
ASKS_FOR = {"how many": "number", "what color": "colour", "what colour": "colour"}
LONGEST = 3  # words of one option
FURTHEST = 4  # words after "or", at which the second option may start


class Option(NamedTuple):
    answer: str
    start: int
    kind: str  # "noun", or a group such as "colour"


def _option(words: Sequence[str], start: int, end: int, known: Container[str]) -> Option | None:
    name = " ".join(words[start:end])
    entry = listed().get(name)
    for answer in (name, *(spellings(name) if entry else ())):
        if answer in known:
            return Option(
                answer, start, entry.group if entry and entry.group in NOT_NOUNS else "noun"
            )
    return None


def _ending_at(words: Sequence[str], end: int, known: Container[str]) -> Option | None:
    options = (_option(words, at, end, known) for at in range(max(0, end - LONGEST), end))
    return next(filter(None, options), None)


def _after(words: Sequence[str], first: int, known: Container[str]) -> Iterator[Option]:
    for start in range(first, min(first + FURTHEST, len(words))):
        ends = range(min(start + LONGEST, len(words)), start, -1)
        if option := next(filter(None, (_option(words, start, end, known) for end in ends)), None):
            yield option


def _around(words: Sequence[str], at: int, known: Container[str]) -> Iterator[Option]:
    """The options on both sides of the "or" at that place."""
    later = list(_after(words, at + 1, known))
    shared = at > 0 and words[at - 1] in words[at + 1 :]  # "a red car or a blue car"
    for end in (at, at - 1) if shared else (at,):
        left = _ending_at(words, end, known)
        right = left and next((o for o in later if o.kind == left.kind), None)
        if left and right and right.answer != left.answer:
            break
    else:
        # "Orange" is listed as a colour, and "sitting" is not of the kind of "asleep".
        if not (later and (left := _ending_at(words, at, known))) or left.kind == "number":
            return
        right = later[0]
    yield from (left, right)
    while True:  # "a cat, a dog or a bird"
        end = left.start - (left.start > 0 and words[left.start - 1] in ARTICLES)
        if not (left := _ending_at(words, end, known)) or left.kind != right.kind:
            return
        if left.kind == "noun" and words[max(0, left.start - 1)] not in ARTICLES:
            return  # "is the man a doctor or a nurse"
        yield left


def _can_answer(option: Option, words: Sequence[str]) -> bool:
    """Not where the "or" lies in what is asked about: "how many cats or dogs?"."""
    if wanted := ASKS_FOR.get(" ".join(words[:2])):
        return option.kind == wanted
    definite = option.start > 0 and words[option.start - 1] in ("the", "this", "that")
    return "any" not in words and not (words[0] in ("what", "where", "how", "why") and definite)


def choices(words: Sequence[str], known: Container[str]) -> list[str]:
    """Those of the `known` answers that the question offers, in its order: two or more, or none."""
    found = (o for at, word in enumerate(words) if word == "or" for o in _around(words, at, known))
    options = sorted(found, key=lambda option: option.start)
    offered = list(dict.fromkeys(option.answer for option in options))
    return offered if offered[1:] and all(_can_answer(o, words) for o in options) else []


def choices_json(known: Collection[str]) -> dict[str, Any]:
    """For demo/static/browser/choices.js: the answer and kind of every name that is an option."""
    found = {name: _option([name], 0, 1, known) for name in (*known, *listed())}
    options = {name: (option.answer, option.kind) for name, option in found.items() if option}
    limits = {"longest": LONGEST, "furthest": FURTHEST}
    return {"options": options, "articles": ARTICLES, "asksFor": ASKS_FOR, **limits}
