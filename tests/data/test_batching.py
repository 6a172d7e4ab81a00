import random
from pathlib import Path

import pytest

from san_core.data.batching import bucket_batches, split_questions, tokens_of
from san_core.data.example import Example
from san_core.words.text import Vocabulary


def test_a_photos_questions_are_cut_into_few_visits_of_like_length():
    groups = split_questions(range(25), most=12)
    assert list(map(len, groups)) == [9, 8, 8]
    assert sorted(question for group in groups for question in group) == list(range(25))


@pytest.mark.parametrize("count", [1, 7, 500])
def test_every_visit_is_in_exactly_one_batch_of_about_the_size(count):
    rng = random.Random(count)
    lengths = [rng.randint(1, 12) for _ in range(count)]
    batches = bucket_batches(lengths, 64, rng)
    assert sorted(group for batch in batches for group in batch) == list(range(count))
    assert all(0 < sum(lengths[group] for group in batch) < 2 * 64 for batch in batches)
    assert len(batches) == pytest.approx(sum(lengths) / 64, rel=0.1, abs=1)


def test_tokens_are_a_table_of_photos_by_questions():
    groups = [
        [Example(Path(photo), question, "yes") for question in questions]
        for photo, questions in (("a", ["red cat", "cat"]), ("b", ["Red?"]))
    ]
    tokens = tokens_of(groups, Vocabulary(["red", "cat"]))
    assert tokens.tolist() == [[[2, 3], [3, 0]], [[2, 0], [1, 0]]]
