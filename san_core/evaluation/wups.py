"""WUPS (Malinowski and Fritz, 2014): partial credit for an answer that is near in meaning."""

import io
import os
import warnings
from collections.abc import Sequence
from functools import cache
from math import prod
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import NOUN, WordNetCorpusReader

from san_core.evaluation.outcomes import Outcome
from san_core.evaluation.rates import Rate, rate

THRESHOLDS = (0.9, 0.0)
PENALTY = 0.1  # of a similarity below the threshold
LEXICOGRAPHER_FILES = 45


class _Nouns(WordNetCorpusReader):
    """NLTK's reader, less what Debian's WordNet lacks and WUPS does not use."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{n} {n} 0\n" for n in range(LEXICOGRAPHER_FILES)))
        return io.StringIO() if file in ("index.adj", "index.adv") else super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need a map between versions."""


@cache
def wordnet() -> WordNetCorpusReader | None:
    """The WordNet in WNSEARCHDIR (by default Debian's), or else NLTK's. None without either."""
    folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    if (folder / "data.noun").is_file():
        nltk.data.path.append(str(folder))  # NLTK reads nothing outside its path
        with warnings.catch_warnings(action="ignore"):  # of the missing other languages
            return _Nouns(str(folder), None)
    try:
        nltk.corpus.wordnet.ensure_loaded()
    except LookupError:
        return None
    return nltk.corpus.wordnet


@cache
def similarity(one: str, other: str) -> float:
    """The highest Wu-Palmer similarity between a noun sense of each."""
    if one == other:
        return 1.0
    reader = wordnet()
    assert reader is not None, "check wordnet() first"
    senses, others = (reader.synsets(term.replace(" ", "_"), NOUN) for term in (one, other))
    return max((a.wup_similarity(b) or 0.0 for a in senses for b in others), default=0.0)


def wups(answer: str, truth: str, threshold: float) -> float:
    """An answer may be a set, with commas between its members."""

    def credit(given: str, true: str) -> float:
        found = similarity(given, true)
        return found if found >= threshold else PENALTY * found

    answers, truths = ([term.strip() for term in text.split(",")] for text in (answer, truth))
    return min(
        prod(max(credit(a, t) for t in truths) for a in answers),
        prod(max(credit(a, t) for a in answers) for t in truths),
    )


def wups_rates(outcomes: Sequence[Outcome]) -> dict[str, Rate]:
    """By threshold. Empty without WordNet."""
    if wordnet() is None:
        return {}
    return {
        str(threshold): rate(wups(o.answer, o.example.answer, threshold) for o in outcomes)
        for threshold in THRESHOLDS
    }
