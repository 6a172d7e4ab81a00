"""How it works: one run of the network, step by step, and the toy that is worked on paper."""

import io
from base64 import b64encode
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body
from PIL import Image

from demo.lesson import toy as paper_toy
from demo.lesson.depth import depths
from demo.lesson.equations import typeset
from demo.lesson.readers import both_readings
from demo.lesson.steps import walk
from demo.site import Case, TheSite
from san_core.data.photos import read_photo
from san_core.data.text import question_words

router = APIRouter()


@router.get("/text")
def text() -> dict[str, str]:
    return typeset("how")


@router.post("/steps")
def steps(site: TheSite, case: Case) -> dict[str, Any]:
    result = site.ask(case)
    walked = walk(site.catalogue.entry(case.model), result)
    return site.view(case, result) | walked | {"alt": site.album.photo(case.photo).alt}


@router.post("/readers")
def readers(site: TheSite, case: Case) -> list[dict[str, Any]]:
    return both_readings(site.catalogue, case.model, question_words(case.question))


@router.post("/depth")
def depth(site: TheSite, case: Case) -> list[dict[str, str]]:
    photo = read_photo(site.album.photo(case.photo).source)
    found = depths(site.catalogue.model(case.model).backbone, photo)
    return [{"name": one.name, "picture": _address(one.picture)} for one in found]


@router.post("/toy")
def toy(rows: Annotated[list[list[float | None]], Body()]) -> dict[str, Any]:
    looks = [asdict(look) for look in paper_toy.run_toy(rows)]
    return {"looks": looks, "gain": paper_toy.GAIN, "bias": paper_toy.BIAS, "w_p": paper_toy.W_P}


def _address(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "png")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
