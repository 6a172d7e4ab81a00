"""WUPS on the real WordNet."""

import nltk
import pytest

from san_core.evaluation import wups as module
from san_core.evaluation.wups import similarity, wordnet, wups, wups_rates

needs_wordnet = pytest.mark.skipif(wordnet() is None, reason="WordNet is not installed")

# Wu-Palmer is 2 * depth(nearest shared ancestor) / (depth(one) + depth(other)), the root being 1.
DOG_CAT = 2 * 12 / (14 + 14)  # both are two steps below carnivore
CARTON_BOX = 2 * 8 / (9 + 8)  # a carton is a box


@needs_wordnet
@pytest.mark.parametrize(  # the first three are the examples of Malinowski and Fritz (2014)
    ("one", "other", "expected"),
    [
        ("curtain", "blinds", 0.94),
        ("carton", "box", 0.94),
        ("stove", "fire extinguisher", 0.82),
        ("sofa", "couch", 1),
        ("chairs", "chair", 1),
        ("2", "two", 1),
        ("xyzzy", "xyzzy", 1),
        ("xyzzy", "chair", 0),
        ("quickly", "slowly", 0),
        ("", "chair", 0),
    ],
)
def test_similarity_of_two_words(one, other, expected):
    assert similarity(one, other) == pytest.approx(expected, abs=0.005)


@needs_wordnet
def test_below_the_threshold_a_tenth_is_kept():
    assert wups("dog", "cat", 0.0) == pytest.approx(DOG_CAT)
    assert wups("dog", "cat", 0.9) == pytest.approx(DOG_CAT / 10)
    assert wups("carton", "box", 0.9) == pytest.approx(CARTON_BOX)


@needs_wordnet
def test_a_set_loses_for_a_missing_member_and_for_an_extra_one():
    assert wups("cat, dog", "dog,cat", 0.9) == 1
    assert wups("dog", "dog, cat", 0.0) == pytest.approx(DOG_CAT)
    assert wups("dog, cat", "dog", 0.9) == pytest.approx(DOG_CAT / 10)


@needs_wordnet
def test_the_rate_is_the_mean_over_questions(outcome):
    found = wups_rates([outcome("cat"), outcome("dog"), outcome("xyzzy")])
    assert found["0.0"]["percent"] == round(100 * (1 + DOG_CAT) / 3, 2)
    assert found["0.9"]["percent"] == round(100 * (1 + DOG_CAT / 10) / 3, 2)


def test_without_wordnet_there_is_no_figure(outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    monkeypatch.setattr(nltk.data, "path", [])
    unloaded = nltk.corpus.util.LazyCorpusLoader("wordnet", module.WordNetCorpusReader, None)
    monkeypatch.setitem(vars(nltk.corpus), "wordnet", unloaded)
    monkeypatch.setattr(module, "wordnet", wordnet.__wrapped__)
    assert wups_rates([outcome()]) == {}
