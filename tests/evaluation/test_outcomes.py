"""Scoring in batches, against asking one question at a time."""

import numpy as np
import pytest

from san_core.data.readers import read_data
from san_core.evaluation import outcomes
from san_core.evaluation.outcomes import features_for, predict
from san_core.inference.predictor import Model


@pytest.mark.parametrize("variant", [{}, {"question": "lstm", "layers": 3}, {"attention": "none"}])
def test_a_batch_gives_what_ask_gives(random_checkpoint, scene_table, monkeypatch, variant):
    monkeypatch.setattr(outcomes, "PHOTOS_PER_BATCH", 3)
    monkeypatch.setattr(outcomes, "QUESTIONS_PER_PHOTO", 2)
    checkpoint, examples = random_checkpoint(**variant), read_data(scene_table).examples[::-7]
    found = predict(checkpoint, examples, features_for(checkpoint, examples, progress=False))
    model = Model(checkpoint, "tiny")
    for example, outcome in zip(examples, found, strict=True):
        asked = model.ask(example.photo, example.question)
        maps = asked.attention.reshape(-1, 16)
        assert (outcome.example, outcome.answer) == (example, asked.answer)
        assert outcome.confidence == pytest.approx(asked.top[0][1], abs=1e-3)
        assert maps[range(len(maps)), outcome.peaks] == pytest.approx(maps.max(axis=1), abs=1e-4)
        assert outcome.widths == pytest.approx(np.prod(maps**-maps, axis=1), rel=1e-3)


@pytest.mark.parametrize(
    ("given", "peaks", "boxed", "kind"),
    [
        ("dog", (0, 3), True, "right region"),
        ("dog", (3, 12), True, "wrong region"),  # rows and columns are not swapped
        ("cat", (0, 12), True, ""),
        ("dog", (0, 3), False, ""),
        ("dog", (), True, ""),
    ],
)
def test_a_wrong_answer_is_sorted_by_where_the_last_layer_looked(
    outcome, given, peaks, boxed, kind
):
    top_right = (((0.8, 0, 1, 0.2),),)
    assert outcome(given, peaks=peaks, steps=top_right * boxed).error_kind == kind


@pytest.mark.parametrize(
    ("cells", "peaks", "hits"),
    [
        ((0,), (0, 3), (True, False)),  # one step belongs to every layer
        ((None, 3), (3, 3), (None, True)),  # only the answer has a box
        ((0, None), (0, 0), (True, None)),
        ((0, 1, 3), (0, 3), (True, True)),  # with too few layers, the last takes the answer
        ((0, 3), (0, 1, 3), (True, True)),  # with too many, it stays on the answer
        ((0, 3), (0,), (True, False)),  # a lone layer is scored for both steps
        ((0, 3), (3,), (False, True)),
    ],
)
def test_the_first_and_last_layer_are_scored_on_their_own_boxes(outcome, cells, peaks, hits):
    """Each step's box lies in one cell of the top row."""
    steps = tuple(() if n is None else ((n / 4 + 0.1, 0.1, n / 4 + 0.15, 0.15),) for n in cells)
    scored = outcome(peaks=peaks, steps=steps)
    assert (scored.hit(0), scored.hit(-1)) == hits
