"""Questions about what no box covers: the grass, the road, the water, the sky."""

import random

from san_core.data.example import Box
from san_core.data.mentions import CLASSES_BY_NAME
from san_core.supervision.subject import QuestionAnswer, Subject, fill

GROUND = frozenset(
    "grass road street sand beach snow water floor ground sidewalk tracks dirt runway".split()
)
PLACES = GROUND | {"field", "pasture", "ocean", "river", "lake", "court", "slope", "hill", "sky"}
ON = "what {be} the {thing} ({doing}/{doing}/standing/sitting/lying/) on"
UNDER = "what is (under/beneath/below/underneath) the {thing}"
WHERE = "where {be} the {thing}|where {be} the {thing} {doing}|what {be} the {thing} {doing} in"


def around(photo: Subject, boxes: tuple[Box, ...], place: str) -> tuple[Box, ...]:
    """Where that place should be: free squares, level with the things' feet or, for sky, above."""
    feet = min(box[3] for box in boxes)
    if place == "sky":
        return tuple(square for square in photo.free if square[1] < feet)
    return tuple(square for square in photo.free if square[3] > feet - 0.05)


def setting(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    """ "A cow grazing on the grass": what is the cow on? What is on the grass?"""
    found = [
        (caption[0], phrase, kind)
        for caption in photo.captions
        for phrase in caption[1:3]
        if phrase.head in PLACES and phrase.link
        for kind in CLASSES_BY_NAME.get(caption[0].head, ())
        if kind in photo.kinds
    ]
    if not found:
        return None
    first, place, kind = rng.choice(found)
    boxes = photo.boxes(kind)
    squares = around(photo, boxes, place.head)
    on = place.head in GROUND - {"water"} or place.link[-1] == "on"
    if rng.random() < 0.3 and squares:
        asker = "who" if kind == "person" else "what"
        question = f"{asker} {first.be} {'on' if on else 'in'} the {place.head}"
        return QuestionAnswer(
            question, photo.language.usual.get(first.head, first.head), (squares, boxes)
        )
    templates = f"{ON}|{ON}|{UNDER}|where {{be}} the {{thing}}" if on else WHERE
    doing = place.link[0] if place.form == "g" else ""
    question = fill(templates, rng, be=first.be, thing=first.head, doing=doing)
    return QuestionAnswer(question, place.head, (boxes, squares))
