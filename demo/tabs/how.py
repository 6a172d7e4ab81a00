"""How it works: one run of the network, step by step, and the toy that is worked on paper."""

import io
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Body
from PIL import Image

from demo.case import Case
from demo.lesson.attentions import QUESTIONS, attempts
from demo.lesson.charts import rate_at, shipped_reports
from demo.lesson.encoders import cnn_and_lstm
from demo.lesson.equations import typeset
from demo.lesson.steps import steps_json
from demo.model_labels import training_json
from demo.server.replies import PageJSON, page_router
from demo.site import TheSite
from san_core.errors import InputError
from san_core.inspection.depth import feature_pictures
from san_core.inspection.self_attention import self_attention
from san_core.inspection.toy import BIAS, GAIN, W_P, run_toy
from san_core.inspection.what_if import unrefined_map
from san_core.photos.loading import read_photo
from san_core.viewer.payload import data_url
from san_core.words.text import question_words

router = page_router()


@router.get("/text")
def text(lang: str = "en") -> dict[str, str]:
    return typeset("how", lang)


@router.post("/steps")
def steps(site: TheSite, case: Case) -> dict[str, Any]:
    result = site.ask(case)
    return site.view(case, result) | steps_json(site.catalogue.entry(case.model), result)


@router.post("/queries")
def queries(site: TheSite, case: Case) -> dict[str, Any]:
    """Layer 2's map for the query before the first look and after it, with the test rates."""
    steering = {
        tool: {1: boxes[1]} if 1 in boxes else {}  # layer 2 itself stays free on both sides
        for tool, boxes in (("block", case.experiment.block), ("force", case.experiment.force))
    }
    result = site.ask(
        case.model_copy(update={"experiment": case.experiment.model_copy(update=steering)})
    )
    if result.parallel or len(result.attention) < 2:
        raise InputError("This model has no second layer that could use the first: pick another.")
    return training_json(result.guided) | {
        "before": unrefined_map(site.catalogue.model(case.model), result).tolist(),
        "after": result.attention[1].tolist(),
        "rates": neighbour_rates(case.model),
    }


def neighbour_rates(model: str) -> list[float] | None:
    """How often layer 2 finds a neighbour in the test, before the first look and after it."""
    report = shipped_reports().get(model, {})
    rates = [rate_at(report, ("neighbours", key)) for key in ("unrefined_map", "map")]
    return [rate["percent"] for rate in rates if rate] if all(rates) else None


@router.post("/readers")
def readers(site: TheSite, case: Case) -> list[dict[str, Any]]:
    return cnn_and_lstm(site.catalogue, case.model, question_words(case.question))


@router.post("/depth")
def depth(site: TheSite, case: Case) -> list[dict[str, str]]:
    photo = read_photo(site.album.photo(case.photo).source)
    found = feature_pictures(site.catalogue.model(case.model).backbone, photo)
    return [{"name": one.name, "picture": _data_url(one.picture)} for one in found]


@router.get("/attentions")
def three_attentions(site: TheSite, question: str = QUESTIONS[0]) -> dict[str, Any]:
    return {"questions": QUESTIONS, "attempts": attempts(site, question)}


@router.get("/self_attention")
def from_each_region(site: TheSite, photo: str) -> PageJSON:
    picture = read_photo(site.album.photo(photo).source)
    maps = self_attention(site.catalogue.model("photos").backbone, picture)
    return PageJSON(maps.astype(float).round(4).tolist())


@router.post("/toy")
def toy(rows: Annotated[list[Any], Body()]) -> dict[str, Any]:
    looks = [asdict(look) for look in run_toy(rows)]
    return {"looks": looks, "gain": GAIN, "bias": BIAS, "w_p": W_P}


def _data_url(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "png")
    return data_url(file.getvalue(), "png")
