"""Files that version 0.1 wrote must open, and answer as they did. Never write these again."""

import json
from pathlib import Path

import numpy as np
import pytest

import san_core

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_format_1_file_answers_as_it_did(name):
    model, expected = san_core.load(HERE / f"{name}.safetensors"), EXPECTED[name]
    found = model.ask(HERE / "photo.png", "What shape is left of the red zeppelin?").to_dict()
    for field in ("answer", "unknown_words", "unsure", "guided"):
        assert found[field] == expected[field]
    assert dict(found["top"]) == pytest.approx(dict(expected["top"]), abs=1e-3)
    np.testing.assert_allclose(found["attention"], expected["attention"], atol=1e-3)
