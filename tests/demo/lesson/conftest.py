"""A page whose only models are untrained ones, of every kind that the lesson has to draw."""

from functools import cache

import pytest

from demo import catalogue
from demo.site import Site

KINDS = {
    "scenes": {},
    "scenes-lstm": {"question": "lstm"},
    "scenes-bilstm": {"question": "bilstm", "width": 16},
    "scenes-one-layer": {"layers": 1},
    "scenes-three-layers": {"layers": 3},
    "scenes-parallel": {"attention": "parallel"},
    "scenes-uniform": {"attention": "uniform"},
}


@pytest.fixture
def untrained_site(random_checkpoint, monkeypatch):
    made = cache(lambda name: random_checkpoint(**KINDS[name]))  # once, so a test may change it
    monkeypatch.setattr(catalogue, "shipped_models", lambda: list(KINDS))
    monkeypatch.setattr(catalogue, "read_checkpoint", lambda name, **_: made(name))
    return Site("scenes")
