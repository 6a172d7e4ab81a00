"""The state that the tabs' handlers share: the models, the photos and the data set."""

import secrets
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request

from demo.answer_json import answer_json
from demo.case import Case
from demo.catalogue import Catalogue
from demo.opening import Opening, opening
from demo.photos.album import Album
from demo.photos.generated import are_scenes
from demo.photos.thumbnails import Thumbnails
from demo.phrases import require_english
from demo.server.gradio_uploads import GradioUploads
from san_core.data.readers import cut_of, read_cut
from san_core.inference.result import Result
from san_core.words.text import tokenize


class Site:
    def __init__(self, model: str | None = None, data: Path | None = None) -> None:
        self.id = secrets.token_hex(8)  # by which a page from before a restart is known
        self.catalogue = Catalogue(model)
        self.data, self.part = None, ""  # the part is the one that `san evaluate` scores
        if data:  # cut as the opening model's data was, so that its test photos are unseen
            recipe = self.catalogue.entry(self.catalogue.default).checkpoint.recipe
            self.data, self.part = read_cut(data, *cut_of(recipe))
            if not model and are_scenes(self.data.examples):
                self.catalogue.default = "scenes"
        self.album = Album(self.data)
        self.gradio_uploads = GradioUploads()
        self.thumbnails = Thumbnails()

    def opening(self) -> Opening:
        return opening(self.catalogue, self.album, self.data.part(self.part) if self.data else [])

    def warm_up(self) -> None:
        """Load what the first question needs, while the browser is still opening."""
        self.opening()
        tokenize("warm")

    def ask(self, case: Case) -> Result:
        photo = self.album.photo(case.photo)
        model = self.catalogue.model(case.model)
        require_english(case.question, model.checkpoint)
        return model.ask(photo.source, case.question, **dict(case.experiment))

    def view(self, case: Case, result: Result) -> dict[str, Any]:
        """A result as the page draws it."""
        view = answer_json(result, self.album.photo(case.photo))
        if not any(case.experiment.force.values()):
            return view
        # A forced look asks about another thing, so the known answer no longer holds.
        unforced = case.experiment.model_copy(update={"force": {}})
        before = self.ask(case.model_copy(update={"experiment": unforced}))
        return view | {"right": None, "note": "", "unforced": before.answer}


async def _site_of(request: Request) -> Site:
    return request.app.state.site


TheSite = Annotated[Site, Depends(_site_of)]
"""Give a handler a parameter of this type, and it receives the running page's `Site`."""
