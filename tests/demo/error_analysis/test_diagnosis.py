from pathlib import Path

import pytest

from demo.error_analysis.diagnosis import diagnose
from demo.error_analysis.notes import Note
from san_core.data.example import Example
from san_core.evaluation.outcomes import Outcome
from san_core.inference.predictor import Model

# On a 4x4 grid, the named thing lies in region 0, the answer in 15, and region 3 is empty.
NAMED, ANSWER, EMPTY = 0, 15, 3
STEPS = (((0.05, 0.05, 0.2, 0.2),), ((0.8, 0.8, 0.95, 0.95),))


def outcome(answer, peaks, label="red", steps=STEPS, **more):
    return Outcome(Example(Path(), "?", label, steps=steps, **more), answer, 0.5, 4, peaks, ())


@pytest.fixture(scope="module")
def model(random_checkpoint):
    return Model(random_checkpoint(), "tiny")


@pytest.mark.parametrize(
    ("found", "kind", "line"),
    [
        (outcome("red", (NAMED, ANSWER)), "right", "names, and layer 2 the answer"),
        (outcome("red", (EMPTY, ANSWER)), "right", "Layer 2 points at the right place."),
        (outcome("red", (NAMED, EMPTY)), "right", "does not explain"),
        (outcome("blue", (EMPTY, ANSWER)), "right region", "right place, yet"),
        (outcome("blue", (NAMED, EMPTY)), "wrong region", "but layer 2 misses the answer"),
        (outcome("blue", (NAMED, NAMED)), "wrong region", "names, not at the answer"),
        (outcome("blue", (ANSWER, EMPTY)), "wrong region", "Layer 1 misses"),
        (outcome("blue", (NAMED, EMPTY), steps=STEPS[1:]), "wrong region", "the wrong place"),
        (outcome("blue", (NAMED, ANSWER), steps=()), "unsorted", "No box"),
        (outcome("blue", (NAMED, ANSWER), steps=(STEPS[0], ())), "unsorted", "No box"),
        (outcome("blue", (NAMED, ANSWER), label="", steps=()), "unsorted", "not there"),
        (outcome("blue", ()), "unsorted", "no attention"),
        (outcome("blue", (NAMED, ANSWER), label="tripod"), "right region", "“tripod” is not among"),
        (outcome("blue", (NAMED, EMPTY), steps=STEPS[:1] + STEPS), "wrong region", "takes 3 looks"),
        (
            outcome("blue", (NAMED, ANSWER), answers=("red",) * 7 + ("blue",) * 3),
            "right region",
            "3 of the 10 people",
        ),
    ],
)
def test_the_kind_and_the_line_follow_from_the_peaks_and_the_boxes(model, found, kind, line):
    diagnosis = diagnose("scene:1", found, model)
    assert (diagnosis.kind, diagnosis.noted) == (kind, False)
    assert line in diagnosis.line


def test_glimpses_are_not_called_layers(random_checkpoint):
    parallel = Model(random_checkpoint(attention="parallel"), "parallel")
    line = diagnose("scene:1", outcome("blue", (NAMED, EMPTY)), parallel).line
    assert line == "Glimpse 1 finds what the question names, but glimpse 2 misses the answer."


def test_a_note_holds_only_for_the_answers_that_it_is_about(model):
    notes = [Note("scene:1", "?", ["blue"], "ambiguous", "It is purple.")]
    noted = diagnose("scene:1", outcome("blue", (NAMED, ANSWER)), model, notes)
    assert (noted.kind, noted.line, noted.noted) == ("ambiguous", "It is purple.", True)
    for answer, kind in (("green", "right region"), ("red", "right")):
        other = diagnose("scene:1", outcome(answer, (NAMED, ANSWER)), model, notes)
        assert (other.kind, other.noted) == (kind, False)
