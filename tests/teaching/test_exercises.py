"""What the teacher's answers say, worked out by the real layer and the shipped models."""

import math
import re
from pathlib import Path

import pytest
import torch

import san_core
from demo.class_scene import SCENE
from demo.lesson import attentions
from san_core.model.attention import AttentionLayer
from san_core.scenes import COLOURS, GRID, draw, solve

TEACHING = Path(__file__).parents[2] / "docs/teaching"
PICTURE = draw(SCENE)
BY_PLACE = {(o.row, o.col): o for o in SCENE.objects}


def part(file, number):
    """The text under an exercise's heading; 0 is what comes before the first."""
    return (TEACHING / f"{file}.md").read_text("utf-8").split("\n## ")[number]


def table(text):
    rows = [line.strip("|").split("|") for line in text.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in rows[2:]]


def written(vector):
    return f"({', '.join(f'{x:.1f}' for x in vector)})"


def looked_at(result):
    return [BY_PLACE[divmod(int(p.argmax()), GRID)].name for p in result.attention]


def test_the_printed_scene_is_the_one_that_the_tab_opens_on():
    printed = table(part("exercises", 0))
    places = {(r, c): name for r, row in enumerate(printed) for c, name in enumerate(row)}
    assert {at: name for at, name in places.items() if name != "·"} == {
        at: found.name for at, found in BY_PLACE.items()
    }


@pytest.mark.parametrize("added", [0, 100])
def test_one_look_on_paper(added):
    numbers = torch.tensor([[*map(float, row[1:])] for row in table(part("exercises", 1))])
    v, scores, powers = numbers[:, :3], numbers[:, 3], numbers[:, 4]
    assert scores.exp().tolist() == pytest.approx(powers.tolist(), abs=0.01)
    layer = AttentionLayer(width=3, hidden=3)
    layer.score = lambda keys, u: scores + added  # the exercise gives the scores
    look = layer(v, keys=None, u=torch.tensor([1, 0, 0]))
    assert re.findall(r"\([\d., ]+\)", part("answers", 1)) == [
        written(vector) for vector in (look.p, look.seen, look.u)
    ]


def test_shapes():
    weights = sum(map(torch.numel, AttentionLayer(width=500, hidden=512).parameters()))
    answers = part("answers", 2)
    assert f"{weights:,} in all" in answers
    for side in (448, 896):
        assert f"map has {math.prod([side // 32] * 2)} numbers" in answers


@pytest.mark.parametrize(
    ("at", "model"), [(0, "scenes-one-layer"), (1, "scenes"), (2, "scenes-three-layers")]
)
def test_count_the_steps(at, model):
    question = re.findall(r"^- \(.\) (.+)", part("exercises", 3), re.MULTILINE)[at]
    _, objects, answer, layers = table(part("answers", 3))[at]
    truth, result = solve(SCENE, question), san_core.load(model).ask(PICTURE, question)
    assert objects.split(", ") == [o.name for o in truth.objects] == looked_at(result)
    assert answer == truth.answer == result.answer
    assert int(layers) == truth.hops


@pytest.mark.parametrize("slack", [-0.03, 0, 0.04])  # a hand does not drag exactly
def test_layer_2_listens_to_layer_1(slack):
    question = re.search(r'"(.+\?)"', part("exercises", 4))[1]
    x0, y0, x1, y1 = BY_PLACE[3, 2].box
    dragged = (x0 - slack, y0 - slack, x1 + slack, min(1, y1 + slack))
    result = san_core.load("scenes").ask(PICTURE, question, force={1: [dragged]})
    assert looked_at(result) == ["blue moon", "green square"] and result.answer == "square"


def test_something_that_is_not_there():
    question = re.search(r'"(.+\?)"', part("exercises", 5))[1]
    with pytest.raises(san_core.InputError, match="has no diamond"):
        solve(SCENE, question)
    result = san_core.load("scenes").ask(PICTURE, question)
    assert result.answer in COLOURS
    assert result.attention.sum(axis=(1, 2)) == pytest.approx([1, 1])


def test_from_here_to_a_transformer():
    question = re.search(r'"(.+\?)"', part("exercises", 6))[1]
    assert question == attentions.QUESTIONS[0]
    additive, dot, block = (san_core.load(m).ask(PICTURE, question) for m in attentions.MODELS)
    assert f'say "{additive.answer}"' in part("answers", 6)
    assert additive.answer == block.answer == solve(SCENE, question).answer
    assert dot.top[0][1] < 0.8 < min(additive.top[0][1], block.top[0][1])


def test_the_plan_fills_fifty_minutes():
    plan = (TEACHING / "README.md").read_text("utf-8")
    starts, ends = zip(*(map(int, row[0].split("–")) for row in table(plan)), strict=True)
    assert (*starts, 50) == (0, *ends)


@pytest.mark.parametrize("file", ["README", "exercises", "answers"])
def test_the_chinese_pages_have_the_same_figures_and_questions(file):
    english, chinese = ((TEACHING / f"{file}{end}").read_text("utf-8") for end in (".md", ".zh.md"))
    facts = r"\d+[.,–]\d+|\d{2,}|What (?:colour|shape) .+?\?"
    assert re.findall(facts, chinese) == re.findall(facts, english)
