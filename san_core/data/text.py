"""Questions to words, words to numbers, and answers to one spelling."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from san_core.errors import InputError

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
    """spaCy's words, in lower case and without punctuation."""
    return [word for chunk in _plain(text).split() for word in _pieces(chunk)]


def question_words(question: str) -> list[str]:
    """The words of a question that is neither empty nor over the limits."""
    if not isinstance(question, str):
        raise InputError("The question must be text.")
    question = " ".join(question.encode(errors="replace").decode().split())
    words = tokenize(question[:MAX_CHARACTERS])
    if len(question) > MAX_CHARACTERS or len(words) > MAX_WORDS:
        raise InputError(
            f"The question is too long: the limit is {MAX_WORDS} words "
            f"and {MAX_CHARACTERS} characters."
        )
    if not words:
        raise InputError(f"The question is empty: type 1 to {MAX_WORDS} words.")
    return words


@lru_cache(maxsize=100_000)
def normalise_answer(answer: str) -> str:
    """One spelling for "The cat." and "cat", and for "two" and "2"."""
    words = _plain(answer).strip().strip('"').rstrip(".!? ").split() or answer.split()
    if len(words) > 1 and words[0] in ("a", "an", "the"):
        words = words[1:]
    return " ".join(_SPELLINGS.get(word, word) for word in words)


class Vocabulary:
    """Words by number. 0 is padding and 1 stands for every unknown word."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(dict.fromkeys([PADDING, UNKNOWN, *words]))
        self.ids = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.ids

    def encode(self, questions: Sequence[Sequence[str]]) -> np.ndarray:
        """(questions, words), padded with 0. A question with no words is one unknown word."""
        tokens = np.zeros((len(questions), max(1, *map(len, questions))), dtype=np.int64)
        tokens[:, 0] = UNKNOWN_ID
        for row, words in zip(tokens, questions, strict=True):
            row[: len(words)] = [self.ids.get(word, UNKNOWN_ID) for word in words]
        return tokens
