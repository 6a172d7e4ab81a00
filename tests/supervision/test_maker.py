"""Generated questions, on small made-up photos whose right answers are plain."""

import random
from collections import Counter

import pytest
from PIL import Image
from spacy.tokens import Doc
from spacy.vocab import Vocab

from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Example
from san_core.supervision.caption_phrases import chain
from san_core.supervision.habits import study
from san_core.supervision.kinds import KINDS, Kind
from san_core.supervision.maker import Mix, QuestionMaker
from san_core.supervision.questions import (
    background,
    from_boxes,
    from_captions,
    from_pixels,
    relations,
)
from san_core.supervision.subject import QuestionAnswer, Subject
from san_core.training.recipe import SETTINGS, Recipe
from san_core.training.training_set import TrainingSet

MAN, FRISBEE = (0.1, 0.1, 0.4, 0.9), (0.35, 0.3, 0.5, 0.4)
CAT, COUCH = (0.4, 0.4, 0.6, 0.6), (0.2, 0.3, 0.9, 0.9)
COWS = ((0.0, 0.2, 0.35, 0.6), (0.6, 0.2, 0.9, 0.6))
PARK = {"person": (MAN,), "frisbee": (FRISBEE,)}
ROOM = {"cat": (CAT,), "couch": (COUCH,)}
MEADOW = {"cow": COWS}
GRAZING = "two/CD brown/NN cows/NNS grazing/VBG/graze on/IN the/DT grass/NN"


def caption(tagged):
    """From "word/TAG" or "word/TAG/lemma", as a tagger would give them."""
    parts = [word.split("/") for word in tagged.split()]
    words, tags, lemmas = zip(*((p[0], p[1], p[2] if p[2:] else p[0]) for p in parts), strict=True)
    return chain(Doc(Vocab(), list(words), tags=list(tags), lemmas=list(lemmas)))


def subject(objects, *tagged, colours=None):
    captions = [caption(text) for text in tagged]
    real = [Example(None, "what is it", answer) for answer in ("cows", "grass")]
    return Subject(PhotoNotes("train", objects), captions, study(real, captions), colours or {})


def everything(maker, photo):
    rng = random.Random(0)
    return {made.question: made for _ in range(600) if (made := maker(photo, rng))}


@pytest.fixture
def notes(tmp_path):
    photos = {}
    for name, objects in {"park": PARK, "room": ROOM, "meadow": MEADOW}.items():
        Image.new("RGB", (64, 64), "gray").save(path := tmp_path / f"{name}.png")
        photos[path] = PhotoNotes("train", objects)
    return photos


@pytest.mark.parametrize(
    ("maker", "objects", "question", "answer", "steps"),
    [
        (relations.with_person, PARK, "what is the man holding", "frisbee", ((MAN,), (FRISBEE,))),
        (relations.on_top, ROOM, "what is the cat on", "couch", ((CAT,), (COUCH,))),
        (relations.on_top, ROOM, "what is on the sofa", "cat", ((COUCH,), (CAT,))),
        (relations.next_to, PARK, "what is next to the person", "frisbee", ((MAN,), (FRISBEE,))),
        (from_boxes.how_many, MEADOW, "how many cows are there", "2", (COWS,)),
        (from_boxes.member_of_group, MEADOW, "what animals are these", "cows", (COWS,)),
        (from_boxes.main_thing, MEADOW, "what is this", "cow", ((), COWS)),
        (from_boxes.room, ROOM, "what room is this", "living room", ((), (COUCH,))),
        (from_boxes.sport, PARK, "what sport is this", "frisbee", ((), (FRISBEE,))),
        (from_boxes.which_side, PARK, "which side is the person on", "left", ((MAN,),)),
    ],
)
def test_boxes_give_the_answer_and_the_steps(maker, objects, question, answer, steps):
    assert everything(maker, subject(objects))[question] == QuestionAnswer(question, answer, steps)


def test_nothing_is_asked_where_two_answers_would_be_right():
    both = PARK | {"umbrella": ((0.1, 0.0, 0.4, 0.2),)}
    assert not everything(relations.with_person, subject(both))


def test_a_caption_becomes_a_chain_of_phrases():
    cows, grass = caption(GRAZING)
    assert (cows.number, cows.adjectives, cows.head, cows.be) == (2, ("brown",), "cows", "are")
    assert (grass.link, grass.verb, grass.head) == (("grazing", "on"), "graze", "grass")
    [herd] = caption("a/DT herd/NN of/IN cows/NNS")
    assert herd.head == "cows"


@pytest.mark.parametrize(
    ("maker", "question", "answer"),
    [
        (from_captions.subject, "what are grazing on the grass", "cows"),
        (from_captions.complement, "what do the cows graze on", "grass"),
        (from_captions.colour, "what colour are the cows", "brown"),
        (from_captions.number, "how many cows are there", "2"),
        (from_captions.place, "where are the cows", "grass"),
        (from_captions.action, "what are the cows doing", "grazing"),
    ],
)
def test_a_caption_gives_the_answer(maker, question, answer):
    assert everything(maker, subject(MEADOW, GRAZING))[question].answer == answer


def test_the_ground_is_looked_for_at_the_feet_and_off_the_animals():
    made = everything(background.setting, subject(MEADOW, GRAZING))["what are the cows standing on"]
    named, ground = made.steps
    assert (made.answer, named) == ("grass", COWS)
    centres = {(round((a + c) / 2, 1), round((b + d) / 2, 1)) for a, b, c, d in ground}
    assert centres == {(0.5, 0.5)} | {(x, y) for x in (0.1, 0.3, 0.5, 0.7, 0.9) for y in (0.7, 0.9)}


@pytest.mark.parametrize(
    ("paint", "names"),
    [("#c01020", ["red"]), ("#2040c0", ["blue"]), ("#f0e020", ["yellow"]), ("#807868", [])],
)
def test_only_a_plain_colour_is_named(tmp_path, paint, names):
    photo = Image.new("RGB", (200, 100), "green")
    photo.paste(paint, (80, 40, 120, 60))
    photo.save(tmp_path / "cat.png")
    found = from_pixels.plain_colours(tmp_path / "cat.png", PhotoNotes("train", {"cat": (CAT,)}))
    assert list(found.values()) == names


def test_yes_and_no_are_true_balanced_and_guided_apart(notes):
    maker, rng, counts = QuestionMaker(notes, [], ""), random.Random(0), Counter()
    for photo in list(notes) * 200:
        for made in maker.make(photo, Mix(8), rng):
            if made.answer in ("yes", "no") and "cow" in made.question:
                assert (made.answer == "yes") == (photo.stem == "meadow")
                assert (made.steps[-1] == COWS) == (made.answer == "yes")
                counts[made.answer] += 1
    assert 0.4 < counts["yes"] / counts.total() < 0.6


def test_only_training_photos_are_asked_about_or_lend_a_claim(notes):
    park, room, meadow = notes
    notes[room], notes[meadow] = PhotoNotes("val", ROOM), PhotoNotes("test", MEADOW)
    data = DataSet("made up", [Example(park, "what is it", "frisbee", "train")], notes)
    training_set = TrainingSet(data, Recipe(generate=True))
    [batch] = training_set.plan(0)
    taught = [
        e for step in range(50) for group in training_set.filled(batch, 0, step) for e in group
    ]
    assert len(taught) > 200
    assert {example.photo for example in taught} == {park}
    assert not [example for example in taught if example.answer == "no"]


def test_a_photo_with_only_a_speck_is_left_out(notes):
    photo = next(iter(notes))
    speck = {photo: PhotoNotes("train", {"kite": ((0.5, 0.5, 0.51, 0.51),)})}
    assert QuestionMaker(speck, [], "").make(photo, Mix(4), random.Random(0)) == []


def test_the_table_of_kinds_is_what_is_asked_and_its_groups_are_settings(notes):
    maker, rng = QuestionMaker(notes, [], ""), random.Random(0)
    for group, mix in {"questions_per_photo": Mix(8), "chain_questions": Mix(0, chain=4)}.items():
        asked = {made.kind for photo in list(notes) * 30 for made in maker.make(photo, mix, rng)}
        assert len(asked) > 1 and asked <= {kind.name for kind in KINDS[group]}
    assert KINDS.keys() <= SETTINGS.keys()


def test_a_kind_needs_only_a_function_and_a_row(notes, monkeypatch):
    def largest(photo, rng):
        return QuestionAnswer("what is largest", photo.kinds[0])

    row = Kind(largest, 1000, "What is largest?", "cow", "cow", "cow")
    monkeypatch.setitem(KINDS, "questions_per_photo", (*KINDS["questions_per_photo"], row))
    *_, meadow = notes
    made = QuestionMaker(notes, [], "").make(meadow, Mix(3), random.Random(0))
    assert ("what is largest", "cow", row.name) in [(e.question, e.answer, e.kind) for e in made]
