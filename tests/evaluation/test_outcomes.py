"""Scoring in batches, against asking one question at a time."""

import numpy as np
import pytest

from san_core.data.readers import read_data
from san_core.evaluation import outcomes
from san_core.evaluation.outcomes import features_for, predict
from san_core.predictor import Model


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
