"""Colour questions, answered by counting pixels where the middle of a box is plainly one colour."""

import random
from pathlib import Path

import numpy as np
from PIL import Image

from san_core.data.dataset import PhotoNotes
from san_core.data.example import Box
from san_core.data.things import Thing, things_in
from san_core.photos.loading import read_photo
from san_core.supervision.questions.from_boxes import CLEAR_LEAD, COLOUR
from san_core.supervision.subject import QuestionAnswer, Subject, fill, visible

SIDE = 64
SMALLEST = 0.008  # of the photo
# Hue in degrees, saturation and value in percent, and the share of pixels that must fall inside.
RANGES = {
    "red": ((-18, 12), (55, 100), (28, 100), 0.3),
    "orange": ((14, 36), (68, 100), (65, 100), 0.3),
    "yellow": ((42, 66), (50, 100), (55, 100), 0.3),
    "green": ((75, 170), (30, 100), (22, 100), 0.45),
    "blue": ((192, 245), (38, 100), (25, 100), 0.38),
    "purple": ((255, 300), (25, 100), (22, 100), 0.3),
    "pink": ((305, 342), (22, 75), (55, 100), 0.3),
    "brown": ((14, 38), (35, 85), (20, 62), 0.6),
    "white": ((-20, 340), (0, 14), (72, 100), 0.55),
    "black": ((-20, 340), (0, 100), (0, 17), 0.72),
}
# The middle of these boxes mostly shows something else.
HOLLOW = {"bicycle", "dining table", "bowl", "chair", "bench", "tv", "laptop", "oven", "sink"}
HOLLOW |= {"skis", "tennis racket", "wine glass", "giraffe", "scissors", "fork", "spoon", "knife"}
HOLLOW |= {"traffic light", "baseball bat", "potted plant", "boat", "airplane"}
HOLLOW |= {"plate", "tray", "desk", "shelf", "bookshelf", "window", "mirror", "fence", "railing"}
HOLLOW |= {"glasses", "face", "hand", "wheel", "pan", "basket", "cage", "ladder", "net", "cable"}
SHIRT = (
    "what (color/colour) is (the {who}'s/the {who}'s/the/his/her) (shirt/shirt/top/jacket)|"
    "what (color/colour) (shirt/) is the {who} wearing"
)


def _part(box: Box, part: Box) -> Box:
    (x0, y0, x1, y1), (a, b, c, d) = box, part
    return x0 + a * (x1 - x0), y0 + b * (y1 - y0), x0 + c * (x1 - x0), y0 + d * (y1 - y0)


def _colour_of(hsv: np.ndarray, box: Box) -> str:
    x0, y0, x1, y1 = (max(0, round(edge * SIDE)) for edge in box)
    pixels = hsv[y0 : y1 + 1, x0 : x1 + 1].reshape(-1, 3) * np.array([360, 100, 100]) / 255
    pixels[:, 0] = (pixels[:, 0] + 20) % 360 - 20
    for name, (*bounds, share) in RANGES.items():
        low, high = np.array(bounds).T
        if ((low <= pixels) & (pixels <= high)).all(axis=1).sum() > share * len(pixels):
            return name
    return ""


def plain_colours(photo: Path, notes: PhotoNotes) -> dict[Thing, str]:
    """For things that are by far the largest of their kind. For a person, it is the shirt."""
    seen = [t for t in (*visible(notes), *things_in(notes.found)) if t.kind not in HOLLOW]
    things = [
        thing
        for thing in seen
        if thing.area >= SMALLEST
        and sum(t.kind == thing.kind and CLEAR_LEAD * t.area > thing.area for t in seen) == 1
    ]
    if not things:
        return {}
    hsv = np.asarray(read_photo(photo).resize((SIDE, SIDE), Image.Resampling.BOX).convert("HSV"))
    colours = {}
    for kind, box in things:
        if kind != "person":
            colours[Thing(kind, box)] = _colour_of(hsv, _part(box, (0.2, 0.2, 0.8, 0.8)))
        elif box[3] - box[1] > 1.5 * (box[2] - box[0]):  # upright
            torso = _part(box, (0.3, 0.27, 0.7, 0.5))
            colours[Thing(kind, torso)] = _colour_of(hsv, torso).replace("brown", "")  # or skin
    return {thing: colour for thing, colour in colours.items() if colour}


def colour(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    if not photo.colours:
        return None
    thing, answer = rng.choice(list(photo.colours.items()))
    name = photo.call(thing.kind, rng)
    if thing.kind == "person":
        return QuestionAnswer(
            fill(SHIRT, rng, who=name), answer, (photo.boxes("person")[:1], (thing.box,))
        )
    return QuestionAnswer(fill(COLOUR, rng, be="is", thing=name), answer, ((thing.box,),))
