"""Questions about two boxes: what someone holds, rides or wears, what is on or next to what."""

import math
import random
from collections.abc import Collection

from san_core.data.things import Thing
from san_core.supervision.subject import QuestionAnswer, Subject, fill
from san_core.words.object_names import FEMALE, GROUPS, MALE, NAMES

HELD = {
    *("umbrella", "frisbee", "kite", "baseball bat", "tennis racket", "sports ball", "cell phone"),
    *("remote", "wine glass", "toothbrush", "teddy bear", "hair drier", "scissors", "knife"),
    *("cup", "bottle", "book", "banana", "apple", "sandwich", "hot dog", "donut", "pizza"),
    *("handbag", "suitcase", "cat", "dog"),
}
RIDDEN = {"horse", "bicycle", "motorcycle", "skateboard", "surfboard", "snowboard", "skis"}
RIDDEN |= {"elephant"}
WORN = {"tie", "backpack", "baseball glove"}
SEATS = {"chair", "bench", "couch", "bed"}
SURFACES = SEATS | {"dining table", "suitcase", "laptop"}
SITTERS = {"person", "cat", "dog", "bird", "teddy bear"}
GROUNDED = {"person", *GROUPS["animal"], *GROUPS["vehicle"], "bench", "fire hydrant", "suitcase"}
NEAR = 0.06  # of the photo's side


def inside(part: Thing, whole: Thing) -> float:
    """The share of the first box that lies in the second."""
    return part.shared(whole) / part.area


def _gap(one: Thing, other: Thing) -> float:
    (a0, b0, a1, b1), (c0, d0, c1, d1) = one.box, other.box
    return math.hypot(max(0, a0 - c1, c0 - a1), max(0, b0 - d1, d0 - b1))


def _above(top: Thing, base: Thing) -> bool:
    return base.box[0] < top.centre[0] < base.box[2] and top.centre[1] < base.centre[1]


def holds(person: Thing, thing: Thing) -> bool:
    touching = 0.05 if thing.kind in _SWUNG else 0.6
    return (
        thing.kind in HELD and inside(thing, person) > touching and thing.area < 1.5 * person.area
    )


_SWUNG = {"umbrella", "frisbee", "baseball bat", "tennis racket", "kite", "suitcase"}


def rides(person: Thing, thing: Thing) -> bool:
    return thing.kind in RIDDEN and _above(person, thing) and _gap(person, thing) == 0


def _wears(person: Thing, thing: Thing) -> bool:
    return thing.kind in WORN and inside(thing, person) > 0.7


def rests_on(top: Thing, base: Thing) -> bool:
    if base.kind not in SURFACES or top.kind in SURFACES - {"laptop", "suitcase"}:
        return False
    if top.kind == "person":
        return base.kind in SEATS and inside(top, base) > 0.5
    return inside(top, base) > (0.6 if top.kind in SITTERS else 0.85) and top.area < base.area


def _beside(one: Thing, other: Thing) -> bool:
    return _gap(one, other) < NEAR and max(inside(one, other), inside(other, one)) < 0.5


HOLDING = (
    "what (is/is/'s) {who} (holding/holding/holding/carrying)|what is in {whose} hands|"
    "what is in {whose} hand|what does {who} (hold/have)|{who} is holding what"
)
PERSON_RELATIONS = (
    (
        holds,
        HOLDING,
        "who is (holding/carrying) the {thing}|who has the {thing}",
    ),
    (
        rides,
        "what (is/is/'s) {who} (riding/riding/riding on/on)|what does {who} ride",
        "who is (riding/on) the {thing}",
    ),
    (
        _wears,
        "what (is/is/'s) {who} wearing|what does {who} wear",
        "who is wearing the {thing}",
    ),
)


def _two_steps(
    question: str, named: Collection[Thing], answers: Collection[Thing]
) -> QuestionAnswer | None:
    """Only where all that fits the question is of one kind."""
    kinds = {thing.kind for thing in answers}
    if len(kinds) != 1:
        return None
    steps = tuple(tuple(dict.fromkeys(t.box for t in things)) for things in (named, answers))
    return QuestionAnswer(question, NAMES[kinds.pop()][0], steps)


def with_person(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    people = [thing for thing in photo.things[:12] if thing.kind == "person"][:4]
    found = [
        (pairs, about_thing, about_person)
        for related, about_thing, about_person in PERSON_RELATIONS
        if (pairs := [(p, t) for p in people for t in photo.things if related(p, t)])
    ]
    if not found:
        return None
    pairs, about_thing, about_person = rng.choice(found)
    owners, things = zip(*pairs, strict=True)
    name = photo.call("person", rng)
    if name in photo.words and name in (*MALE, *FEMALE) and rng.random() < 0.2:
        question = fill(about_person, rng, thing=photo.call(things[0].kind, rng))
        return QuestionAnswer(question, name, ((things[0].box,), (owners[0].box,)))
    who = fill("(the/the/the/this) {name}", rng, name=name)
    whose = f"{who}'s"
    if rng.random() < 0.12:
        who, whose = ("she", "her") if name in FEMALE else ("he", "his")
    return _two_steps(fill(about_thing, rng, who=who, whose=whose), owners, things)


def on_what(kind: str) -> str:
    wordings = "what (is/'s) the {thing} (on/on top of/sitting on)|where is the {thing}"
    if kind in SITTERS:
        wordings += "|what is the {thing} (sitting/sitting/lying/laying/sleeping/resting) on"
    return wordings


def on_top(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    bases = [thing for thing in photo.things if thing.kind in SURFACES]
    pairs = [(top, base) for base in bases[:4] for top in photo.things if rests_on(top, base)]
    if not pairs:
        return None
    top, base = rng.choice(pairs)
    if rng.random() < 0.5:
        question = fill(on_what(top.kind), rng, thing=photo.call(top.kind, rng))
        return _two_steps(question, [top], [b for t, b in pairs if t == top])
    tops = [t for t, b in pairs if b == base]
    largest = max(tops, key=lambda thing: thing.area)
    group = next((g for g in ("animal", "food") if largest.kind in GROUPS[g]), "")
    question = fill(
        "{what} (is/is/'s) (on/on/on top of/sitting on/lying on) the {thing}",
        rng,
        what="who" if largest.kind == "person" else rng.choice(["what", "what", f"what {group}"]),
        thing=photo.call(base.kind, rng),
    )
    return _two_steps(question, [base], [t for t in tops if 2 * t.area > largest.area])


def next_to(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    if len(photo.kinds) < 2:
        return None
    kind = rng.choice(photo.kinds[:6])
    thing = next(thing for thing in photo.things if thing.kind == kind)
    others = [t for t in photo.things if t.kind not in (kind, "dining table") and _beside(thing, t)]
    # People ask for a person with "who", so one that happens to be near is seldom the answer.
    others = [t for t in others if t.kind != "person"] or others[: rng.random() < 0.2]
    if not others:
        return None
    nearest = others[0]
    dx, dy = (b - a for a, b in zip(thing.centre, nearest.centre, strict=True))
    place = "(next to/next to/beside/near/by)"
    if rng.random() < 0.3 and abs(dx) > 2 * abs(dy):
        place = f"(to the/on the/) {'right' if dx > 0 else 'left'} of"
    elif rng.random() < 0.5 and abs(dy) > 2 * abs(dx):
        place = "(under/below/underneath)" if dy > 0 else "(above/over)"
    question = fill(
        f"what (is/is/'s/object is/is sitting/is standing) {place} the {{thing}}",
        rng,
        thing=photo.call(kind, rng),
    )
    return _two_steps(question, [thing], [t for t in others if 2 * t.area > nearest.area])
