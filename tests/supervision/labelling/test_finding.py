"""Which nouns are looked for, and which of the detector's boxes are kept."""

from pathlib import Path

import pytest
import torch

from san_core.data.things import Thing
from san_core.supervision.labelling.finding import LEAST_QUOTA, Finding, find, within_quota
from san_core.supervision.labelling.nouns import nouns

LEFT, NEARLY_LEFT, RIGHT = (0.0, 0.0, 0.5, 0.5), (0.0, 0.0, 0.5, 0.625), (0.5, 0.0, 1.0, 0.5)
WHOLE = (0.0, 0.0, 1.0, 1.0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What is the puppy doing in this picture?", ["dog"]),
        ("Is the red stethoscope lying on a night stand?", ["stethoscope", "nightstand"]),
        ("What is on her head?", ["head"]),
        ("Can you tell the time?", []),
    ],
)
def test_the_nouns_of_a_question(text, expected):
    assert nouns(text) == expected


def kept(scores, mentioned=(), drawn=None):
    """`scores` are a hat's and a cap's, for each box."""
    boxes = torch.tensor([LEFT, NEARLY_LEFT, RIGHT, WHOLE])
    found = find(boxes, torch.tensor(scores).T, ["hat", "cap"], mentioned, drawn or {})
    return [(f.thing.kind, f.thing.box if f.sure else "doubtful") for f in found]


def test_each_thing_gets_one_box_and_never_the_whole_photo():
    assert kept([[0.5, 0.4, 0.3, 0.55], [0] * 4]) == [("hat", LEFT), ("hat", RIGHT)]


def test_a_weak_or_second_best_name_needs_a_mention():
    scores = [[0.05, 0, 0.2, 0], [0, 0, 0.9, 0]]
    assert kept(scores) == [("hat", "doubtful"), ("cap", RIGHT)]
    assert kept(scores, ["hat"]) == [("hat", RIGHT), ("cap", RIGHT)]


def test_a_box_that_people_drew_is_not_renamed():
    assert kept([[0.5, 0, 0, 0], [0] * 4], ["hat"], {"cat": (LEFT,)}) == [("hat", "doubtful")]


def test_a_thing_that_nobody_mentions_is_believed_in_its_best_photos_only():
    camel = Thing("camel", LEFT)
    findings = {Path(str(n)): [Finding(camel, n / 100, True, False)] for n in range(20, 50)}
    sure = [int(photo.name) for photo, [f] in within_quota(findings).items() if f.sure]
    assert sure == list(range(50 - LEAST_QUOTA, 50))
