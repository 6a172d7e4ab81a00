"""How the questions about photos from outside COCO are read and marked."""

import csv
from collections import Counter

import pytest

from benchmarks import outside
from san_core.errors import InputError


@pytest.fixture
def folder(tmp_path):
    for row in csv.DictReader(outside.QUESTIONS.read_text().splitlines()):
        (tmp_path / f"{row['photo']}_Paper_lantern.jpg").touch()
    return tmp_path


def test_a_hundred_photos_have_three_questions_each_and_one_for_their_class(folder):
    questions = outside.questions(folder)
    assert Counter(Counter(question.photo for question in questions).values()) == {4: 100}
    assert questions[-1].answers == ("paper lantern", "paper", "lantern")


def test_a_missing_photo_is_named(folder):
    (photo := min(folder.iterdir())).unlink()
    with pytest.raises(InputError, match=photo.name[:9]):
        outside.questions(folder)


def test_the_class_counts_apart_and_sure_answers_by_themselves(folder):
    questions = outside.questions(folder)
    name, colour, relation = questions[:3]
    replies = [(f"The {name.answer}", True), ("no", True), (f"{relation.answer}s", False)]
    found = outside.scores([name, colour, relation, questions[-1]], [*replies, ("lanterns", True)])
    percents = {key: round(rate["percent"]) for key, rate in found.items()}
    kinds = {"name": 100, "colour": 0, "relation": 100, "class": 100}
    assert percents == kinds | {"all": 67, "shown_as_sure": 67, "right_when_sure": 50}
