import random
from collections import Counter, defaultdict

import pytest

from san_core.errors import InputError
from san_core.scenes import COLOURS, SHAPES, Scene, SceneObject, questions, random_scene, solve

OFFSETS = {
    "left": (-1, 0),
    "right": (1, 0),
    "above": (0, -1),
    "over": (0, -1),
    "top": (0, -1),
    "below": (0, 1),
    "underneath": (0, 1),
    "under": (0, 1),
    "beneath": (0, 1),
}
OPENINGS = (["what", "is", "the"], ["what's", "the"], ["tell", "me", "the"])
EVERY_TYPE = dict.fromkeys(["neighbour of neighbour", "neighbour of same colour"], 2)

#  red circle   blue star    .            green star
#  .            red cross    blue heart   .
SCENE = Scene(
    (
        SceneObject("circle", "red", 0, 0),
        SceneObject("star", "blue", 0, 1),
        SceneObject("star", "green", 0, 3),
        SceneObject("cross", "red", 1, 1),
        SceneObject("heart", "blue", 1, 2),
    )
)


def independent_solver(scene, text):
    """Reads keywords from the end of the sentence, and finds neighbours by measuring boxes."""
    words = text.lower().replace("color", "colour").strip("?").split()
    pairs = list(zip(["", *words], words, strict=False))
    asked = [
        word
        for i, (before, word) in enumerate(pairs)
        if word in ("colour", "shape") and (before in ("what", "which") or words[:i] in OPENINGS)
    ]
    names = {word for word in words if word in COLOURS or word in SHAPES}
    (here,) = [o for o in scene.objects if names <= {o.colour, o.shape}]
    path = [here]
    for before, word in reversed(pairs):
        others = [o for o in scene.objects if o is not here]
        if word in OFFSETS:
            x, y = (here.box[i] + OFFSETS[word][i] / 4 for i in (0, 1))
            (here,) = [o for o in others if max(abs(o.box[0] - x), abs(o.box[1] - y)) < 0.125]
            path.append(here)
        elif before in ("same", "its"):
            (here,) = [o for o in others if getattr(o, word) == getattr(here, word)]
            path.append(here)
    return getattr(here, asked[0] if asked else "shape"), tuple((o.box,) for o in path)


@pytest.fixture(scope="module")
def asked():
    rng = random.Random(0)
    return [(s, q) for s in map(random_scene, range(1500)) for q in questions(s, rng)]


def test_every_answer_and_step_agrees_with_an_independent_solver(asked):
    rng = random.Random(0)
    rare = [(s, q) for s in map(random_scene, range(100)) for q in questions(s, rng, EVERY_TYPE)]
    assert {q.type for _, q in rare} == set(EVERY_TYPE)
    assert Counter(q.hops for _, q in asked).keys() == {1, 2, 3}
    for scene, q in asked + rare:
        assert independent_solver(scene, q.text) == (q.answer, q.steps), q.text


def test_every_generated_phrasing_is_understood_when_typed(asked):
    for scene, q in asked[:5000]:
        assert solve(scene, q.text) == q


def test_the_question_alone_gives_chance(asked):
    """The best guess for a type and name, learnt on half the scenes, hits one time in 7 or 8."""

    def clue(q):
        names = [word for word in q.text.lower().strip("?").split() if word in (*COLOURS, *SHAPES)]
        return q.type, q.answer in COLOURS, *names

    half = len(asked) // 2
    seen = defaultdict(Counter)
    for _, q in asked[:half]:
        seen[clue(q)][q.answer] += 1
    right = defaultdict(list)
    for _, q in asked[half:]:
        right[q.hops].append([q.answer] == [a for a, _ in seen[clue(q)].most_common(1)])
    for hits in right.values():
        assert 0.10 < sum(hits) / len(hits) < 0.155


@pytest.mark.parametrize(
    ("text", "answer", "path"),
    [
        ("what colour is the heart", "blue", ["blue heart"]),
        ("  WHAT’S the COLOR of the heart？", "blue", ["blue heart"]),
        ("What shape is left of the blue star?", "circle", ["blue star", "red circle"]),
        ("what is above the cross", "star", ["red cross", "blue star"]),
        ("what shape has the same colour as the cross?", "circle", ["red cross", "red circle"]),
        (
            "what shape has the same colour as the one right of the red circle?",
            "heart",
            ["red circle", "blue star", "blue heart"],
        ),
    ],
)
def test_typed_questions(text, answer, path):
    found = solve(SCENE, text)
    assert (found.answer, [o.name for o in found.objects]) == (answer, path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("what colour is the star", "more than one star"),
        ("what shape is the pink one", "no pink object"),
        ("what shape is left of the green star", "no object directly left of the green star"),
        ("how many stars are there", "own kinds of question"),
        ("", "own kinds of question"),
        ("what colour is " + "the one above " * 100 + "the cross", "too long"),
    ],
)
def test_a_question_without_one_answer_says_why(text, message):
    with pytest.raises(InputError, match=message):
        solve(SCENE, text)
