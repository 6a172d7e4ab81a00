"""Questions that need two looks, and questions about everyday things."""

import random
from collections import Counter

import pytest
from PIL import Image

from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Example
from san_core.data.things import Thing
from san_core.supervision.habits import study
from san_core.supervision.maker import Mix, QuestionMaker
from san_core.supervision.questions import chain, everyday
from san_core.supervision.subject import Subject
from san_core.training.recipe import Recipe
from san_core.training.training_set import TrainingSet

CUP, BOWL, CAKE = ((x, 0.4, x + 0.2, 0.6) for x in (0.05, 0.4, 0.75))
ROW = {"cup": (CUP,), "bowl": (BOWL,), "cake": (CAKE,)}
LEFT_MAN, RIGHT_MAN = (0.1, 0.1, 0.3, 0.9), (0.6, 0.1, 0.8, 0.9)
PHONE, BOTTLE, HAT = (0.15, 0.4, 0.25, 0.5), (0.65, 0.4, 0.75, 0.5), (0.15, 0.1, 0.25, 0.2)
TWO_MEN = {"person": (LEFT_MAN, RIGHT_MAN), "cell phone": (PHONE,), "bottle": (BOTTLE,)}
PLATE, LAMP = (0.0, 0.45, 0.3, 0.7), (0.4, 0.3, 0.6, 0.6)


def subject(objects, found=None, colours=None):
    notes = PhotoNotes("train", objects, found=found or {})
    return Subject(notes, [], study([], []), colours or {})


def asked(linker, photo, forced=False):
    rng = random.Random(0)
    links = filter(None, (linker(photo, rng) for _ in range(6000)))
    return list(filter(None, (chain.asked(link, photo, rng, forced) for link in links)))


def answers(made, question):
    return {(new.answer, new.steps) for new in made if new.question == question}


@pytest.mark.parametrize(
    ("linker", "objects", "found", "question", "answer", "start", "end"),
    [
        (chain.neighbour, ROW, {}, "what is left of the bowl", "cup", BOWL, CUP),
        (chain.neighbour, ROW, {}, "what is to the right of the bowl", "cake", BOWL, CAKE),
        (chain.neighbour, ROW, {}, "what is next to the cake", "bowl", CAKE, BOWL),
        (
            chain.neighbour,
            {"cup": (CUP,)},
            {"lamp": (LAMP,)},
            "what is right of the cup",
            "lamp",
            CUP,
            LAMP,
        ),
        (
            chain.belonging,
            TWO_MEN,
            {},
            "what is the man on the left holding",
            "phone",
            LEFT_MAN,
            PHONE,
        ),
        (
            chain.belonging,
            TWO_MEN,
            {},
            "what is the man on the right holding",
            "bottle",
            RIGHT_MAN,
            BOTTLE,
        ),
        (
            everyday.worn_or_held,
            {"person": (LEFT_MAN,)},
            {"hat": (HAT,)},
            "what is on the man's head",
            "hat",
            LEFT_MAN,
            HAT,
        ),
        (everyday.resting, ROW, {"plate": (PLATE,)}, "what is the cup on", "plate", CUP, PLATE),
        (everyday.resting, ROW, {"plate": (PLATE,)}, "what is on the plate", "cup", PLATE, CUP),
    ],
)
def test_the_answer_is_found_from_the_named_thing(
    linker, objects, found, question, answer, start, end
):
    made = asked(linker, subject(objects, found))
    assert answers(made, question) == {(answer, ((start,), (end,)))}


def test_nothing_is_asked_that_has_two_answers():
    assert not answers(asked(chain.neighbour, subject(ROW)), "what is next to the bowl")
    assert not answers(asked(chain.belonging, subject(TWO_MEN)), "what is the man holding")


def test_a_found_thing_never_overrules_the_neighbour_that_people_boxed():
    photo = subject({"cup": (CUP,), "cake": ((0.6, 0.4, 0.8, 0.6),)}, {"lamp": (LAMP,)})
    made = asked(chain.neighbour, photo)
    assert {answer for answer, _ in answers(made, "what is right of the cup")} == {"cake"}


def test_when_forced_the_answer_goes_by_the_look_and_not_by_the_name():
    made = asked(chain.neighbour, subject(ROW), forced=True)
    assert all(new.forced for new in made)
    expected = {("cup", ((BOWL,), (CUP,))), ("bowl", ((CAKE,), (BOWL,)))}
    assert answers(made, "what is left of the cup") == expected


def test_a_forced_question_seldom_names_its_own_answer():
    made = asked(chain.neighbour, subject(ROW), forced=True)
    assert 0 < sum(new.answer in new.question.split() for new in made) < 0.1 * len(made)


def test_an_everyday_name_teaches_its_place_and_its_colour():
    photo, rng = subject(ROW, {"lamp": (LAMP,)}, {Thing("lamp", LAMP): "red"}), random.Random(0)
    made = [everyday.naming(photo, rng) for _ in range(100)]
    assert answers(made, "what color is the lamp") == {("red", ((LAMP,),))}


@pytest.fixture
def notes(tmp_path):
    photos = {
        "lit": PhotoNotes("train", ROW, found={"lamp": (LAMP,)}),
        "dark": PhotoNotes("train", ROW),
        "dim": PhotoNotes("train", ROW, doubtful=frozenset({"lamp"})),
    }
    for name in photos:
        Image.new("RGB", (64, 64), "gray").save(tmp_path / f"{name}.png")
    return {tmp_path / f"{name}.png": note for name, note in photos.items()}


def test_presence_is_balanced_and_a_doubtful_thing_is_never_called_absent(notes):
    maker, rng, counts = QuestionMaker(notes, [], ""), random.Random(0), Counter()
    for photo in list(notes) * 1000:
        for made in maker.make(photo, Mix(0, everyday=1), rng):
            if made.answer in ("yes", "no"):
                counts[photo.stem, made.answer] += 1
    assert counts.keys() == {("lit", "yes"), ("dark", "no")}
    assert 0.25 < counts["lit", "yes"] / counts.total() < 0.6


def taught(notes, **settings):
    real = [Example(next(iter(notes)), "what color is the lamp", "red", "train")]
    training_set = TrainingSet(DataSet("made up", real, notes), Recipe(generate=True, **settings))
    plan = training_set.plan(0)
    filled = (training_set.filled(batch, 0, step) for step in range(20) for batch in plan)
    return training_set, [example for groups in filled for group in groups for example in group]


@pytest.mark.parametrize(
    ("twin", "forces"), [({}, True), ({"guidance": 0.0}, False), ({"layers": 1}, False)]
)
def test_only_a_guided_stack_practises_forcing(notes, twin, forces):
    training_set, examples = taught(notes, chain_questions=4, chain_forcing=0.5, **twin)
    assert any(example.forced for example in examples) == training_set.practises_forcing == forces


@pytest.mark.parametrize(("count", "steps"), [(0, ()), (2, ((LAMP,),))])
def test_found_boxes_are_used_only_by_a_recipe_that_asks_for_them(notes, count, steps):
    training_set, examples = taught(notes, everyday_questions=count)
    assert training_set.examples[0].steps == steps
    assert any((LAMP,) in e.steps for e in examples) == training_set.found_things == bool(count)
