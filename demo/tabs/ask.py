"""Ask: the photos on offer, their suggested questions, the folded views and the figure."""

from typing import Any, Literal

from fastapi import Response
from PIL import Image

from demo.answer_json import verdict
from demo.case import Case
from demo.downloads import StillDownloading
from demo.lesson.charts import shipped_reports
from demo.opening import FIRST, FORCING
from demo.photos.photo import Photo
from demo.photos.truth import Truth
from demo.phrases import phrases_json
from demo.server.replies import page_router
from demo.site import TheSite
from demo.suggestions import suggested
from san_core.drawing.description import Description
from san_core.errors import InputError
from san_core.inference.experiment import COVER_COLOUR

SCENE_SEEDS = range(1, 12)
DATA_PHOTOS = 8
BLANK = Image.new("RGB", (64, 64), COVER_COLOUR)

FigureFormat = Literal["png", "svg", "pdf", "html"]

router = page_router()


@router.get("/gallery")
def gallery(site: TheSite) -> dict[str, list[dict[str, str | None]]]:
    """The photos to pick from in each world, each with the question that it opens on."""
    album = site.album
    scenes = [FIRST["scenes"]["photo"], *(f"scene:{seed}" for seed in SCENE_SEEDS)]
    worlds = {"photos": album.examples(), "scenes": [album.photo(ref) for ref in scenes]}
    if site.data:
        refs = dict.fromkeys(map(album.ref_of, site.data.part(site.part)))
        world = site.catalogue.entry(site.catalogue.default).world
        worlds[world][:0] = map(album.photo, list(refs)[:DATA_PHOTOS])
    return {world: _listing(photos, **FIRST[world]) for world, photos in worlds.items()}


def _listing(photos: list[Photo], photo: str, question: str) -> list[dict[str, str | None]]:
    """`photo` goes first, with `question`."""

    def opens_on(found: Photo) -> str | None:
        if found.ref.startswith("coco:"):  # many are there to fail, so the page looks for a success
            return None
        return question if found.ref == photo else found.questions[0].question

    return [
        {"ref": found.ref, "alt": found.alt, "question": opens_on(found)}
        for found in sorted(photos, key=lambda found: found.ref != photo)
    ]


@router.get("/chosen")
def chosen() -> dict[str, Any]:
    """The example of forcing, and the real accuracy to set against the chosen examples."""
    reports = shipped_reports()
    accuracy = {name: report["accuracy"]["percent"] for name, report in reports.items()}
    return {"forcing": FORCING, "accuracy": accuracy}


@router.get("/check")
def check(site: TheSite, photo: str) -> None:
    """Refuses a photo that is not here, before a link to it is opened."""
    site.album.photo(photo)


@router.get("/suggestions")
def suggestions(site: TheSite, photo: str, model: str) -> list[dict[str, Any]]:
    """Questions to try, each marked by asking the model now."""
    found = site.album.photo(photo)
    try:
        asked = site.catalogue.model(model)
    except StillDownloading:  # unmarked, so that a photo can be opened meanwhile
        asked = None

    def marked(truth: Truth) -> dict[str, Any]:
        try:
            right = verdict(found, asked.ask(found.source, truth.question)).right if asked else None
        except InputError:  # a model that knows none of the question's words
            right = None
        return {
            "question": truth.question,
            "plain": found.plainly(truth.question),
            "absent": truth.absent,
            "right": right,
        }

    # Twins get the same questions about an upload, so that they can be compared on them.
    is_twin = asked and site.catalogue.entry(model).family == "photos"
    chooser = site.catalogue.model("photos") if is_twin else asked
    return [marked(truth) for truth in suggested(found, chooser)]


@router.get("/phrases")
def phrases(site: TheSite, photo: str, model: str) -> dict[str, list[str]]:
    return phrases_json(site.album.photo(photo), site.catalogue.entry(model).checkpoint)


@router.post("/probe")
def probe(site: TheSite, case: Case) -> list[list[tuple[str, float]]]:
    """The best answers from the question alone, then after each layer."""
    return site.catalogue.model(case.model).probe(site.ask(case))


@router.post("/words")
def words(site: TheSite, case: Case) -> list[tuple[str, float]]:
    """The answer's probability with each word left out in turn."""
    result = site.ask(case)
    effects = site.catalogue.model(case.model).word_effects(result)
    return [(word, max(0.0, result.top[0][1] - lost)) for word, lost in effects]


@router.post("/blank")
def blank(site: TheSite, case: Case) -> list[tuple[str, float]]:
    """The best answers to the same question about a plain grey photo, with the same experiment."""
    return site.catalogue.model(case.model).ask(BLANK, case.question, **dict(case.experiment)).top


class FigureRequest(Case):
    style: str = "spotlight"
    format: FigureFormat = "png"
    layout: str = "figure"
    language: str = "en"
    beside: Case | None = None  # a second result, for one slide of both


@router.post("/figure")
def figure(site: TheSite, request: FigureRequest) -> Response:
    from san_core.drawing.figure import draw_pair, figure_file  # matplotlib is slow to import
    from san_core.viewer.files import result_file

    def shown(case: Case) -> tuple[Image.Image, Description]:
        """With its verdict, as on screen."""
        result = site.ask(case)
        view, described = site.view(case, result), result.describe()
        described |= {"right": view["right"], "truth": view["truth"]}
        if "unforced" in view:
            described["unforced"] = view["unforced"]
        return result.photo, described

    style, language = request.style, request.language
    if request.beside:
        pair = draw_pair(shown(request), shown(request.beside), style, language)
        content = figure_file(pair, request.format)
    else:
        content = result_file(*shown(request), request.format, style, request.layout, language)
    return Response(content, media_type="application/octet-stream")
