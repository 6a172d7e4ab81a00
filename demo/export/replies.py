"""The server's replies that depend on no question, and the tables behind those that do."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from demo import class_scene, prose
from demo.error_analysis.diagnosis import KINDS
from demo.error_analysis.evaluation import evaluate_examples
from demo.lesson import attentions
from demo.lesson.steps import WHAT_IF_GRID
from demo.lesson.tour import SURE, cards, places
from demo.server import routes
from demo.site import Site
from demo.suggestions import FOR_ANY_PHOTO
from demo.tabs import TABS, ask, failures, how, results, tour, why
from san_core.inference.experiment import COVER_COLOUR, MAX_BOXES
from san_core.inference.predictor import TOP
from san_core.inspection import toy
from san_core.language.catalogues import load_language
from san_core.photos.loading import MAX_PIXELS, WORKING_PIXELS, WORKING_SIDE
from san_core.scenes import asking, chain, world
from san_core.scenes.picture import picture_json
from san_core.scenes.wording import wording_json
from san_core.words.answer_list import NOT_THERE
from san_core.words.text import text_json

FORMATS = ("png",)  # of a saved result; static/browser/picture.js draws it


def fixed_replies(site: Site) -> dict[str, Any]:
    """By route."""
    return {
        "start": json.loads(bytes(routes.start(site).body)) | {"id": None, "formats": FORMATS},
        "ask/gallery": ask.gallery(site),
        "ask/chosen": ask.chosen(),
        "why/opening": why.opening(site),
        "failures/opening": {"data": None, "missing": 0},
        "results/charts": results.charts(),
        "tour/cards": tour.all_cards(site),
    }


def texts(language: str) -> dict[str, Any]:
    """All that is sent in one language."""
    say = load_language(language)
    explained = (
        say(card.explain).replace("{figure}", tour.figure_of(card, say)) for card in cards()
    )
    return {
        "language": json.loads(bytes(routes.language(language).body)),
        "prose": {name: prose.sections(name, language) for name in TABS if name != "how"},
        "how": how.text(language),
        "explanations": [*map(tour.MARKDOWN.render, explained)],
        "surprise": tour.MARKDOWN.render(say(tour.SURPRISE)),
    }


def diagnoses(site: Site, model: str, refs: Sequence[str]) -> list[dict[str, Any]]:
    """The cases under Failures, sorted into their kinds. The browser answers each one again."""
    asked = site.catalogue.model(model)
    evaluation = evaluate_examples(asked, site.album, refs)
    with warnings.catch_warnings(action="ignore"):  # a small model lacks some examples' words
        while evaluation.done < evaluation.total:
            evaluation.advance()
    return [
        failures.card_json(site, case, asked.layers) | {"type": case.outcome.example.type}
        for case in evaluation.cases
    ]


def rules(site: Site) -> dict[str, Any]:
    """The tables and limits that the scripts in static/browser/ share with Python."""
    return {
        "text": text_json(),
        "top": TOP,
        "notThere": NOT_THERE,
        "forAnyPhoto": FOR_ANY_PHOTO,
        "cover": COVER_COLOUR,
        "maxBoxes": MAX_BOXES,
        "pixels": {"most": MAX_PIXELS, "working": WORKING_PIXELS, "side": WORKING_SIDE},
        "scenes": {
            **{"grid": world.GRID, "sizes": world.SIZES, "jitter": world.JITTER},
            **{"counts": world.COUNTS, "directions": chain.DIRECTIONS, "types": [*asking.MIX]},
            "picture": picture_json(),
            "wording": wording_json(),
            "inClass": class_scene.PHOTO,
        },
        "how": {
            "whatIfGrid": WHAT_IF_GRID,
            "questions": attentions.QUESTIONS,
            "scores": {model: attentions.score(model) for model in attentions.MODELS},
            "toy": {"gain": toy.GAIN, "bias": toy.BIAS, "w_p": toy.W_P},
        },
        "compared": why.COMPARED,
        "failures": {"kinds": KINDS, "perPage": failures.PER_PAGE},
        "tour": {
            "sure": SURE,
            "cards": [
                {name: asdict(card)[name] for name in ("fact", "claims")}
                | {"places": places(site.album.photo(card.photo), card.question)}
                for card in cards()
            ],
        },
    }
