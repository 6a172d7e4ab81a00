"""Questions that can be answered only *from* the thing that they name, so layer 2 needs layer 1.

In "what is the man holding?" the words alone often find the one frisbee. Nothing but the cup's
place tells what is left of the cup, or which of three riders is on the horse.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

from san_core.data.things import Neighbours, Thing
from san_core.supervision.questions import relations
from san_core.supervision.questions.from_boxes import COLOUR
from san_core.supervision.subject import QuestionAnswer, Subject, fill
from san_core.words.object_names import NAMES, answer_for

_BESIDE = (
    "(//to the/to the/on the/just/directly to the/just to the/immediately) {0} of"
    "|(to the/on the/at the) {0} (/side/hand side) of|{0} (of/of/from)"
)
PLACES = {
    "left": _BESIDE.format("left"),
    "right": _BESIDE.format("right"),
    "above": "(///just/directly/right) above|(over/higher than/up from)",
    "below": "(///just/directly/right) below|(under/under/beneath/underneath/lower than)",
    "beside": "(next to/next to/beside/alongside/right next to)",
}
WHAT_IS = (
    "what is {place} the {thing}|" * 5 + "what's {place} (the/the/this/that) {thing}|"
    "(what/which) (object/thing/item) is {place} the {thing}|"
    "what is (the object/the thing/that/there/sitting/standing/lying) {place} the {thing}|"
    "what (lies/sits/stands/can you see/do you see) {place} the {thing}|"
    "(name/find/show me) the (thing/object) {place} the {thing}|"
    "{place} the {thing} (is what/what is there)"
)
SINGLED_OUT = "{name} (on the/on the/at the) {side}|({side}most/{side}) {name}"
APART = 0.15  # of the photo's width, between "the man on the left" and the next man
FAR_LARGER = 6  # times the area of its fellows: then "the man" can only mean this one
EVERYDAY_SHARE = 0.25  # of neighbour questions
NAMES_THE_ANSWER = 0.1  # of forced questions may name the thing that answers them
PERSONAL = 0.3  # of questions about a person as the neighbour, which start with "who"


class Link(NamedTuple):
    """A question about one thing, with `{thing}` in place of its name."""

    start: Thing
    wordings: str  # as for `fill`
    answer: str
    ends: Sequence[Thing]  # what the answer names


def _beside(pair: Neighbours, pairs: Sequence[Neighbours]) -> bool:
    """Whether "next to" has this one answer."""
    level = [p for p in pairs if p.start == pair.start and p.side in ("left", "right")]
    return pair in level and all(p.end.kind == pair.end.kind for p in level)


def neighbour(photo: Subject, rng: random.Random) -> Link | None:
    everyday = rng.random() < EVERYDAY_SHARE
    if not (pairs := photo.everyday_neighbours if everyday else photo.neighbours):
        return None
    # A row of cows teaches little: the name alone gives the answer.
    some = rng.choices(pairs, k=4)
    odds = [(0.3 if p.start.kind == p.end.kind else 1) * photo.rarity(p.start.kind) for p in some]
    [pair] = rng.choices(some, odds)
    side = "beside" if rng.random() < 0.12 and _beside(pair, pairs) else pair.side
    who = pair.end.kind == "person" and rng.random() < PERSONAL * (pair.start.kind == "person")
    wordings = "who is {place} the {thing}" if who else WHAT_IS
    wordings = wordings.replace("{place}", fill(PLACES[side], rng))
    return Link(pair.start, wordings, answer_for(pair.end.kind), [pair.end])


def only_kind(start: Thing, wordings: str, ends: Sequence[Thing]) -> Link | None:
    """Only where all that fits the question is of one kind."""
    kinds = {thing.kind for thing in ends}
    return Link(start, wordings, answer_for(kinds.pop()), ends) if len(kinds) == 1 else None


def belonging(photo: Subject, rng: random.Random) -> Link | None:
    """What one person holds, rides or wears. Each thing is of the person it most lies in."""
    people = [thing for thing in photo.things[:12] if thing.kind == "person"]
    found: dict[tuple[Thing, str], list[Thing]] = {}
    for related, wordings, _ in relations.PERSON_RELATIONS:
        for thing in photo.things:
            if owners := [person for person in people if related(person, thing)]:
                found.setdefault((max(owners, key=thing.iou), wordings), []).append(thing)
    if not found:
        return None
    (person, wordings), things = rng.choice(list(found.items()))
    return only_kind(person, wordings.format(who="the {thing}", whose="the {thing}'s"), things)


def support(photo: Subject, rng: random.Random) -> Link | None:
    bases = [thing for thing in photo.things if thing.kind in relations.SURFACES][:4]
    tops = [t for t in photo.things if any(relations.rests_on(t, base) for base in bases)]
    if not tops:
        return None
    top = rng.choice(tops)
    below = [base for base in bases if relations.rests_on(top, base)]
    return only_kind(top, relations.on_what(top.kind), below)


def own_colour(photo: Subject, rng: random.Random) -> Link | None:
    """Layer 2 stays where layer 1 was."""
    if not (things := [thing for thing in photo.colours if thing.kind != "person"]):
        return None
    thing = rng.choice(things)
    return Link(thing, COLOUR.replace("{be}", "is"), photo.colours[thing], [thing])


def _own_name(photo: Subject, start: Thing, rng: random.Random) -> str:
    """Words that single it out from others of its kind; empty where there are none."""
    name = photo.call(start.kind, rng)
    fellows = [t for t in photo.of_kind(start.kind) if t != start]
    if not (fellows := [t for t in fellows if FAR_LARGER * t.area > start.area]):
        return name
    offsets = [fellow.centre[0] - start.centre[0] for fellow in fellows]
    side = "left" if min(offsets) > APART else "right" if max(offsets) < -APART else ""
    return side and fill(SINGLED_OUT, rng, name=name, side=side)


def _decoy(photo: Subject, link: Link, rng: random.Random) -> str:
    """A name that does not tell where layer 1 is put: mostly another thing's in the photo.

    It is seldom the answer's, or the model would learn that a spoon lies left of the spoon.
    """
    kind, draw = link.start.kind, rng.random()
    barred = {end.kind for end in link.ends} if rng.random() > NAMES_THE_ANSWER else set()
    if draw < 0.15 and kind not in barred:
        return photo.call(kind, rng)
    near = (*photo.things[:8], *photo.objects_found[:2])
    others = [thing.kind for thing in near if thing != link.start and thing.kind not in barred]
    return photo.call(rng.choice(others if others and draw < 0.9 else list(NAMES)), rng)


def asked(link: Link, photo: Subject, rng: random.Random, forced: bool) -> QuestionAnswer | None:
    """With `forced`, layer 1 is put on the start, and only that look leads to the answer."""
    if not (name := _decoy(photo, link, rng) if forced else _own_name(photo, link.start, rng)):
        return None
    steps = ((link.start.box,), tuple(thing.box for thing in link.ends))
    return QuestionAnswer(fill(link.wordings, rng, thing=name), link.answer, steps, forced)
