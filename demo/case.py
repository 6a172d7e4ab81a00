"""What the page sends when it asks a question."""

from typing import Annotated

from pydantic import BaseModel, FailFast, Field

# Listing every fault of a long list would take a second, in which nobody else is served.
Boxes = Annotated[list[Annotated[list[float], FailFast()]], FailFast()]


class Changes(BaseModel):
    """An experiment, as `Model.ask` takes it. Layers count from 1."""

    cover: Boxes = []
    block: dict[int, Boxes] = {}
    force: dict[int, Boxes] = {}


class Case(BaseModel):
    """One question to one model about one photo."""

    photo: str = Field(max_length=4000)  # a reference: see photos/album.py
    question: str
    model: str
    experiment: Changes = Changes()
