"""Which boxed objects a question or an answer names. Used for training and scoring only."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from san_core.data.example import Box, Steps
from san_core.data.things import Objects
from san_core.words.everyday_names import EVERYDAY, SELDOM_THINGS
from san_core.words.object_names import NAMES, NARROWER, plural
from san_core.words.text import tokenize

ClassesByName = Mapping[str, list[str]]


def _classes_by_name(names_by_class: Mapping[str, tuple[str, ...]]) -> ClassesByName:
    classes: dict[str, list[str]] = defaultdict(list)
    for kind, names in names_by_class.items():
        for name in (kind, *names, *NARROWER.get(kind, ())):
            for form in (name, plural(name)):
                if kind not in classes[form] and form not in SELDOM_THINGS:
                    classes[form].append(kind)
    return dict(classes)


CLASSES_BY_NAME = _classes_by_name(NAMES)  # COCO's classes
ANY_BY_NAME = _classes_by_name(NAMES | EVERYDAY)
ABOUT_THE_THING_ITSELF = re.compile(r"what (is the )?colou?r|what (kind|type|breed)")


def mentions(
    words: Sequence[str], known: ClassesByName = CLASSES_BY_NAME
) -> Iterator[tuple[int, int, list[str]]]:
    """(start, end, the classes it may mean) for each name. "Hot dog" does not name a dog."""
    start = 0
    while start < len(words):
        for end in (start + 2, start + 1):
            if end <= len(words) and (kinds := known.get(" ".join(words[start:end]))):
                yield start, end, kinds
                break
        start = end


def named(
    words: Sequence[str], present: Collection[str], known: ClassesByName = CLASSES_BY_NAME
) -> list[str]:
    """The classes in the photo that the words name, in order."""
    found = (kind for _, _, kinds in mentions(words, known) for kind in kinds if kind in present)
    return list(dict.fromkeys(found))


def steps_of(question: str, answer: str, objects: Objects) -> Steps:
    """First the objects that the question names, then the one that the answer names."""
    words = tokenize(question)
    asked = named(words, objects)
    colour = ABOUT_THE_THING_ITSELF.match(" ".join(words)) and "orange" in answer
    answered = [] if colour else named(tokenize(answer), objects)

    def boxes(kinds: Sequence[str]) -> tuple[Box, ...]:
        return objects[kinds[0]] if len(kinds) == 1 else tuple(b for k in kinds for b in objects[k])

    if answered:
        others = [kind for kind in asked if kind not in answered]
        return (boxes(others), boxes(answered)) if others or not asked else (boxes(answered),)
    if not asked:
        return ()
    spans = [(start, end) for start, end, kinds in mentions(words) if asked[0] in kinds]
    if words[:2] == ["how", "many"] and spans[0][0] == 2:
        return (boxes(asked[:1]),)
    about_itself = ABOUT_THE_THING_ITSELF.match(" ".join(words)) and spans[-1][1] == len(words)
    return (boxes(asked),) if about_itself and len(asked) == 1 else (boxes(asked), ())


def with_found(steps: Steps, question: str, answer: str, found: Objects) -> Steps:
    """The same steps, with a detector's boxes for everyday things where people drew none."""
    if not found or answer in ("no", "0"):
        return steps
    words = tokenize(question)

    def boxes(some: Sequence[str]) -> tuple[Box, ...]:
        return tuple(box for kind in named(some, found, ANY_BY_NAME)[:1] for box in found[kind])

    first, last = (steps[0], steps[-1]) if steps else ((), ())
    if ABOUT_THE_THING_ITSELF.match(" ".join(words)):
        last = last or (boxes(words[-2:]) if first else boxes(words))  # "the man's shirt"
    else:
        last = last or boxes(tokenize(answer))
    first = first or boxes(words)
    return (first,) if first and first == last else (first, last) if first or last else ()
