"""The nouns of a question and of its answer, found without a tagger.

A noun is a name in the project's lists, or what follows "the", "a", "his" and the like. A wrong
guess costs little: the detector finds no box for it.
"""

from collections.abc import Sequence
from itertools import takewhile

from spacy.lang.en.stop_words import STOP_WORDS

from san_core.data.example import Example
from san_core.data.mentions import ANY_BY_NAME, mentions
from san_core.words.text import tokenize

DETERMINERS = frozenset("the a an this that these those his her its their my your any many".split())
NO_THINGS = frozenset(
    """picture photo photograph image scene view background foreground colour color colours colors
    kind type sort shape size number name time day left right middle centre center corner thing
    things object objects item items room weather main largest biggest smallest yes true false
    white black red green blue yellow brown gray grey orange purple pink silver tan gold beige
    large big small little tall old young""".split()
)
LINKS = frozenset(
    "near inside shown seen held worn made visible found close look looks like say says".split()
)
LONGEST = 3  # words of a name


def _continues_name(word: str) -> bool:
    return word.isalpha() and word not in STOP_WORDS and word not in LINKS and word[-3:] != "ing"


def _name(words: Sequence[str]) -> str:
    """The name that the words start with: "red stethoscope lying on" gives "stethoscope"."""
    run = list(takewhile(_continues_name, words[:LONGEST]))
    return " ".join(word for word in run if word not in NO_THINGS)


def nouns(text: str) -> list[str]:
    """In the order of the text. A listed name is given as its class, so "puppy" as "dog"."""
    words = tokenize(text)
    found: dict[int, str] = {}
    listed: set[int] = set()
    for start, end, kinds in mentions(words, ANY_BY_NAME):
        name = " ".join(words[start:end])
        found[start] = kinds[0] if len(kinds) == 1 else name
        listed.update(range(start, end))
    for at, word in enumerate(words, start=1):
        if word in DETERMINERS and (name := _name(words[at:])):
            head = words.index(name.split()[-1], at)
            if listed.isdisjoint(range(at, head + 1)):
                found[at] = name
    return list(dict.fromkeys(found[at] for at in sorted(found)))


def asked_and_answered(example: Example) -> tuple[list[str], list[str]]:
    """The nouns that the photo should show. After a "no", the question's may well be absent."""
    asked = [] if example.answer in ("no", "0") else nouns(example.question)
    about_colour = not {"color", "colour"}.isdisjoint(tokenize(example.question))
    answered = [] if about_colour else nouns(f"the {example.answer}")
    return [noun for noun in asked if noun not in answered], answered
