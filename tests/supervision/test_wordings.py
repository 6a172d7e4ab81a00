"""Absent things, denials, choices and the teacher's questions, on two made-up photos."""

import random
from pathlib import Path

import pytest

from san_core.data.dataset import DataSet, PhotoNotes, TeacherLabel
from san_core.data.things import Thing
from san_core.errors import InputError
from san_core.supervision.habits import study
from san_core.supervision.questions import from_teacher, wordings
from san_core.supervision.subject import NOWHERE, NOWHERE_AS_SAID, Subject
from san_core.supervision.teacher_labels import with_teacher_labels

BOX, GRASS = (0.2, 0.2, 0.7, 0.7), (0.0, 0.7, 1.0, 1.0)


def subject(kind, *labels, **notes):
    known = PhotoNotes("train", {kind: (BOX,)}, teacher_labels=labels, **notes)
    return Subject(known, (), study([], []), {Thing(kind, BOX): "brown"})


def made(maker, *photos):
    rng = random.Random(0)
    return {q.question: q for _ in range(600) if (q := maker(*photos, rng))}


def test_only_the_other_photos_thing_is_not_there():
    questions = made(wordings.absent, subject("cow"), subject("bus"))
    assert questions["what color is the bus"][1:3] == ("not there", (NOWHERE,))
    assert all("bus" in question for question in questions)


@pytest.mark.parametrize("maker", [wordings.absent, wordings.denial, wordings.choice])
def test_a_thing_that_may_be_there_is_never_taught_as_absent(maker):
    cow, bus = (subject(kind, doubtful=frozenset({"cow", "bus"})) for kind in ("cow", "bus"))
    assert made(maker, cow, bus) == {}


def test_a_denial_is_true_of_what_is_absent_and_open_where_people_differ():
    questions = made(wordings.denial, subject("cow"), subject("bus"))
    assert questions["is there no bus"][1:3] == ("yes", (NOWHERE_AS_SAID,))
    assert questions["is there no cow"][1:3] == ("no", ((BOX,),))
    assert questions["isn't there a cow"].votes == ("yes", "no")


def test_a_choice_has_the_right_answer_in_either_place():
    questions = made(wordings.choice, subject("cow"), subject("bus"))
    assert {"is this a cow or a bus", "is this a bus or a cow"} <= questions.keys()
    assert {question.answer for question in questions.values()} == {"cow"}


def test_the_teachers_answer_is_looked_for_on_the_thing_or_where_it_lies():
    labels = TeacherLabel("doing", "cow", "eating"), TeacherLabel("standing", "cow", "grass")
    cow = subject(
        "cow", *labels, TeacherLabel("doing", "dog", "lying down"), found={"grass": (GRASS,)}
    )
    questions = from_teacher.questions(cow, 9, random.Random(0))
    assert {q.answer: q.steps for q in questions} == {
        "eating": ((BOX,),),
        "grass": ((BOX,), (GRASS,)),
    }


def test_the_teachers_labels_are_cleaned_and_reach_training_photos_only(tmp_path):
    rows = ["doing,cow,eating grass,0.5", "where,cow,in the field,0.3", "behind,cow,trees,0.4"]
    rows += ["behind,cow,fence,0.05", "doing,cow,cow,0.9", "top,cow,flickr,0.9"]
    lines = [f"{number},{row}" for number in (7, 21) for row in rows]
    (file := tmp_path / "told.csv").write_text(
        "\n".join(["photo,topic,thing,answer,probability", *lines])
    )
    parts = {Path("COCO_train2014_000007.jpg"): "train", Path("COCO_val2014_000021.jpg"): "val"}
    data = DataSet("two", [], {photo: PhotoNotes(part, {}) for photo, part in parts.items()})
    trained, held_out = with_teacher_labels(data, str(file)).notes.values()
    assert [label.answer for label in trained.teacher_labels] == ["eating", "field", "tree"]
    assert held_out.teacher_labels == ()
    with pytest.raises(InputError, match="Cannot read"):
        with_teacher_labels(data, str(tmp_path / "none.csv"))
