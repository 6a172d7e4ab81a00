"""Questions that boxes alone can answer: what this is, how many, which room or sport."""

import random

from san_core.supervision.subject import NOWHERE, QuestionAnswer, Subject, fill
from san_core.words.object_names import GROUPS, NAMES, plural

PICTURE = "(the/this) (picture/photo/image)"
COUNTING = (
    "how many {things} (are there/are there/are shown/can you see/do you see/are visible//)|"
    f"how many {{things}} are (/there/) in {PICTURE}|count the {{things}}|"
    "what is the number of {things}"
)
COLOUR = (
    "what (color/color/colour) {be} (the/the/this) {thing}|"
    "what (is/is/'s) the (color/color/colour) of the {thing}"
)
WHAT_IS_THIS = (
    f"what (is/is/'s) (this/this/that/it)|what (is/'s) (shown/) in {PICTURE}|what do you see|"
    "what is this a (picture/photo) of|what (object/thing) is this|what is (shown/pictured)"
)
MOST_COUNTED = 8
CLEAR_LEAD = 2.5  # how much larger than the rest a thing must be to be "this"
BACKGROUND = ("dining table", "bed", "couch", "chair", "bowl")

ROOMS = {
    "toilet": "bathroom",
    "oven": "kitchen",
    "refrigerator": "kitchen",
    "bed": "bedroom",
    "couch": "living room",
}
SPORTS = {  # the sport, and what a person in it is doing
    "tennis racket": ("tennis", "playing tennis"),
    "baseball bat": ("baseball", "playing baseball"),
    "baseball glove": ("baseball", "playing baseball"),
    "frisbee": ("frisbee", "playing frisbee"),
    "skis": ("skiing", "skiing"),
    "snowboard": ("snowboarding", "snowboarding"),
    "skateboard": ("skateboarding", "skateboarding"),
    "surfboard": ("surfing", "surfing"),
}


def main_thing(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    things = [thing for thing in photo.things if thing.kind not in BACKGROUND]
    things = things if things and things[0].area > 0.06 else photo.things
    if not things or things[0].area < 0.08:
        return None
    kind = things[0].kind
    if any(t.kind != kind and CLEAR_LEAD * t.area > things[0].area for t in things):
        return None
    told = [word for word in ("man", "woman", "boy", "girl") if word in photo.words]
    if kind == "person" and (len(told) != 1 or rng.random() < 0.5):
        return None
    if kind != "person" and len(photo.boxes(kind)) > 1 and rng.random() < 0.5:
        question = fill("what are (these/these/those/they)", rng)
        return QuestionAnswer(question, plural(NAMES[kind][0]), ((), photo.boxes(kind)))
    question = fill(WHAT_IS_THIS, rng)
    return QuestionAnswer(
        question, told[0] if kind == "person" else NAMES[kind][0], ((), photo.boxes(kind))
    )


def member_of_group(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    members = {g: [kind for kind in photo.kinds if kind in GROUPS[g]] for g in GROUPS}
    groups = [group for group, kinds in members.items() if len(kinds) == 1]
    if not groups:
        return None
    [kind] = members[group := rng.choice(groups)]
    if len(photo.boxes(kind)) > 1 and rng.random() < 0.6:
        templates = "(what/what/what kind of) {groups} are (these/these/shown/they)"
        question = fill(templates, rng, groups=plural(group))
        return QuestionAnswer(question, plural(NAMES[kind][0]), (photo.boxes(kind),))
    question = fill(
        "(what/what/which/what kind of/what type of) {group} (is this/is this/is shown/is that/"
        f"is it/can you see)|(what/what kind of) {{group}} is in {PICTURE}|"
        "what is (this/the) {group}",
        rng,
        group=group,
    )
    return QuestionAnswer(question, NAMES[kind][0], (photo.boxes(kind),))


def how_many(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    if rng.random() < 0.15:
        kind = "person" if rng.random() < 0.4 else rng.choice(list(NAMES))
        question = fill(COUNTING, rng, things=plural(rng.choice(NAMES[kind])))
        return None if kind in photo.notes.objects else QuestionAnswer(question, "0", (NOWHERE,))
    kind = rng.choice(photo.things[:6]).kind
    kinds, name = [kind], rng.choice(NAMES[kind])
    if kind in GROUPS["animal"] and rng.random() < 0.25:
        kinds, name = [k for k in photo.notes.objects if k in GROUPS["animal"]], "animal"
    boxes = tuple(box for kind in kinds for box in photo.notes.objects[kind])
    # People seldom ask how many there are of a single thing.
    if len(boxes) > MOST_COUNTED or photo.notes.crowds or (len(boxes) == 1 and rng.random() < 0.4):
        return None
    return QuestionAnswer(fill(COUNTING, rng, things=plural(name)), str(len(boxes)), (boxes,))


def room(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    rooms = {ROOMS[kind] for kind in photo.kinds if kind in ROOMS}
    if len(rooms) != 1:
        return None
    question = fill(
        "(what/what/which/what kind of/what type of) room is (this/this/shown/it/pictured)|"
        "where (is this/was this taken/was this photo taken)",
        rng,
    )
    signs = tuple(thing.box for thing in photo.things if thing.kind in ROOMS)
    return QuestionAnswer(question, rooms.pop(), ((), signs))


def sport(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    gear = [kind for kind in photo.notes.objects if kind in SPORTS]
    if len({SPORTS[kind] for kind in gear}) != 1 or "person" not in photo.kinds:
        return None
    name, doing = SPORTS[gear[0]]
    boxes = tuple(box for kind in gear for box in photo.notes.objects[kind])
    if rng.random() < 0.5:
        templates = "(what/which) (sport/sport/game) (is this/is being played/is shown/is it)"
        return QuestionAnswer(fill(templates, rng), name, ((), boxes))
    templates, answer = rng.choice(
        [
            ("what (sport/game/) is (the/this) {who} playing|what are they playing", name),
            ("what (is/'s) (the/this) {who} doing|what (is he/is she/are they) doing", doing),
        ]
    )
    question = fill(templates, rng, who=photo.call("person", rng))
    return QuestionAnswer(question, answer, (photo.boxes("person"), boxes))


def which_side(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    alone = [t for t in photo.things if len(photo.boxes(t.kind)) == 1]
    aside = [thing for thing in alone if abs(thing.centre[0] - 0.5) > 0.17]
    if not aside:
        return None
    thing = rng.choice(aside)
    question = fill(
        "(which/what) side (/of the photo/of the picture) is the {thing} on|"
        "is the {thing} on the left or (the/) right",
        rng,
        thing=photo.call(thing.kind, rng),
    )
    return QuestionAnswer(question, "left" if thing.centre[0] < 0.5 else "right", ((thing.box,),))


def naming(photo: Subject, rng: random.Random) -> QuestionAnswer:
    """A real question with this photo's object in it. It has no answer, and teaches the name."""
    kind = rng.choice(photo.kinds)
    name, boxes = photo.call(kind, rng), photo.boxes(kind)
    if rng.random() < 0.25 or not photo.language.frames:
        return QuestionAnswer(fill(COLOUR, rng, be="is", thing=name), "", (boxes,))
    name = plural(name) if len(boxes) > 1 and rng.random() < 0.5 else name
    return QuestionAnswer(rng.choice(photo.language.frames).replace("{}", name), "", (boxes, ()))
