"""The tour's cards, from assets/lessons/tour.toml, and what a model really does on each."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from demo import class_scene
from demo.case import Case, Changes
from demo.photos.photo import Photo
from demo.photos.truth import is_right
from demo.site import Site
from san_core.data.boxes import cell_centre, points_at
from san_core.data.example import Box
from san_core.data.steps import boxes_by_layer
from san_core.inspection.what_if import unrefined_map
from san_core.system.resources import shipped
from san_core.words.answer_list import NOT_THERE

OTHER, UNREFINED = "other", "unrefined"
SURE = 0.8

Places = Mapping[str, Sequence[Box]]
Facts = dict[str, str]


@dataclass(frozen=True)
class Card:
    """tour.toml describes each field."""

    title: str
    model: str
    question: str
    points: str
    predict: str
    fact: str
    choices: Mapping[str, str]
    claims: Facts
    explain: str
    photo: str = class_scene.PHOTO
    force: str = ""
    cover: str = ""
    figure: Sequence[str] = ()


@cache
def cards() -> list[Card]:
    file = shipped("assets") / "lessons" / "tour.toml"
    return [Card(**card) for card in tomllib.loads(file.read_text("utf-8"))["card"]]


def places(photo: Photo, question: str) -> Places:
    """A scene's objects by name; on a photo, what the question names and what answers it."""
    if photo.scene:
        return {thing.name: [thing.box] for thing in photo.scene.objects}
    truth = photo.truth(question)
    if not truth or len(truth.steps) < 2 or not all(truth.steps):
        return {}
    named, answer = boxes_by_layer(truth.steps, layers=2)
    return {"named": named, "answer": answer}


def case_of(site: Site, card: Card) -> Case:
    boxes = places(site.album.photo(card.photo), card.question)
    experiment = Changes.model_validate(
        {"cover": boxes.get(card.cover, []), "force": {1: boxes[card.force]} if card.force else {}}
    )
    return Case(photo=card.photo, question=card.question, model=card.model, experiment=experiment)


def observe(site: Site, card: Card) -> Facts:
    """Run the card's case, and put what happened in the words that its claims use."""
    case, photo = case_of(site, card), site.album.photo(card.photo)
    result, truth = site.ask(case), photo.truth(card.question)
    untouched = site.ask(case.model_copy(update={"experiment": Changes()}))
    verdicts = {True: "right", False: "wrong", None: "unknown"}
    right, confidence = is_right(result.answer, truth), result.top[0][1]
    facts = {
        "answer": result.answer,
        "confidence": f"{confidence:.0%}",
        "knows": "yes" if right and confidence >= SURE else "no",
        "verdict": "absent" if truth and truth.absent else verdicts[right],
        "notices": "yes" if result.answer == NOT_THERE else "no",
        "before": verdicts[is_right(untouched.answer, truth)],
        "practised": "yes"
        if site.catalogue.entry(card.model).checkpoint.recipe.get("forcing")
        else "no",
        "change": "same" if result.answer == untouched.answer else "changed",
    }
    for number, weights in enumerate(result.attention, start=1):
        facts[f"layer {number}"] = _place_of(
            int(weights.argmax()), len(weights), places(photo, card.question)
        )
    if card.fact == UNREFINED:
        bare = unrefined_map(site.catalogue.model(card.model), result)
        facts[UNREFINED] = _place_of(int(bare.argmax()), len(bare), places(photo, card.question))
    return facts


def broken_claims(card: Card, facts: Facts) -> Facts:
    """What happened instead, for each claim of the card that does not hold."""
    return {
        name: facts[name]
        for name, claim in card.claims.items()
        if (facts[name] == claim.removeprefix("not ")) == claim.startswith("not ")
    }


def _place_of(cell: int, grid: int, among: Places) -> str:
    """The smallest place at that cell: a ball in a cat's paws lies inside the cat's box too."""
    hits = [
        ((box[2] - box[0]) * (box[3] - box[1]), name)
        for name, boxes in among.items()
        for box in boxes
        if points_at(cell_centre(cell, grid), [box], grid)
    ]
    return min(hits)[1] if hits else OTHER
