"""The tab "Why two layers": several models attempt one question about a scene."""

import random
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, Field

from demo.case import Case
from demo.class_scene import QUESTION, SCENE
from demo.lesson.charts import Reports, shipped_reports
from demo.model_labels import training_json
from demo.opening import FORCING
from demo.server.replies import PageJSON, page_router
from demo.site import Site, TheSite
from san_core import scenes
from san_core.data.steps import boxes_by_layer
from san_core.errors import InputError
from san_core.system.messages import Message, joined

router = page_router()

COMPARED = (
    "scenes-one-layer",
    "scenes-parallel",
    "scenes",
    "scenes-three-layers",
    "scenes-answers-only",
)

Hops = Annotated[int, Field(ge=1, le=3)]


class CompareRequest(BaseModel):
    photo: str = Field(max_length=4000)
    question: str
    own: str = ""  # the name of the visitor's own model


class QuestionRequest(BaseModel):
    """For a question of so many steps, other than the present one. With no photo, a new scene."""

    hops: Hops
    photo: str = Field("", max_length=4000)
    question: str = ""


@router.get("/opening")
def opening(site: TheSite) -> dict[str, Any]:
    titles = _titles(site)
    return {
        "scene": SCENE.to_dict(),
        "question": QUESTION.text,
        "onPhoto": {"photo": FORCING["photo"], "question": FORCING["question"], "model": "photos"},
        "grid": scenes.GRID,
        "shapes": scenes.SHAPES,
        "colours": scenes.COLOURS,
        "table": [
            {"title": titles[name], "hops": report["by_hops"], **training_json(report["guided"])}
            for name, report in reports().items()
            if name in titles
        ],
    }


@router.post("/pick")
def pick(site: TheSite, request: QuestionRequest) -> dict[str, Any]:
    """Drawn at random, with no regard to which models get it right."""
    rng = random.Random()
    while True:
        scene = (
            _scene(site, request.photo)
            if request.photo
            else scenes.random_scene(rng.getrandbits(64))
        )
        texts = [q.text for q in scenes.questions(scene, rng) if q.hops == request.hops]
        if texts:
            others = [text for text in texts if text != request.question]
            return {"scene": scene.to_dict(), "question": rng.choice(others or texts)}
        if request.photo:
            raise InputError(
                Message(
                    "This scene has no {0}-step question: add an object or press New scene.",
                    request.hops,
                )
            )


@router.post("/compare")
def compare(site: TheSite, request: CompareRequest) -> PageJSON:
    scene, truth, note = _scene(site, request.photo), None, ""
    try:
        truth = scenes.solve(scene, request.question)
    except InputError as error:  # the models answer all the same, but nobody is marked
        note = error.message
    if truth and reports() and all(truth.type not in r["by_type"] for r in reports().values()):
        note = "No model here was trained on this kind of question."
    titles = _titles(site)
    if request.own:
        try:
            site.catalogue.entry(request.own)
            titles[request.own] = "Your model"
        except InputError as error:  # the others can still take part
            note = joined(" ", note, error.message)
    objects = truth.objects if truth else ()
    steps = tuple(({"box": o.box, "label": str(n)},) for n, o in enumerate(objects, start=1))
    attempts = []
    for name, title in titles.items():
        case = Case(photo=request.photo, question=request.question, model=name)
        result = site.ask(case)
        marks = boxes_by_layer(steps, len(result.attention))
        attempts.append(site.view(case, result) | {"model": name, "title": title, "marks": marks})
    return PageJSON(
        {
            "answer": truth and truth.answer,
            "steps": [{"name": o.name, "box": o.box} for o in objects],
            "note": note,
            "attempts": attempts,
        }
    )


@cache
def reports() -> Reports:
    """What `san evaluate --json` printed for each compared model."""
    saved = shipped_reports()
    return {name: saved[name] for name in COMPARED if name in saved}


def _titles(site: Site) -> dict[str, str]:
    offered = site.catalogue.public
    return {name: offered[name].labels["stack"] for name in COMPARED if name in offered}


def _scene(site: Site, photo: str) -> scenes.Scene:
    if not (scene := site.album.photo(photo).scene):
        raise InputError("These models read only generated scenes: press New scene.")
    return scene
