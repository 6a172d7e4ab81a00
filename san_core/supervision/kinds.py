"""Every kind of question that training makes up, beside the data set's own.

To add one, write a function `(photo: Subject, rng) -> QuestionAnswer | None` in `questions/`, and
give it a row in one of the groups here, which `maker` draws from. A function may return a
`chain.Link` instead: then layer 1 is forced in a share of its questions, `chain_forcing`.

docs/supervision.md has this table with each kind's measured share.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from san_core.supervision.questions import (
    background,
    chain,
    everyday,
    from_backbone,
    from_boxes,
    from_captions,
    from_pixels,
    from_teacher,
    relations,
    wordings,
    yes_no,
)


class Kind(NamedTuple):
    make: Callable[..., Any]  # returns None where the photo offers no such question
    # Its odds of being tried, within its group. Many tries find nothing, so rare kinds have more.
    odds: float
    # These four describe it for readers. What is taught is what `make` returns.
    question: str  # one of its wordings
    answer: str  # empty where it only teaches where to look
    layer_1: str  # where each layer is taught to look; empty where it is not taught
    layer_2: str
    needs_foil: bool = False  # it is also given another photo, to take a false claim from
    odds_beside_backbone: float | None = None  # where the backbone names things, and does so better

    @property
    def name(self) -> str:
        return f"{self.make.__module__.rpartition('.')[2]}.{self.make.__name__}"


# Each group is under the recipe's setting that says how many of its questions a photo gets.
# fmt: off
KINDS = {
    "questions_per_photo": (  # less the photo's real questions, and the teacher's
        Kind(from_boxes.main_thing, 3, "What is this?", "dog", "", "dog", odds_beside_backbone=0),
        Kind(from_boxes.member_of_group, 4, "What animal is this?", "dog", "dog", "dog",
             odds_beside_backbone=1),
        Kind(from_boxes.how_many, 6, "How many cups are there?", "2", "cups", "cups"),
        Kind(from_boxes.room, 5, "What room is this?", "kitchen", "", "oven"),
        Kind(from_boxes.sport, 6, "What is the man playing?", "tennis", "man", "racket"),
        Kind(from_boxes.which_side, 1, "Which side is the cup on?", "left", "cup", "cup"),
        Kind(from_boxes.naming, 5, "What is near the cup?", "", "cup", ""),
        Kind(relations.with_person, 30, "What is the man holding?", "kite", "man", "kite"),
        Kind(relations.on_top, 20, "What is the cat on?", "bed", "cat", "bed"),
        Kind(relations.next_to, 16, "What is next to the cup?", "fork", "cup", "fork"),
        Kind(background.setting, 14, "What is the cow on?", "grass", "cow", "ground"),
        Kind(from_pixels.colour, 22, "What color is the bus?", "red", "bus", "bus"),
        Kind(from_captions.subject, 36, "What is lying on the couch?", "dog", "couch", "dog"),
        Kind(from_captions.complement, 30, "What is the girl eating?", "pizza", "girl", "pizza"),
        Kind(from_captions.colour, 24, "What color is the train?", "blue", "train", "train"),
        Kind(from_captions.number, 12, "How many zebras are there?", "3", "zebras", "zebras"),
        Kind(from_captions.place, 4, "Where is the dog?", "park", "dog", ""),
        Kind(from_captions.action, 3, "What is the dog doing?", "running", "dog", ""),
        Kind(from_captions.sort, 2, "What is the bench made of?", "wood", "bench", ""),
        Kind(yes_no.yes_or_no, 44, "Is there a bus?", "yes or no", "bus, or top corners",
             "bus, or top corners", needs_foil=True),
    ),
    "chain_questions": (  # which need two looks
        Kind(chain.neighbour, 14, "What is left of the cup?", "fork", "cup", "fork"),
        Kind(chain.belonging, 3, "What is the left man riding?", "horse", "that man", "horse"),
        Kind(chain.support, 2, "What is the left cat on?", "chair", "that cat", "chair"),
        Kind(chain.own_colour, 1, "What color is the left car?", "red", "that car", "that car"),
    ),
    "everyday_questions": (  # about things that COCO has no boxes for
        Kind(everyday.naming, 8, "What color is the door?", "white", "door", "door"),
        Kind(everyday.what_it_is, 2, "What fruit is this?", "lemon", "lemon", "lemon"),
        Kind(everyday.worn_or_held, 2, "What is on the man's head?", "hat", "man", "hat"),
        Kind(everyday.resting, 6, "What is the bird on?", "branch", "bird", "branch"),
        Kind(yes_no.presence, 14, "Is there a lamp?", "yes or no", "lamp, or top corners",
             "lamp, or top corners", needs_foil=True),
    ),
    "wording_questions": (
        Kind(wordings.absent, 4, "What color is the bus?", "not there", "top corners",
             "top corners", needs_foil=True),
        Kind(wordings.denial, 7, "Is there no dog?", "yes or no", "dog, or bottom corners",
             "dog, or bottom corners", needs_foil=True),
        Kind(wordings.choice, 1.5, "Is this a cat or a dog?", "dog", "dog", "dog", needs_foil=True),
    ),
    "teacher_questions": (  # all at once: `(photo, most, rng) -> list[QuestionAnswer]`
        # `teacher_questions.TOPICS` has their wordings.
        Kind(from_teacher.questions, 1, "What is behind the horse?", "car", "horse", "car"),
    ),
    "backbone_questions": (  # the only ones that may be answered by any word at all
        Kind(from_backbone.naming, 1, "What bird is this?", "heron", "heron", "heron"),
    ),
}
# fmt: on
