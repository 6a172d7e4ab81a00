"""Which kind of error an answer is, and one line on what went wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

from demo.error_analysis.notes import Note
from san_core.data.boxes import cell_centre, points_at
from san_core.drawing.description import map_titles
from san_core.evaluation.outcomes import Outcome
from san_core.inference.predictor import Model
from san_core.system.messages import Message, joined
from san_core.words.answer_list import NOT_THERE

# The paper's four kinds, then errors that have neither a box nor a note, then successes.
KINDS = ("wrong region", "right region", "ambiguous", "wrong label", "unsorted", "right")


@dataclass(frozen=True, slots=True)
class Diagnosis:
    photo: str  # a reference: see photos/album.py
    outcome: Outcome
    label: str  # what the answer is scored against; empty where no answer would be right
    kind: str
    line: str
    noted: bool = False  # the kind and the line are a note's, not computed


def diagnose(photo: str, outcome: Outcome, model: Model, notes: Sequence[Note] = ()) -> Diagnosis:
    label = outcome.example.answer
    for note in notes:
        if outcome.answer in note.answers:
            return Diagnosis(photo, outcome, note.label or label, note.kind, note.text, noted=True)
    if outcome.right:
        return Diagnosis(photo, outcome, label, "right", _where_it_looked(outcome, model))
    line = joined(" ", _where_it_looked(outcome, model), _what_else(outcome, model))
    return Diagnosis(photo, outcome, label, outcome.error_kind or "unsorted", line)


def _where_it_looked(outcome: Outcome, model: Model) -> str:
    example = outcome.example
    if example.answer == NOT_THERE or (not example.answer and NOT_THERE in model.answers):
        return "The question is about something that is not there."
    if not example.answer:
        return "The question is about something that is not there, but the model must answer."
    if not outcome.peaks:
        return "This model has no attention."
    if outcome.hit(-1) is None:
        return "No box says where to look, so the maps are not judged."
    count, parallel = model.layers, model.architecture.attention == "parallel"
    first, last = (map_titles(count, parallel)[at] for at in (0, -1))
    lower = Message("glimpse {0}", count) if parallel else Message("layer {0}", count)
    in_steps = example.two_objects and model.layers > 1
    if outcome.hit(-1):
        if not outcome.right:
            return Message("{0} points at the right place, yet the answer is wrong.", last)
        if in_steps and outcome.hit(0):
            return Message("{0} finds what the question names, and {1} the answer.", first, lower)
        return Message("{0} points at the right place.", last)
    if outcome.right:
        return Message("{0} points elsewhere, so its map does not explain the right answer.", last)
    peak = cell_centre(outcome.peaks[-1], outcome.grid)
    if example.two_objects and points_at(peak, example.steps[0], outcome.grid):
        return Message("{0} points at what the question names, not at the answer.", last)
    if in_steps and outcome.hit(0):
        return Message(
            "{0} finds what the question names, but {1} misses the answer.", first, lower
        )
    if in_steps:
        return Message("{0} misses what the question names, and {1} the answer.", first, lower)
    return Message("{0} points at the wrong place.", last)


def _what_else(outcome: Outcome, model: Model) -> str:
    """What helps to explain a wrong answer, beside the maps."""
    example = outcome.example
    if agreeing := example.answers.count(outcome.answer):
        return Message(
            "{0} of the {1} people who were asked said the same.", agreeing, len(example.answers)
        )
    if example.answer and example.answer not in model.answers:
        return Message("“{0}” is not among the answers that it can give.", example.answer)
    if example.two_objects and len(example.steps) > model.layers > 0:
        return Message(
            "The question takes {0} looks, and this model has {1}.",
            len(example.steps),
            model.layers,
        )
    return ""
