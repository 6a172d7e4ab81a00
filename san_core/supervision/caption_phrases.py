"""A caption as a chain of noun phrases: "two dogs" -lying on- "a red sofa"."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from san_core.words.text import NUMBER_WORDS
from san_core.words.word_vectors import load_spacy

COLOURS = frozenset(
    "white black red green blue yellow brown gray grey orange purple pink silver tan gold".split()
)
# "A group of people" is about the people.
CONTAINERS = frozenset(
    "group couple bunch herd pair lot lots number flock crowd row variety assortment set pile "
    "picture photo image photograph view shot closeup close up kind kinds type types".split()
)
SIDES = ("front", "top", "side", "middle", "back", "edge")  # "in front of" is a link
# One letter for each word: determiner, number, adjective, noun, "and", -ed, -ing, other verb.
LETTERS = {"DT": "d", "PRP$": "d", "CD": "c", "JJ": "a", "NN": "n", "CC": "&", "VBN": "e"}
LETTERS |= {"NNP": "n", "NNS": "n", "NNPS": "n", "VBD": "e", "VBG": "g", "VBZ": "v", "VBP": "v"}
PHRASE = re.compile(r"(?:[dc]+[eg]?)?(?:a(?:&(?=a)|e)?)*n+")


class Phrase(NamedTuple):
    link: tuple[str, ...]  # the words that lead to it: "lying on"
    form: str  # how the link starts: "g" for -ing, "e" for -ed, "v" for another verb, or "-"
    verb: str  # the plain form of that verb: "lie"
    number: int  # 0 where the caption does not count
    adjectives: tuple[str, ...]
    nouns: tuple[str, ...]  # "tennis", "racket"
    plural: bool

    @property
    def head(self) -> str:
        return self.nouns[-1]

    @property
    def name(self) -> str:
        return " ".join(self.nouns)

    @property
    def text(self) -> str:
        return " ".join((*self.adjectives, *self.nouns))

    @property
    def be(self) -> str:
        return "are" if self.plural else "is"


Caption = tuple[Phrase, ...]


def _letter(token: Any) -> str:
    following = token.doc[token.i + 1 : token.i + 2]
    if token.text in COLOURS and following and following[0].tag_.startswith(("NN", "JJ", "CC")):
        return "a"  # taggers often take a colour for a noun
    return LETTERS.get(token.tag_, "-")


def chain(tokens: Sequence[Any]) -> Caption:
    """`tokens` are spaCy's, tagged."""
    letters = "".join(map(_letter, tokens))
    phrases: list[Phrase] = []
    done, carried = 0, None
    for match in PHRASE.finditer(letters):
        last, inside = tokens[match.end() - 1], range(*match.span())
        before_of = [token.text for token in tokens[match.end() :][:1]] == ["of"]
        if before_of and last.text in SIDES:
            continue
        between = range(done, match.start()) if carried is None else carried
        done, carried = match.end(), None
        if before_of and last.text in CONTAINERS:
            carried = between
            continue
        link = [at for at in between if tokens[at].text not in ("is", "are", "that", "while")]
        form = letters[link[0]] if link and letters[link[0]] in "gev" else "-"
        counted = [tokens[at].text for at in inside if tokens[at].text in NUMBER_WORDS]
        phrases.append(
            Phrase(
                tuple(sys.intern(tokens[at].text) for at in link),
                form,
                sys.intern(tokens[link[0]].lemma_) if form != "-" else "",
                NUMBER_WORDS.index(counted[0]) if counted else 0,
                tuple(sys.intern(tokens[at].text) for at in inside if letters[at] in "a&eg"),
                tuple(sys.intern(tokens[at].text) for at in inside if letters[at] == "n"),
                last.tag_.endswith("S"),
            )
        )
    return tuple(phrases)


def read_captions(captions: Iterable[str], tagger: str) -> Iterator[Caption]:
    """`tagger` names a spaCy model of English."""
    english = load_spacy(tagger, exclude=["parser", "senter", "ner"])
    for doc in english.pipe(" ".join(caption.lower().split()) for caption in captions):
        yield chain([token for token in doc if not token.is_punct])
