"""What the tabs' handlers share: the models, the photos, the data set, and asking about them."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import Depends, Request
from pydantic import BaseModel, Field

from demo.album import Album, Truth
from demo.catalogue import Catalogue
from demo.opening import Opening, opening
from san_core.data.readers import read_data
from san_core.data.text import normalise_answer, tokenize
from san_core.result import Result

Boxes = list[list[float]]


class Changes(BaseModel):
    """An experiment, as `Model.ask` takes it. Layers count from 1."""

    cover: Boxes = []
    block: dict[int, Boxes] = {}
    force: dict[int, Boxes] = {}


class Case(BaseModel):
    """One question to one model about one photo."""

    photo: str = Field(max_length=4000)  # a reference: see album.py
    question: str
    model: str
    experiment: Changes = Changes()


class Site:
    def __init__(self, model: str | None = None, data: Path | None = None) -> None:
        self.catalogue = Catalogue(model)
        self.data = None
        if data:  # cut as the opening model's data was, so that its test photos are unseen
            recipe = self.catalogue.entry(self.catalogue.default).checkpoint.recipe
            self.data = read_data(data, recipe.get("split", "official"))
        self.album = Album(self.data)

    def opening(self) -> Opening:
        return opening(self.catalogue, self.album, self.data)

    def warm_up(self) -> None:
        """Load what the first question needs, while the browser is still opening."""
        self.opening()
        tokenize("warm")

    def ask(self, case: Case) -> Result:
        photo = self.album.photo(case.photo)
        model = self.catalogue.model(case.model)
        return model.ask(photo.source, case.question, **dict(case.experiment))

    def view(self, case: Case, result: Result) -> dict[str, Any]:
        """A result as the page draws it: the JSON of `san ask`, its labels, and the truth."""
        photo = self.album.photo(case.photo)
        truth = photo.truth(case.question)
        return result.to_dict() | {
            "attention": result.attention.astype(np.float64).round(6).tolist(),
            "alt": photo.alt,
            "credit": photo.credit,
            "words": result.words,
            "titles": result.titles,
            "steered": str(result.experiment),
            "truth": truth and asdict(truth),
            "right": is_right(result.answer, truth),
        }


def is_right(answer: str, truth: Truth | None) -> bool | None:
    """None where no answer is known, or none would be right."""
    if truth is None or truth.answer is None:
        return None
    return normalise_answer(answer) == normalise_answer(truth.answer)


async def _site_of(request: Request) -> Site:
    return request.app.state.site


TheSite = Annotated[Site, Depends(_site_of)]
"""Give a handler a parameter of this type, and it receives the running page's `Site`."""
