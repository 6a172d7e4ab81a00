from pathlib import Path

import pytest

from san_core.data.example import Example
from san_core.evaluation.outcomes import Outcome


@pytest.fixture
def outcome():
    """Makes an outcome on a 4 x 4 grid. Other keywords describe its example."""

    def make(given="cat", truth="cat", confidence=0.9, peaks=(), widths=(1, 1), **known):
        example = Example(Path(known.pop("photo", "a.png")), "what", truth, **known)
        return Outcome(
            example, given, confidence, 4, peaks, widths[: len(peaks)], unsure=confidence < 0.5
        )

    return make
