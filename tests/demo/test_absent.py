"""The answer "not there" is right about an absent thing, in Ask and in Failures alike."""

from dataclasses import replace

import pytest

from demo.answer_json import verdict
from demo.error_analysis.evaluation import evaluate_examples
from demo.photos.album import Album
from san_core import Model


@pytest.mark.filterwarnings("ignore:The model can read too little")
@pytest.mark.parametrize(("said", "right"), [("not there", True), ("red", None)])
def test_only_not_there_is_right_about_an_absent_thing(random_checkpoint, said, right):
    checkpoint, album = random_checkpoint(), Album(None)
    model = Model(replace(checkpoint, answers=(*checkpoint.answers[:-1], "not there")), "tiny")
    checkpoint.network.w_u.bias[model.answers.index(said)] = 1000
    photo = album.photo("scene:1")
    marks = {
        truth.question: verdict(photo, model.ask(photo.source, truth.question)).right
        for truth in photo.questions
    }
    [absent] = [truth.question for truth in photo.questions if truth.absent]
    assert marks.pop(absent) is right
    assert said == "red" or set(marks.values()) == {False}

    evaluation = evaluate_examples(model, album, [photo.ref])
    evaluation.advance()
    [case] = [case for case in evaluation.cases if case.outcome.example.question == absent]
    assert (case.kind == "right") == bool(right)
    assert case.line == "The question is about something that is not there."
