"""Which kind of error an answer is, and one line on what went wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

from demo.error_analysis.notes import Note
from san_core.data.boxes import cell_centre, points_at
from san_core.drawing.description import map_titles
from san_core.evaluation.outcomes import Outcome
from san_core.inference.predictor import Model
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
    line = f"{_where_it_looked(outcome, model)} {_what_else(outcome, model)}".strip()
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
    titles = map_titles(model.layers, model.architecture.attention == "parallel")
    first, last, lower = titles[0], titles[-1], titles[-1].lower()
    in_steps = example.two_objects and model.layers > 1
    if outcome.hit(-1):
        if not outcome.right:
            return f"{last} points at the right place, yet the answer is wrong."
        if in_steps and outcome.hit(0):
            return f"{first} finds what the question names, and {lower} the answer."
        return f"{last} points at the right place."
    if outcome.right:
        return f"{last} points elsewhere, so its map does not explain the right answer."
    peak = cell_centre(outcome.peaks[-1], outcome.grid)
    if example.two_objects and points_at(peak, example.steps[0], outcome.grid):
        return f"{last} points at what the question names, not at the answer."
    if in_steps and outcome.hit(0):
        return f"{first} finds what the question names, but {lower} misses the answer."
    if in_steps:
        return f"{first} misses what the question names, and {lower} the answer."
    return f"{last} points at the wrong place."


def _what_else(outcome: Outcome, model: Model) -> str:
    """What helps to explain a wrong answer, beside the maps."""
    example = outcome.example
    if agreeing := example.answers.count(outcome.answer):
        return f"{agreeing} of the {len(example.answers)} people who were asked said the same."
    if example.answer and example.answer not in model.answers:
        return f"“{example.answer}” is not among the answers that it can give."
    if example.two_objects and len(example.steps) > model.layers > 0:
        return f"The question takes {len(example.steps)} looks, and this model has {model.layers}."
    return ""
