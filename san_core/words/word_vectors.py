"""Pretrained word vectors, from a GloVe or word2vec text file or from a spaCy model."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from san_core.errors import InputError


def load_spacy(name: str, **options: Any) -> Any:
    import spacy  # slow to import

    try:
        return spacy.load(name, **options)
    except OSError as error:
        raise InputError(
            f"{name} is neither a file of word vectors nor an installed spaCy model: check the "
            f"path, or run `python -m spacy download {Path(name).name}`."
        ) from error


def _from_text(path: Path) -> Iterator[tuple[str, list[str]]]:
    size = 0
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, start=1):
            fields = line.split()
            if not fields or (
                number == 1 and len(fields) == 2 and line.replace(" ", "").strip().isdigit()
            ):
                continue  # word2vec starts with the table's shape
            size = size or len(fields) - 1
            if len(fields) < size or not size:
                raise ValueError(f"line {number} is short")
            if len(fields) == size + 1:  # a few of GloVe's entries are, or hold, spaces
                yield fields[0], fields[1:]


def _from_spacy(name: str) -> Iterator[tuple[str, np.ndarray]]:
    pipes = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    vocab = load_spacy(name, exclude=pipes).vocab
    for key, row in vocab.vectors.key2row.items():  # the keys go by frequency; the rows do not
        yield vocab.strings[key], vocab.vectors.data[row]


def read_vectors(source: str, wanted: Collection[str], common: int) -> dict[str, np.ndarray]:
    """Vectors of the wanted words, and of the first `common` plain words: the most frequent."""
    entries = _from_text(Path(source)) if Path(source).is_file() else _from_spacy(source)
    vectors = {}
    try:
        for word, values in entries:
            frequent = common > 0 and word.isascii() and word.isalpha() and word.islower()
            common -= frequent
            if frequent or word in wanted:
                vectors[word] = np.array(values, dtype=np.float32)
                if not np.isfinite(vectors[word]).all():
                    raise ValueError(f"the vector of {word!r} is not numbers")
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(
            f"{source} is not a GloVe or word2vec text file, with a word and its numbers on each "
            f"line ({error})."
        ) from error
    if not any(word in vectors for word in wanted):
        raise InputError(f"{source} has a vector for none of the words in the questions.")
    return vectors
