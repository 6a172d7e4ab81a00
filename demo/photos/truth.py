"""The ground truth of a question, and whether an answer matches it."""

from dataclasses import dataclass
from typing import Self

from san_core import scenes
from san_core.data.example import Steps
from san_core.words.answer_list import NOT_THERE
from san_core.words.text import normalise_answer, typed_answer


@dataclass(frozen=True)
class Truth:
    """A question whose answer is known."""

    question: str
    answer: str | None  # None where only NOT_THERE is right: the colour of an absent dog
    steps: Steps = ()
    absent: bool = False  # it asks about something that is not in the photo
    type: str = ""

    @classmethod
    def of_scene(cls, question: scenes.Question) -> Self:
        return cls(question.text, question.answer, question.steps, type=question.type)


def comparable(answer: str) -> str:
    return typed_answer(normalise_answer(answer))


def is_right(answer: str, truth: Truth | None) -> bool | None:
    """None where no answer is known, or the question takes an absent thing for granted."""
    if truth and truth.absent and answer == NOT_THERE:
        return True
    if truth is None or truth.answer is None:
        return None
    return comparable(answer) == comparable(truth.answer)
