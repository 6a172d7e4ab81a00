"""Which questions Ask suggests for a photo."""

from collections.abc import Iterator
from typing import Any

from demo.photos.photo import Photo
from demo.photos.truth import Truth
from san_core.checkpoint import Checkpoint
from san_core.drawing.outline import direction, moved, outline_of
from san_core.inference.predictor import Model
from san_core.inference.result import Result
from san_core.inspection.things import Found, things_in, things_json
from san_core.words.answer_list import NOT_NOUNS, listed

MOST = 7  # as many as fit on two lines
FOR_ANY_PHOTO = ("What is in the picture?", "Where is this?")
THINGS, TWO_STEPS = 3, 3  # how many are tried, and how many questions about them are offered
CLEAR = 4.4  # the least clearness of a further question
WAYS = {"left of": "left", "right of": "right", "above": "up", "below": "down"}
ANIMALS = ("mammal", "breed", "bird", "reptile", "insect", "sea_animal")


def suggested(photo: Photo, model: Model | None) -> list[Truth]:
    """The photo's own questions, those about something absent last. An upload has none."""
    if not photo.questions:
        found = _about_its_things(photo, model) if model and _knows_chains(model.checkpoint) else []
        return [Truth(text, None) for text in (*found, *FOR_ANY_PHOTO)]
    absent = [truth for truth in photo.questions if truth.absent][:2]
    present = [truth for truth in photo.questions if not truth.absent]
    if photo.scene:  # these are long, so one for each number of steps
        present = [*{len(truth.steps): truth for truth in reversed(present)}.values()]
        present.sort(key=lambda truth: len(truth.steps))
    return present[: MOST - len(absent)] + absent


def _knows_chains(checkpoint: Checkpoint) -> bool:
    """As `photos` does, and any model that is fine-tuned from it."""
    sizes = checkpoint.architecture
    names_things = sizes.word_channels and sizes.attention != "parallel"
    return bool(checkpoint.practised_forcing and names_things and "yes" in checkpoint.answer_ids)


def suggestions_json(checkpoint: Checkpoint) -> dict[str, Any] | None:
    """The tables by which static/browser/suggestions.js chooses as this file does."""
    if not _knows_chains(checkpoint):
        return None
    families = [_family(answer) for answer in checkpoint.answers]
    return things_json(checkpoint) | {
        "families": families,
        "frames": {family: [*_frames(family)] for family in families},
        "notNouns": NOT_NOUNS,
        "most": {"things": THINGS, "twoSteps": TWO_STEPS},
        "clear": CLEAR,
    }


def _about_its_things(photo: Photo, model: Model) -> list[str]:
    """Two-step questions, the clearest first. Only the model's own answers and maps choose them."""
    things = things_in(model, photo.source)[:THINGS]
    tried = [
        (
            _clearness(result := model.ask(photo.source, frame.format(thing.name)), thing, way),
            result,
        )
        for thing in things
        for frame, way in _frames(_family(thing.name))
    ]
    by_answer: dict[str, str] = {}
    for score, result in sorted(tried, key=lambda pair: -pair[0]):
        if not by_answer or (score >= CLEAR and not result.unsure):
            by_answer.setdefault(result.answer, result.question)
    colours = (f"What colour is the {thing.name}?" for thing in things[:1])
    return [*[*by_answer.values()][:TWO_STEPS], *colours]


def _family(name: str) -> str:
    """A dog beside a dalmatian is most likely that same dog."""
    group = listed()[name].group if name in listed() else name
    return "animal" if group in ANIMALS else group


def _frames(family: str) -> Iterator[tuple[str, str]]:
    """Each with the way that the look should move, if it names one."""
    yield from ((f"What is {side} the {{0}}?", way) for side, way in WAYS.items())
    yield from ((f"What is {side} the {{0}}?", "") for side in ("behind", "next to"))
    doings = {"person": ("holding", "wearing"), "nature": (), "plant": (), "structure": ()}
    yield from ((f"What is the {{0}} {doing}?", "") for doing in doings.get(family, ("on",)))


def _clearness(result: Result, thing: Found, way: str) -> float:
    """How well it shows the two steps, from 0 to about 8."""
    first, last = (outline_of(result.attention[at]) for at in (0, -1))
    steps = first and last and moved(first, last) and way in ("", direction(first, last))
    on_it = float(result.attention[0][thing.regions].sum() - thing.regions.mean())
    another = _family(result.answer) not in (_family(thing.name), *NOT_NOUNS)
    looks = (2 * first.held if first else 0) + 2 * on_it + 0.4 * bool(steps)
    return looks + another * (1 + result.top[0][1]) + 4 * min(thing.weight, 0.6)
