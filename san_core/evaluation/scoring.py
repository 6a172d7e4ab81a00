"""Scoring a model on a part of a data set."""

from san_core.checkpoint import Checkpoint
from san_core.data.dataset import DataSet
from san_core.errors import InputError
from san_core.evaluation.outcomes import features_for, predict
from san_core.evaluation.report import Report, summarise


def evaluate(
    model: Checkpoint,
    data: DataSet,
    part: str,
    question_only: Checkpoint | None = None,
    progress: bool = True,
) -> Report:
    if not (examples := data.part(part)):
        raise InputError(f"{data.name} has no {part} rows: choose another --part.")
    outcomes = predict(model, examples, features_for(model, examples, progress), progress=progress)
    blind = (
        predict(question_only, examples, features_for(question_only, examples))
        if question_only
        else ()
    )
    return {"data": data.name, "part": part} | summarise(model, outcomes, blind)
