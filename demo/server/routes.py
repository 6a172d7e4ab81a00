"""What the page's JavaScript calls, under /page. Plain requests, since a queue costs time.

These routes are the page's own and may change. Other programs use `/ask`: see api.py.
"""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict
from functools import partial
from importlib import import_module
from typing import Annotated, get_args

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from gradio.routes import STATIC_TEMPLATE_LIB
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from demo import prose
from demo.case import Case
from demo.downloads import StillDownloading
from demo.model_labels import training_json
from demo.opening import FIRST
from demo.server.replies import PageJSON, page_router
from demo.server.upload_routes import upload_progress, upload_to_gradio, upload_to_page
from demo.server.uploads import MAX_UPLOAD_BYTES
from demo.server.waiting import held, holding_ticket, places
from demo.site import Site, TheSite
from demo.tabs import SCRIPTED, STATIC
from demo.tabs.ask import FigureFormat
from san_core.drawing.scale import scale_json
from san_core.errors import InputError
from san_core.language.catalogues import language_codes, load_language
from san_core.system.messages import with_ids
from san_core.viewer import VIEWER

MAX_WAITING = 400  # requests at once; a class that opens the page together makes about 200

router = page_router()
router.post("/upload")(upload_to_page)


@router.get("/start")
def start(site: TheSite) -> PageJSON:
    """All that the page needs before its first question."""
    return PageJSON(
        {
            "id": site.id,
            "opening": asdict(site.opening()),
            "downloads": site.catalogue.downloads.pending(),
            "first": FIRST,
            "models": [entry.describe() for entry in site.catalogue.public.values()],
            "data": site.data and site.data.name,
            "trainings": [training_json(guided) for guided in (True, False)],
            "scale": scale_json(),
            "maxUpload": MAX_UPLOAD_BYTES,
            "formats": get_args(FigureFormat),
        }
    )


@router.get("/downloads")
def downloads(site: TheSite) -> PageJSON:
    """The backbones that are yet to arrive."""
    return PageJSON(site.catalogue.downloads.pending(), headers={"Cache-Control": "no-store"})


@router.post("/answer")
def answer(site: TheSite, case: Case) -> PageJSON:
    return PageJSON(site.view(case, site.ask(case)))


@router.get("/photo")
def photo(site: TheSite, ref: str, size: Annotated[int, Query(ge=16, le=1024)] = 1024) -> Response:
    # data:3 is another photo once the server is started on other data.
    caching = "no-cache" if ref.startswith("data:") else "private, max-age=3600"
    content, kind = site.thumbnails.file(site.album.photo(ref), size)
    return Response(content, headers={"Cache-Control": caching}, media_type=f"image/{kind}")


@router.get("/prose")
def lesson(name: str, lang: str = "en") -> dict[str, str]:
    return prose.sections(name, lang)


@router.get("/language")
def language(wanted: str = "") -> PageJSON:
    """The catalogue of the first of these tags, such as zh-CN,en, that the page has."""
    codes = (tag.lower().split("-")[0] for tag in wanted.split(","))
    chosen = load_language(next((code for code in codes if code in language_codes()), "en"))
    offered = [
        {
            "code": one.code,
            "name": one.name,
            "script": one.script,
            "invitation": one("Put a question together"),
        }
        for one in map(load_language, language_codes())
    ]
    return PageJSON(asdict(chosen) | {"offered": offered})


async def _refuse_older_pages(request: Request, site: TheSite) -> None:
    """Their names for photos and models may now mean others, or none."""
    if request.headers.get("San-Site", site.id) != site.id:
        raise HTTPException(409, "The server has restarted: reload the page.")


async def _limit_concurrency(request: Request) -> AsyncIterator[None]:
    if len(held) >= MAX_WAITING:
        raise HTTPException(503, "The server is busy: try again in a moment.")
    with holding_ticket(request):
        yield


async def _bad_request(request: Request, error: Exception) -> Response:
    said = error.message if isinstance(error, InputError) else "The page sent a malformed request."
    awaited = {"awaits": error.backbone} if isinstance(error, StillDownloading) else {}
    # ASCII JSON, since a refusal may quote text that UTF-8 cannot hold.
    reply = json.dumps({"detail": said, "message": with_ids(said)} | awaited)
    return Response(reply, 400, media_type="application/json")


def _embedding_script(request: Request) -> FileResponse:
    """Defines <gradio-app> for another page, in the version that this server runs."""
    return FileResponse(f"{STATIC_TEMPLATE_LIB}/frontend/gradio.js", media_type="text/javascript")


async def _is_up(request: Request) -> Response:
    """`launch` asks for HEAD / and gives up after 3 s, which a busy machine needs for the page."""
    response = Response(media_type="text/html")
    del response.headers["content-length"]
    return response


def page_routes(site: Site) -> list[BaseRoute]:
    checks = [Depends(_refuse_older_pages), Depends(_limit_concurrency)]
    app = FastAPI(openapi_url=None, dependencies=checks)
    app.state.site = site
    app.add_exception_handler(InputError, _bad_request)
    app.add_exception_handler(RequestValidationError, _bad_request)
    app.include_router(router)
    for name in SCRIPTED:
        app.include_router(import_module(f"demo.tabs.{name}").router, prefix=f"/{name}")
    return [
        Route("/", _is_up, methods=["HEAD"]),
        Route("/gradio.js", _embedding_script),
        Route(
            "/gradio_api/upload", partial(upload_to_gradio, site.gradio_uploads), methods=["POST"]
        ),
        Route("/gradio_api/upload_progress", upload_progress),
        Mount("/page/static/viewer", StaticFiles(directory=VIEWER)),
        Mount("/page/static", StaticFiles(directory=STATIC)),
        Route("/page/waiting", places),
        Mount("/page", app),
    ]
