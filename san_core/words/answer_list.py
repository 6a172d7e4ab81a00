"""The clean answers for anyone's photo, by group, with their synonyms: `assets/answers/`."""

import math
from collections.abc import Container, Mapping
from functools import cache
from typing import NamedTuple

from san_core.system.resources import shipped
from san_core.words.object_names import plural

NOT_THERE = "not there"
NOT_NOUNS = ("action", "attribute", "colour", "material", "number", "reply", "sport")
PHRASES = {  # as the text side is told an answer
    "action": "a photo of someone {}.",
    "colour": "a photo of something {}.",
    "material": "a photo of something made of {}.",
}
ANYTHING = ""
CATEGORIES = {  # what a question may call it, and the groups that answer it
    "animal/animal/animal/creature": ("mammal", "bird", "sea_animal", "reptile", "insect"),
    "bird": ("bird",),
    "dog/breed/dog breed": ("breed",),
    "fish": ("sea_animal",),
    "insect/bug": ("insect",),
    "food/food/dish/snack": ("food", "fruit", "vegetable"),
    "tree/plant": ("plant", "flower"),
    "building/structure": ("structure",),
    "device/machine/gadget": ("device", "appliance"),
    "instrument/musical instrument": ("instrument",),
    "clothing/garment": ("clothing",),
    "place": ("place", "room"),
    **{
        group: (group,)
        for group in "fruit vegetable flower drink vehicle furniture tool toy room sport".split()
    },
}
LEADING = frozenset("a an the on in at inside".split())  # "on the table" is "table"


class Listed(NamedTuple):
    answer: str
    group: str
    place: int  # in its group, which has the commonest first


@cache
def listed() -> Mapping[str, Listed]:
    """By each answer and synonym, and then by each plural that is not itself one."""
    names = {
        name: Listed(line.split(", ")[0], file.stem, place)
        for file in sorted((shipped("assets") / "answers").glob("*.txt"))
        for place, line in enumerate(file.read_text("utf-8").splitlines())
        for name in line.split(", ")
    }
    nouns = (name for name, entry in names.items() if entry.group not in NOT_NOUNS)
    return names | {many: names[name] for name in nouns if (many := plural(name)) not in names}


@cache
def all_answers() -> tuple[str, ...]:
    return tuple(dict.fromkeys(entry.answer for entry in listed().values()))


def in_groups(groups: Container[str]) -> list[str]:
    return [answer for answer in all_answers() if listed()[answer].group in groups]


def in_category(category: str) -> list[str]:
    """What "what animal is this?" may be answered with, or "what is this?" for ANYTHING."""
    whole_things = {entry.group for entry in listed().values()} - {*NOT_NOUNS, "body", "part"}
    return in_groups(CATEGORIES.get(category, whole_things))


def commonness(name: str) -> float:
    """A rough log probability beside the first of its group. A photo tells nouns apart unaided."""
    entry = listed().get(name)
    return -0.6 * math.log1p(entry.place / 6) if entry and entry.group in NOT_NOUNS else 0.0


def spellings(text: str) -> list[str]:
    """The listed answers that could stand for the text, best first: "sofas" is couches or couch."""
    words = text.split()
    while len(words) > 1 and words[0] in LEADING and " ".join(words) not in listed():
        del words[0]
    if not (entry := listed().get(name := " ".join(words))):
        return []
    many = entry.group not in NOT_NOUNS and plural(name) == name
    return list(dict.fromkeys([plural(entry.answer)] * many + [entry.answer]))


def phrase(text: str) -> str:
    """For any word or answer. A plural is told as its singular, so that it costs nothing."""
    entry = listed().get(text)
    if entry and text == plural(entry.answer):
        text = entry.answer
    return PHRASES.get(entry.group if entry else "", "a photo of a {}.").format(text)
