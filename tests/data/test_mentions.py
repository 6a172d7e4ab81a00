import pytest

from san_core.data.mentions import steps_of
from san_core.words.object_names import plural

PERSON, DOG, SNACK, BIKE = (((n / 10, 0, 1, 1),) for n in range(4))
OBJECTS = {"person": PERSON, "dog": DOG, "hot dog": SNACK, "bicycle": BIKE}


@pytest.mark.parametrize(
    ("question", "answer", "steps"),
    [
        ("What is the girl riding?", "bike", (PERSON, BIKE)),
        ("Who is eating the hot dog?", "men", (SNACK, PERSON)),
        ("What colour is the puppy?", "brown", (DOG,)),
        ("How many dogs are near the man?", "2", (DOG,)),
        ("What animal is this?", "dog", ((), DOG)),
        ("What is the lady wearing?", "hat", (PERSON, ())),
        ("What is the cat on?", "grass", ()),
    ],
)
def test_steps_go_from_the_named_object_to_the_answer(question, answer, steps):
    assert steps_of(question, answer, OBJECTS) == steps


def test_plurals():
    names = ("dog", "bus", "puppy", "boy", "woman", "sheep", "knife", "y")
    assert [*map(plural, names)] == "dogs buses puppies boys women sheep knives ys".split()
