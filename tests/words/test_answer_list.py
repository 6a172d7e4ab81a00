"""The list of answers, and the choices that a question offers among them."""

from collections import Counter

import pytest

from san_core.system.resources import shipped
from san_core.training.lexicon import PLURALS
from san_core.words.answer_list import all_answers, in_category, phrase, spellings
from san_core.words.choices import choices
from san_core.words.object_names import NAMES
from san_core.words.text import normalise_answer, tokenize


def test_each_name_is_listed_once_and_each_answer_in_the_usual_spelling():
    lines = "".join(file.read_text() for file in (shipped("assets") / "answers").glob("*.txt"))
    names = Counter(lines.replace(", ", "\n").splitlines())
    assert [name for name, count in names.items() if count > 1] == []
    assert [answer for answer in all_answers() if normalise_answer(answer) != answer] == []
    assert 3000 <= len(all_answers()) <= 4000 - PLURALS
    assert [names[0] for names in NAMES.values() if not spellings(names[0])] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sofa", ["couch"]),
        ("sofas", ["couches", "couch"]),
        ("on the table", ["table"]),
        ("glasses", ["glasses"]),
        ("on", ["on"]),
        ("flickr", []),
    ],
)
def test_an_answer_stands_for_its_synonyms_and_plurals(text, expected):
    assert spellings(text) == expected


def test_the_text_side_is_told_an_answer_as_its_group_suits():
    assert [*map(phrase, ("cows", "running", "red", "blicket"))] == [
        "a photo of a cow.",
        "a photo of someone running.",
        "a photo of something red.",
        "a photo of a blicket.",
    ]


def test_a_category_holds_its_own_and_anything_holds_whole_things():
    assert {"owl", "rabbit", "red", "nose"} & {*in_category("bird")} == {"owl"}
    assert {"owl", "rabbit", "red", "nose"} & {*in_category("")} == {"owl", "rabbit"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is this a cat or a dog?", "cat, dog"),
        ("Is this a sofa or a teddy bear?", "couch, teddy bear"),
        ("Is it a hot dog or a dog?", "hot dog, dog"),
        ("Is it a cat, a dog or a bird?", "cat, dog, bird"),
        ("Is the man a doctor or a nurse?", "doctor, nurse"),
        ("Is the cat black or white?", "black, white"),
        ("Is the light red, green or yellow?", "red, green, yellow"),
        ("Is it a red or a blue car?", "red, blue"),
        ("Is it a red car or a blue car?", "red, blue"),
        ("Is this a big dog or a small cat?", "dog, cat"),
        ("Is the cat on the table or on the floor?", "table, floor"),
        ("Is the lamp on or off?", "on, off"),
        ("Is this an apple or an orange?", "apple, orange"),
        ("Is she sitting or standing?", "sitting, standing"),
        ("Are there two or three dogs?", "2, 3"),
        ("What color is it, red or blue?", "red, blue"),
        ("What is he holding, a bat or a racket?", "bat, racket"),
        ("Which is bigger, the cat or the dog?", "cat, dog"),
        ("How many cats or dogs are there?", ""),
        ("Are there any cars or trucks?", ""),
        ("Are there 2 or more dogs?", ""),
        ("What color is the cat or dog?", ""),
        ("Where is the cat or the dog?", ""),
        ("Is this a dog or not?", ""),
        ("Is this a cat or a blicket?", ""),
        ("What is next to the cat?", ""),
        ("or", ""),
    ],
)
def test_a_question_offers_what_it_names_round_its_or(question, expected):
    assert ", ".join(choices(tokenize(question), {*all_answers()})) == expected
