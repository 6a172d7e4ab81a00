"""Ordinary wordings that people's training questions lack: an absent thing, a denial, a choice."""

import random
from functools import cache

from san_core.supervision.questions import chain
from san_core.supervision.questions.from_boxes import COLOUR, PICTURE
from san_core.supervision.questions.from_teacher import naming
from san_core.supervision.subject import (
    NOWHERE,
    NOWHERE_AS_SAID,
    QuestionAnswer,
    Subject,
    fill,
)
from san_core.supervision.teacher_questions import TOPICS
from san_core.words.answer_list import NOT_THERE, in_groups, listed
from san_core.words.object_names import answer_for, plural, with_article

PLAIN_TO_SEE = 0.04  # of the photo
DENIED = (
    "is there no {name} (///here/in {picture})|is there no {name}|are there no {many} "
    "(//in {picture})|is there not {one}|is (this/it) not {one}|is the {name} (missing/absent)|"
    "(is it true that/) there is no {name}|"
    "does {picture} (not show {one}/have no {many}/lack {one})"
)
OPEN_TO_BOTH = "(isn't there/isn't this/isn't that/can't you see) {one}"  # "yes" could mean either
WHICH_THING = (
    "is (this/this/that/it/there) {first} or {second}|(do you see/does {picture} show) {first} or "
    "{second}|(what/which) is (this/it/shown) {first} or {second}|{first} or {second}"
)
WHICH_ONE = {
    "colour": "is {thing} {first} or {second}",
    "doing": "is {thing} {first} or {second}",
    "material": "is {thing} (made of/) {first} or {second}",
    "holding": "is {thing} holding a {first} or a {second}",
    "where": "is {thing} (in/on/at) (the/a) {first} or (the/a) {second}",
    "place": "is this a {first} or a {second}",
    **dict.fromkeys(
        ("on", "sitting", "standing"), "is {thing} on (the/a) {first} or (the/a) {second}"
    ),
}
COMMONEST = 20  # of a group, from which a foil is drawn


def _plain_to_see(photo: Subject, rng: random.Random) -> str:
    """A kind that covers a good part of the photo. Rare kinds come up as often as COCO's."""
    objects = photo.notes.found if rng.random() < 0.5 else photo.notes.objects
    kinds = [kind for kind in objects if sum(t.area for t in photo.of_kind(kind)) > PLAIN_TO_SEE]
    return rng.choices(kinds, [photo.rarity(kind) for kind in kinds])[0] if kinds else ""


def _only_in(one: Subject, other: Subject, rng: random.Random) -> tuple[str, str] | None:
    """A kind of thing that the first photo plainly shows and the other lacks, and its name."""
    if not (kind := _plain_to_see(one, rng)):
        return None
    name = one.call(kind, rng)
    return None if other.has(kind) or other.has(name) else (kind, name)


def absent(photo: Subject, other: Subject, rng: random.Random) -> QuestionAnswer | None:
    """A question that the other photo is really asked, so that no word gives the absence away."""
    form = rng.random()
    if form < 0.4 and other.colours:
        kind, wordings = rng.choice(list(other.colours)).kind, COLOUR.replace("{be}", "is")
    elif form < 0.75 and other.notes.teacher_labels:
        topic, kind, _ = rng.choice(other.notes.teacher_labels)
        wordings = TOPICS[topic].wordings.replace("{thing}", "the {thing}")
        wordings = wordings.replace("{whose}", "the {thing}'s")
    elif form > 0.75 and (link := chain.neighbour(other, rng)):
        kind, wordings = link.start.kind, link.wordings
    else:
        return None
    if not kind or photo.has(kind) or photo.has(name := other.call(kind, rng)):
        return None
    return QuestionAnswer(fill(wordings, rng, thing=name), NOT_THERE, (NOWHERE,))


def denial(photo: Subject, other: Subject, rng: random.Random) -> QuestionAnswer | None:
    there = rng.random() < 0.5
    if not (found := _only_in(*((photo, other) if there else (other, photo)), rng)):
        return None
    kind, name = found
    slots = {"name": name, "one": with_article(name), "many": plural(name)}
    steps = (photo.boxes(kind) if there else NOWHERE_AS_SAID,)
    if rng.random() < 0.1:
        return QuestionAnswer(fill(OPEN_TO_BOTH, rng, **slots), "yes", steps, votes=("yes", "no"))
    question = fill(DENIED, rng, picture=fill(PICTURE, rng), **slots)
    return QuestionAnswer(question, "no" if there else "yes", steps)


@cache
def _like(answer: str) -> list[str]:
    entry = listed()[answer]
    return [other for other in in_groups([entry.group])[:COMMONEST] if other != entry.answer]


def choice(photo: Subject, other: Subject, rng: random.Random) -> QuestionAnswer | None:
    labels = [label for label in photo.notes.teacher_labels if label.topic in WHICH_ONE]
    if labels and rng.random() < 0.6:
        topic, kind, answer = rng.choice(labels)
        first, second = rng.sample([answer, rng.choice(_like(answer))], 2)
        slots = naming(photo, kind, rng) | {"first": first, "second": second}
        boxes = photo.boxes(kind)
        steps = (boxes,) if TOPICS[topic].own else (boxes, ())
        return QuestionAnswer(fill(WHICH_ONE[topic], rng, **slots), answer, steps)
    present, foil = _plain_to_see(photo, rng), _only_in(other, photo, rng)
    if not (present and foil):
        return None
    name = answer_for(present)
    first, second = map(with_article, rng.sample([name, foil[1]], 2))
    question = fill(WHICH_THING, rng, first=first, second=second, picture=fill(PICTURE, rng))
    return QuestionAnswer(question, name, (photo.boxes(present),))
