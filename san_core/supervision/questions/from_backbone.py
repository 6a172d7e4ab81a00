""" "What is this?" and "what bird is this?", answered by the backbone's own names for the photo."""

import random

from san_core.supervision.questions.from_boxes import PICTURE, WHAT_IS_THIS
from san_core.supervision.subject import QuestionAnswer, Subject, fill
from san_core.words.answer_list import ANYTHING
from san_core.words.object_names import plural

OF_A_CATEGORY = (
    "(what/what/what/which/what kind of/what kind of/what type of/what sort of) {category} "
    f"(is this/is this/is this/is that/is it/is shown/can you see/are these)|"
    f"(what/what kind of) {{category}} is in {PICTURE}|"
    "what is (this/the/that) {category} (//called)"
)
OF_ANYTHING = (
    f"{WHAT_IS_THIS}|what (is/is/'s) (this/this/that/it) (///called/thing/object)|"
    "what are (these/those/they)|what am i looking at|name this"
)
ABOUT_ANYTHING = 0.5


def naming(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    if not (names := photo.notes.names):
        return None
    category = ANYTHING if rng.random() < ABOUT_ANYTHING else rng.choice(list(names))
    wordings = OF_ANYTHING if category == ANYTHING else OF_A_CATEGORY
    votes = names[category]
    boxes = photo.notes.found.get(votes[0]) or photo.boxes(votes[0])
    question = fill(wordings, rng, category=rng.choice(category.split("/")))
    if " are " in question:
        votes = tuple(map(plural, votes))
    return QuestionAnswer(
        question, votes[0], (boxes,) if boxes else (), votes=votes, category=category
    )
