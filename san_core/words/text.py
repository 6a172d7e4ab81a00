"""Questions to words, words to numbers, and answers to one spelling."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from runpy import run_path
from typing import Any

import numpy as np

from san_core.errors import InputError
from san_core.system.messages import Message
from san_core.words.instructions import instructions_json, without_instructions

MAX_WORDS = 60
MAX_CHARACTERS = 600
PADDING, UNKNOWN = "<pad>", "<unk>"
UNKNOWN_ID = 1

NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
).split()
_SPELLINGS = {word: str(number) for number, word in enumerate(NUMBER_WORDS)} | {"grey": "gray"}
_MARKS = str.maketrans("’‘ʼ`´“”_", "'''''\"\" ", "\u200b\u200c\u200d\u2060\ufeff\u00ad")
_IMAGE_MARKER = re.compile(r"<\|?/?(image|img)(here)?[ _]?\d*\|?>")  # as in data for chat models
_ENGLISH = {
    *"what which who where how why when is are the of does do this there can any 's".split()
}
# The ellipsis, ligatures, and full- and half-width forms.
_TYPOGRAPHIC = re.compile("[\u2026\ufb00-\ufb06\uff01-\uffee]+")
_AFTER_A_LETTER = re.compile(r"(and|or|\W+)$")  # the "a" of "A or B" and "a + b" is no article
LIKE_ENGLISH = ("de", "nl", "fr", "es", "it", "pt")  # languages in the same letters
_HAN = re.compile("([\u3400-\u9fff])")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_MARKS)).lower()


@cache
def _tokenizer() -> Callable[[str], Any]:
    import spacy  # slow to import

    return spacy.blank("en").tokenizer


@lru_cache(maxsize=100_000)
def _pieces(chunk: str) -> tuple[str, ...]:
    tokens = (token for token in _tokenizer()(chunk) if any(map(str.isalnum, token.text)))
    return tuple("'s" if token.i and token.text == "s" else token.text for token in tokens)  # whats


def tokenize(text: str) -> list[str]:
    """spaCy's words, in lower case, without punctuation or an instruction on how to answer."""
    asked = without_instructions(_IMAGE_MARKER.sub(" ", _plain(text)))
    return [word for chunk in asked.split() for word in _pieces(chunk)]


def question_words(question: str) -> list[str]:
    """The words of a question that is neither empty nor over the limits."""
    if not isinstance(question, str):
        raise InputError("The question must be text.")
    lines = question.encode(errors="replace").decode().splitlines()
    question = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    words = tokenize(question[:MAX_CHARACTERS])
    if len(question) > MAX_CHARACTERS or len(words) > MAX_WORDS:
        raise InputError(
            Message(
                "The question is too long: the limit is {0} words and {1} characters.",
                MAX_WORDS,
                MAX_CHARACTERS,
            )
        )
    if not words:
        raise InputError(Message("The question is empty: type 1 to {0} words.", MAX_WORDS))
    return words


@lru_cache(maxsize=100_000)
def normalise_answer(answer: str) -> str:
    """One spelling for "The cat." and "cat", and for "two" and "2"."""
    # NFKC of the whole would make 102 of 10², and h2o of H₂O.
    text = _TYPOGRAPHIC.sub(lambda run: unicodedata.normalize("NFKC", run[0]), answer)
    text = unicodedata.normalize("NFC", text.translate(_MARKS)).lower().strip().rstrip(".!? ")
    if text.startswith('"') and text.endswith('"') and text.count('"') == 2:  # but 12" is a length
        text = text[1:-1].rstrip(".!? ")
    words = text.split() or answer.split()
    if len(words) > 1 and words[0] in ("a", "an", "the") and not _AFTER_A_LETTER.match(words[1]):
        words = words[1:]
    return " ".join(_SPELLINGS.get(word, word) for word in words)


def typed_answer(answer: str) -> str:
    """A normalised answer without what a data frame or a spreadsheet did to it."""
    whole = re.fullmatch(r"(-?\d+)(\.0+|,0)", answer)
    return whole[1] if whole else {"true": "yes", "false": "no"}.get(answer, answer)


@cache
def function_words(language: str = "en") -> frozenset[str]:
    """The file is run alone, since importing its package takes three seconds for French."""
    file = files("spacy") / "lang" / language / "stop_words.py"
    return frozenset(run_path(str(file))["STOP_WORDS"])


def _in_another_language(words: Sequence[str]) -> bool:
    """By its small words, since pretrained vectors know "ist" and "das" too."""
    english, *others = (
        sum(word in function_words(language) for word in words)
        for language in ("en", *LIKE_ENGLISH)
    )
    return max(others) > max(english, 1)


def split_characters(words: Iterable[str]) -> list[str]:
    """Chinese has no spaces, so each of its characters counts as a word."""
    return [piece for word in words for piece in _HAN.split(word) if any(map(str.isalnum, piece))]


class Vocabulary:
    """Words by number. 0 is padding and 1 stands for every unknown word."""

    def __init__(self, words: Iterable[str], characters: bool = False) -> None:
        self.characters = characters  # whether Chinese was split into characters for it
        self.words = tuple(dict.fromkeys([PADDING, UNKNOWN, *words]))
        self.ids = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.ids

    @classmethod
    def of_split(cls, words: Sequence[str]) -> "Vocabulary":
        """Of words that have been through `split_characters`."""
        return cls(words, any(map(_HAN.match, words)))

    def read(self, words: Sequence[str]) -> list[str]:
        """A question's words, split as the training questions' were."""
        return split_characters(words) if self.characters else list(words)

    def unknown_in(self, question: str) -> list[str]:
        return [word for word in self.read(tokenize(question)) if word not in self]

    def mostly_lacks(self, question: str) -> bool:
        """Half of the words or more, or a question that is plainly not in the model's English."""
        words, unknown = self.read(tokenize(question)), len(self.unknown_in(question))
        if (
            "what" in self
            and not self.characters
            and len(words) > 2
            and (
                (unknown and _ENGLISH.isdisjoint(words))
                or ("what" not in words and _in_another_language(words))
            )
        ):
            return True
        return 2 * unknown >= max(3, len(words))

    def misses_meaning_of(self, question: str) -> bool:
        """Whether a word that matters is unknown, so that any answer is a guess."""
        unknown = set(self.unknown_in(question))
        return bool(unknown and unknown - function_words()) or self.mostly_lacks(question)

    def encode(self, questions: Sequence[Sequence[str]]) -> np.ndarray:
        """(questions, words), padded with 0. A question with no words is one unknown word."""
        tokens = np.zeros((len(questions), max(1, *map(len, questions))), dtype=np.int64)
        tokens[:, 0] = UNKNOWN_ID
        for row, words in zip(tokens, questions, strict=True):
            row[: len(words)] = [self.ids.get(word, UNKNOWN_ID) for word in words]
        return tokens


def text_json() -> dict[str, Any]:
    """The tables by which demo/static/browser/words.js reads a question as this file does."""
    spacy: Any = _tokenizer()
    searches = ("prefix_search", "suffix_search", "infix_finditer", "url_match")
    specials = {text: tokens for text, tokens in spacy.rules.items() if text == text.lower()}
    return {
        **{name.partition("_")[0]: getattr(spacy, name).__self__ for name in searches},
        "specials": {text: [token.text for token in spacy(text)] for text in specials},
        "marks": {chr(mark): chr(plain) if plain else "" for mark, plain in _MARKS.items()},
        "imageMarker": _IMAGE_MARKER,
        "han": _HAN,
        "english": sorted(_ENGLISH),
        "functionWords": [sorted(function_words(code)) for code in ("en", *LIKE_ENGLISH)],
        "maxWords": MAX_WORDS,
        "maxCharacters": MAX_CHARACTERS,
        "instructions": instructions_json(),
    }
