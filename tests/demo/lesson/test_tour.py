"""What each card of the tour says is true of the shipped models."""

import random
import re
from dataclasses import replace

import pytest

from demo import class_scene
from demo.lesson.charts import rate_at, read_reports
from demo.lesson.tour import OTHER, broken_claims, cards, observe, places
from demo.site import Site
from demo.tabs import tour
from san_core import scenes
from san_core.errors import InputError
from san_core.system.resources import shipped

NUMBERS = range(1, len(cards()) + 1)


@pytest.fixture(scope="module")
def site():
    return Site()


def has_its_places(site, card):
    named = {card.force, card.cover, *(card.choices if "layer" in card.fact else ())}
    return named <= {"", OTHER, *places(site.album.photo(card.photo), card.question)}


def alternatives(site, card):
    """The shipped photos and questions on which the card's claims would hold."""
    if card.photo == class_scene.PHOTO:
        asked = [
            (card.photo, q.text) for q in scenes.questions(class_scene.SCENE, random.Random(0))
        ]
    else:
        asked = [(p.ref, q.question) for p in site.album.examples() for q in p.questions]
    tried = [replace(card, photo=photo, question=question) for photo, question in asked]
    return "\n".join(
        f"{one.photo[:24]}  {one.question}"
        for one in tried
        if has_its_places(site, one) and not broken_claims(one, observe(site, one))
    )


@pytest.mark.parametrize("number", NUMBERS)
def test_what_the_card_says_is_true(site, number):
    card = cards()[number - 1]
    facts = observe(site, card)
    broken = broken_claims(card, facts)
    assert not broken, (
        f"{card.title!r} found {broken}. It would hold on:\n{alternatives(site, card)}"
    )
    assert card.fact in card.claims
    told = tour.reveal(site, number)
    assert told["outcome"] in card.choices
    assert ("{answer}" not in card.explain) or facts["answer"] in told["explanation"]


@pytest.mark.parametrize("number", [n for n in NUMBERS if cards()[n - 1].figure])
def test_a_cards_figure_is_the_measured_one(site, number):
    card = cards()[number - 1]
    rate = rate_at(read_reports(shipped("checkpoints"))[card.model], card.figure)
    assert f"{round(rate['percent'])}%" in tour.reveal(site, number)["explanation"]


def test_only_the_models_called_taught_are_guided(site):
    for card in cards():
        assert site.catalogue.entry(card.model).checkpoint.guided != ("answers-only" in card.model)


def test_it_starts_on_a_scene_and_its_photos_end_on_a_failure(site):
    assert site.album.photo(cards()[0].photo).scene
    *_, last = (card for card in cards() if not site.album.photo(card.photo).scene)
    assert last.claims["verdict"] in ("wrong", "absent")


def test_a_figure_on_looks_at_people_s_questions_is_not_shown_beside_a_neighbour_question():
    shown = [card.question for card in cards() if card.figure[:1] == ["pointing"]]
    assert shown and not [q for q in shown if re.search("left of|right of|above|below", q)]


def test_every_place_that_a_card_names_is_in_its_picture(site):
    assert [card.title for card in cards() if not has_its_places(site, card)] == []


def test_a_claim_can_be_broken_either_way():
    card = replace(cards()[0], claims={"layer 1": "not named", "answer": "ball"})
    assert not broken_claims(card, {"layer 1": "answer", "answer": "ball"})
    wrong = {"layer 1": "named", "answer": "cat"}
    assert broken_claims(card, wrong) == wrong


def test_a_model_that_does_otherwise_gets_no_false_explanation(untrained_site):
    assert tour.reveal(untrained_site, 2)["explanation"].count("left out") == 1


@pytest.mark.parametrize("number", [0, len(cards()) + 1])
def test_there_is_no_card_outside_the_tour(untrained_site, number):
    with pytest.raises(InputError, match="cards 1 to"):
        tour.reveal(untrained_site, number)
