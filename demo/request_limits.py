"""Closes what Gradio leaves open to strangers and this page does not need."""

import json
import os
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from gradio.utils import get_upload_folder
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from demo.proxy import RootPathMiddleware
from demo.sign_in import SignInMiddleware, allow_empty_fields
from demo.uploads import MAX_UPLOAD_BYTES
from demo.waiting import take_turns

FORM_BYTES = 10_000  # what a form adds around its file
MAX_JSON_BYTES = 250_000  # nobody else is served while a request is parsed
NOT_OFFERED = "This page does not offer that."

FILE_ROUTE = "/gradio_api/file{rest:path}"  # hands uploads back out, and relays any public address
CLOSED_ROUTES = (
    "/gradio_api/process_recording",  # runs ffmpeg on a visitor's file
    "/gradio_api/deep_link",  # writes files that are never swept away
)
FORM_ROUTES = ("/gradio_api/upload", "/login", "/login/")  # their bodies can be read only once


def _refuse_url(entry: dict[str, Any]) -> None:
    if str(entry.get("path")).startswith(("http://", "https://")):
        raise HTTPException(400, "The server fetches no addresses: upload the photo itself.")


async def _refuse_urls(request: Request) -> None:
    """Given an address in place of a file, Gradio would download it, whatever its size."""
    if request.scope["path"] not in FORM_ROUTES:
        with suppress(ValueError, RecursionError):  # not JSON, which Gradio will say
            json.loads(await request.body(), object_hook=_refuse_url)


async def _refuse_other_files(request: Request) -> None:
    """Of all that the file route would serve, this leaves Gradio's own folder of uploads."""
    asked = re.search(r"/gradio_api/file[=/](.*)", request.scope["path"], re.DOTALL)
    if asked and not asked[1].startswith(f"{get_upload_folder()}{os.sep}"):
        raise HTTPException(403, NOT_OFFERED)


class BodyLimits:
    """Only a route that takes a file takes a large request. A longer one is never parsed."""

    def __init__(self, app: ASGIApp, gradio_tabs: bool) -> None:
        self.app = app
        # A Gradio tab's controls may send anything. Gradio's own limit is for each file, of up to
        # a thousand in one request.
        self.forms = "/gradio_api/" if gradio_tabs else "/gradio_api/upload"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, most = scope.get("path", ""), MAX_JSON_BYTES
        if path == "/page/upload":
            most = MAX_UPLOAD_BYTES
        elif path.startswith(self.forms):
            most = MAX_UPLOAD_BYTES + FORM_BYTES
        await RequestBodyLimitMiddleware(self.app, most)(scope, receive, send)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    take_turns()
    async with allow_empty_fields(app):
        yield


def limited_app_kwargs(routes: Sequence[BaseRoute], show_uploads: bool = False) -> dict[str, Any]:
    """Gradio's `app_kwargs`, with these routes of the page's own.

    Controls such as `gr.Image` need `show_uploads`, which serves an upload to whoever has its path.
    """
    closed = CLOSED_ROUTES if show_uploads else (FILE_ROUTE, *CLOSED_ROUTES)
    refusal = JSONResponse({"detail": NOT_OFFERED}, 403)
    limit = Middleware(BodyLimits, gradio_tabs=show_uploads)
    return {
        "routes": [*(Route(path, refusal) for path in closed), *routes],
        "middleware": [Middleware(RootPathMiddleware), Middleware(SignInMiddleware), limit],
        "lifespan": _lifespan,
        "dependencies": [Depends(_refuse_urls), Depends(_refuse_other_files)],
    }
