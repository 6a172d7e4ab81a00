"""The tour: its cards, and the reveal of each, which is worked out when it is asked for."""

from itertools import zip_longest
from typing import Any

from markdown_it import MarkdownIt

from demo.lesson.charts import rate_at, shipped_reports
from demo.lesson.tour import OTHER, UNREFINED, Card, broken_claims, cards, case_of, observe, places
from demo.server.replies import page_router
from demo.site import TheSite
from san_core.errors import InputError
from san_core.language.catalogues import Language, load_language
from san_core.system.messages import Message

router = page_router()

MARKDOWN = MarkdownIt("zero").enable(["emphasis", "link"])  # no HTML: an answer stays text
SURPRISE = "This is not what the shipped model does here, so the card's explanation is left out."


@router.get("/cards")
def all_cards(site: TheSite) -> list[dict[str, Any]]:
    def shown(card: Card, following: Card | None) -> dict[str, Any]:
        asks_where = card.fact.startswith("layer")
        goes_on = (
            following if following and case_of(site, following) == case_of(site, card) else None
        )
        boxes = places(site.album.photo(card.photo), card.question) if asks_where else {}
        return {
            "title": card.title,
            "predict": card.predict,
            "case": case_of(site, card).model_dump(),
            "points": card.points,
            "hiddenFrom": _first_hidden(card),
            "stillHiddenFrom": _first_hidden(goes_on) if goes_on else 0,  # after the reveal
            "twoQueries": card.fact == UNREFINED,
            "choices": [
                {"value": value, "label": label, "boxes": boxes.get(value, [])}
                for value, label in card.choices.items()
            ],
        }

    return [shown(*pair) for pair in zip_longest(cards(), cards()[1:])]


def _first_hidden(card: Card) -> int:
    """The first layer that would give this card's fact away."""
    return int(card.fact.split()[1]) if card.fact.startswith("layer") else 1


@router.get("/reveal")
def reveal(site: TheSite, number: int, lang: str = "en") -> dict[str, str]:
    """Which choice came true on that card, counted from 1, and why."""
    if not 1 <= number <= len(cards()):
        raise InputError(Message("The tour has cards 1 to {0}.", len(cards())))
    card = cards()[number - 1]
    facts = observe(site, card)
    say = load_language(lang)
    meaning = say.gloss(facts["answer"]) or facts["answer"]
    text = say(card.explain).format(**facts, figure=figure_of(card, say), meaning=meaning)
    return {
        "outcome": facts[card.fact] if facts[card.fact] in card.choices else OTHER,
        "explanation": MARKDOWN.render(say(SURPRISE) if broken_claims(card, facts) else text),
    }


def figure_of(card: Card, say: Language) -> str:
    report = shipped_reports().get(card.model, {})
    rate = card.figure and rate_at(report, card.figure)
    return f"{rate['percent']:.0f}%" if rate else say("an unmeasured share")
