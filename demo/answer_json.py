"""What the page gets back when it asks a question."""

from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from demo.error_analysis.notes import notes_on
from demo.photos.photo import Photo
from demo.photos.truth import Truth, is_right
from san_core.inference.result import Result


class Verdict(NamedTuple):
    truth: Truth | None
    right: bool | None
    note: str  # as under Failures, where a note explains this answer's mark


def verdict(photo: Photo, result: Result) -> Verdict:
    truth, text = photo.truth(result.question), ""
    for note in notes_on(photo.ref, truth.question) if truth else ():
        if truth and result.answer in note.answers:
            truth, text = replace(truth, answer=note.label or truth.answer), note.text
    return Verdict(truth, is_right(result.answer, truth), text)


def answer_json(result: Result, photo: Photo) -> dict[str, Any]:
    """What the viewer draws, with the photo's credit and the ground truth."""
    truth, right, note = verdict(photo, result)
    return {
        **result.describe(),
        "attention": result.attention.astype(np.float64).round(6).tolist(),
        "alt": photo.alt,
        "credit": photo.credit,
        "words": result.words,
        "truth": truth and asdict(truth),
        "unmarked": photo.why_unmarked(result.question),
        "plain": photo.plainly(result.question),
        "right": right,
        "note": note,
    }
