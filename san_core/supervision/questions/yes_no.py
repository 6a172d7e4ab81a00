"""Questions whose answer is yes or no, balanced so that the words alone tell nothing.

Each takes two photos and a claim that is true of just one. Either photo is as likely to be the one
asked about, so every claim is true as often as it is false.

A SAN's classifier is linear, so it cannot compare a word with what was seen: only attention can.
Hence the last layer is guided to the object for a yes, and to NOWHERE for a no.
"""

import random
from typing import NamedTuple

from san_core.data.mentions import ANY_BY_NAME, CLASSES_BY_NAME, mentions, named
from san_core.supervision.questions.from_boxes import PICTURE
from san_core.supervision.subject import NOWHERE, QuestionAnswer, Subject, fill
from san_core.words.everyday_names import EVERYDAY
from san_core.words.object_names import NAMES, plural, with_article
from san_core.words.text import tokenize

THERE = (
    "is there {one} (//here/in {picture}/in {picture})|(can/do) you see {one}|"
    "are there (any/any/) {many} (//here/in {picture})|does {picture} (show/have/contain) {one}"
)
THIS = "is (this/this/this/that/it) {one}|could this be (/a) {name}"


class Claim(NamedTuple):
    question: str
    words: tuple[str, ...]  # it is false of a photo that lacks one of these
    granted: str = ""  # what the question takes for granted: "is the *bus* red"


def _existence(name: str, templates: str, rng: random.Random) -> str:
    slots = {"one": with_article(name), "many": plural(name), "picture": fill(PICTURE, rng)}
    return fill(templates, rng, name=name, **slots)


def _from_box(photo: Subject, rng: random.Random) -> Claim:
    kind = rng.choice(photo.kinds)
    main = kind == photo.kinds[0] and rng.random() < 0.4
    return Claim(_existence(rng.choice(NAMES[kind]), THIS if main else THERE, rng), (kind,))


def _from_caption(photo: Subject, rng: random.Random) -> Claim | None:
    if not (caption := rng.choice(photo.captions)):
        return None
    first, phrase, form = caption[0], rng.choice(caption), rng.random()
    if form < 0.25 and len(caption) > 1 and caption[1].form == "g":
        second = caption[1]
        doing = f"{' '.join(second.link)} {with_article(second.head)}"
        doing, word = rng.choice([(doing, second.head), (second.link[0], second.link[0])])
        question = fill(
            "{be} (the/this) {who} {doing}", rng, be=first.be, who=first.head, doing=doing
        )
        return Claim(question, (word,), first.head)
    if form < 0.4 and phrase.adjectives:
        word = phrase.adjectives[-1]
        templates = "{be} the {thing} {word}|is this a {word} {thing}"
        question = fill(templates, rng, be=phrase.be, thing=phrase.head, word=word)
        return Claim(question, (word,), phrase.head)
    name = rng.choice([phrase.text, phrase.name, phrase.head])
    if phrase.plural:
        question = fill("are there (any/any/) {name}|are these {name}", rng, name=name)
    else:
        question = _existence(name, rng.choice([THIS, THIS, THERE]), rng)
    return Claim(question, tuple(name.split()))


def yes_or_no(photo: Subject, other: Subject, rng: random.Random) -> QuestionAnswer | None:
    true, false = (photo, other) if (yes := rng.random() < 0.5) else (other, photo)
    captioned = photo.captions and other.captions and rng.random() < 0.8
    claim = _from_caption(true, rng) if captioned else _from_box(true, rng)
    if not claim or (claim.granted and not false.has(claim.granted)):
        return None
    if all(map(false.has, claim.words)):
        return None
    words = tokenize(claim.question)
    answer, objects = "yes" if yes else "no", photo.notes.objects
    boxes = tuple(box for kind in named(words, objects) for box in objects[kind])
    if not any(mentions(words, ANY_BY_NAME if photo.notes.found else CLASSES_BY_NAME)):
        return QuestionAnswer(claim.question, answer, ())  # no box tells where such a thing is
    return QuestionAnswer(claim.question, answer, (boxes,) if yes else (boxes or NOWHERE, NOWHERE))


def presence(photo: Subject, other: Subject, rng: random.Random) -> QuestionAnswer | None:
    """ "Is there a ...?", about COCO's classes and everyday things alike, rare ones included."""
    true, false = (photo, other) if (yes := rng.random() < 0.5) else (other, photo)
    if not (kinds := list(true.notes.found) if rng.random() < 0.5 else true.kinds):
        return None
    [kind] = rng.choices(kinds, [true.rarity(kind) for kind in kinds])
    name = rng.choice([kind, *NAMES.get(kind, EVERYDAY.get(kind, ()))])
    if false.has(name) or false.has(kind):
        return None
    question = _existence(name, rng.choice(["is there {one}", THERE, THERE]), rng)
    steps = (photo.boxes(kind),) if yes else (NOWHERE,)
    return QuestionAnswer(question, "yes" if yes else "no", steps)
