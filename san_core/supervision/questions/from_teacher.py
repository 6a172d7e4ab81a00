"""The questions that the teacher answered, in fresh words. Its answers are model labels."""

import random

from san_core.data.dataset import TeacherLabel
from san_core.data.example import Box
from san_core.data.mentions import named
from san_core.supervision.subject import QuestionAnswer, Subject, fill
from san_core.supervision.teacher_questions import TOPICS
from san_core.words.object_names import FEMALE, MALE

PRONOUNS = 0.25  # of questions about a person
ABOUT_THE_THING = 0.15  # of the others say "it"


def naming(photo: Subject, kind: str, rng: random.Random) -> dict[str, str]:
    """`thing` and `whose`, for a topic's wordings."""
    name = photo.call(kind, rng) if kind else ""
    if kind == "person" and rng.random() < PRONOUNS:
        female = name in FEMALE or (name not in MALE and rng.random() < 0.5)
        return {"thing": "she", "whose": "her"} if female else {"thing": "he", "whose": "his"}
    if kind != "person" and photo.kinds[:1] == [kind] and rng.random() < ABOUT_THE_THING:
        return {"thing": "it", "whose": "its"}
    thing = fill("(the/the/the/the/this) {name}", rng, name=name)
    return {"thing": thing, "whose": f"{thing}'s"}


def _answer_boxes(photo: Subject, answer: str) -> tuple[Box, ...]:
    kinds = named(answer.split(), photo.kinds) or [answer]
    return photo.boxes(kinds[0])


def _question(photo: Subject, label: TeacherLabel, rng: random.Random) -> QuestionAnswer:
    topic, start = TOPICS[label.topic], photo.boxes(label.kind)
    question = fill(topic.wordings, rng, **naming(photo, label.kind, rng))
    if label.topic == "shirt":
        steps = (start, photo.boxes("shirt") or start)
    else:
        steps = (start, start if topic.own else _answer_boxes(photo, label.answer))
    return QuestionAnswer(question, label.answer, steps[:1] if steps[0] == steps[1] else steps)


def questions(photo: Subject, most: int, rng: random.Random) -> list[QuestionAnswer]:
    labels = [label for label in photo.notes.teacher_labels if label.kind in ("", *photo.kinds)]
    return [_question(photo, label, rng) for label in rng.sample(labels, min(most, len(labels)))]
