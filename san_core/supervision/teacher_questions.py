"""What the teacher, a larger model, is asked about a training photo. Its answers are model labels.

In the wordings, "(a/b)" is either a or b, and "|" parts the phrasings. The teacher reads the first
of each, and training draws among them all.
"""

from typing import NamedTuple

from san_core.words.object_names import GROUPS, NAMES

PERSON, ANIMALS, VEHICLES = ("person",), GROUPS["animal"], GROUPS["vehicle"]
PERCHING = ("bird", "cat", "dog", "teddy bear")
VESSELS = ("cup", "bowl", "vase", "bottle", "wine glass", "oven", "sink", "refrigerator")
TOPPED = ("pizza", "cake", "sandwich", "hot dog", "donut", "dining table", "bed", "couch", "bench")
CRAFTED = ("bench", "chair", "dining table", "couch", "vase", "bowl", "cup", "bottle", "boat")
OBJECTS = tuple(kind for kind in NAMES if kind not in (*PERSON, *ANIMALS, *VEHICLES))
SMALL = tuple(kind for kind in OBJECTS if kind not in (*GROUPS["furniture"], "toilet", "sink"))


class Topic(NamedTuple):
    wordings: str  # with `{thing}` for "the dog" or "she", and `{whose}` for "the dog's" or "her"
    kinds: tuple[str, ...]  # of the things that it is asked about; none for the whole photo
    odds: float = 1.0
    own: bool = False  # whether the answer is seen on the thing itself


TOPICS = {
    "doing": Topic(
        "what (is/is/is/'s) {thing} doing (///here/in this photo)", (*PERSON, *ANIMALS), 9, own=True
    ),
    "holding": Topic(
        "what (is/is/'s) {thing} (holding/holding/carrying/using)|what is in {whose} (hand/hands)",
        PERSON,
        2,
    ),
    "wearing": Topic("what (is/is/'s) {thing} wearing|what does {thing} (wear/have on)", PERSON),
    "head": Topic(
        "what is on {whose} head|what is {thing} wearing on (the/his/her) head", PERSON, 0.4
    ),
    "shirt": Topic("what (color/colour) is {whose} (shirt/shirt/top)", PERSON, own=True),
    "standing": Topic(
        "what (is/is/'s) {thing} (standing/standing/walking/) on", (*PERSON, *ANIMALS[3:]), 1.5
    ),
    "sitting": Topic(
        "what (is/is/'s) {thing} (sitting/sitting/lying/resting/standing/perched/) on", PERCHING, 6
    ),
    "on": Topic(
        "what (is/is/'s) {thing} (sitting on/on/on/lying on/resting on/standing on/placed on)",
        (*SMALL, *VEHICLES),
        1.5,
    ),
    "where": Topic("where (is/is/'s) {thing}", (*PERSON, *ANIMALS, *VEHICLES), 1.3),
    "behind": Topic("what (is/is/'s/can you see) behind {thing}", tuple(NAMES), 1.2),
    "inside": Topic("what (is/is/'s) (in/in/inside) {thing}", VESSELS, 4),
    "top": Topic("what (is/is/'s) (on/on/on top of) {thing}", TOPPED, 2),
    "colour": Topic(
        "what (color/color/colour) is {thing}|what is the (color/colour) of {thing}",
        (*ANIMALS, *VEHICLES, *OBJECTS),
        3,
        own=True,
    ),
    "material": Topic(
        "what is {thing} made (of/of/from/out of)|what material is {thing}", CRAFTED, own=True
    ),
    "place": Topic(
        "where (was this photo taken/is this/was this taken)|what (place/kind of place) is this",
        (),
        0.7,
    ),
    "background": Topic("what (is/is/'s/can you see) in the background", (), 0.7),
}
