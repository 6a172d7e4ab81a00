"""Closes what Gradio leaves open to strangers and this page does not need."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from demo.server.hosts import HostGuard
from demo.server.proxy import RootPathMiddleware
from demo.server.routes import page_routes
from demo.server.sign_in import SignInMiddleware, replace_login_form
from demo.server.uploads import MAX_UPLOAD_BYTES
from demo.server.waiting import start_queues
from demo.site import Site

FORM_BYTES = 10_000  # what a form adds around its file
MAX_JSON_BYTES = 250_000  # nobody else is served while a request is parsed
NOT_OFFERED = "This page does not offer that."

ROUTES_FOR_CONTROLS = (
    "/gradio_api/file{rest:path}",  # hands uploads back out, and relays any public address
    "/gradio_api/component_server{rest:path}",  # takes files too
)
CLOSED_ROUTES = (
    "/gradio_api/process_recording",  # runs ffmpeg on a visitor's file
    "/gradio_api/deep_link",  # writes files that are never swept away
)
FORM_ROUTES = ("/login", "/login/")  # their bodies can be read only once


def _refuse_url(entry: dict[str, Any]) -> None:
    if str(entry.get("path")).startswith(("http://", "https://")):
        raise HTTPException(400, "The server fetches no addresses: upload the photo itself.")


async def _refuse_urls(request: Request) -> None:
    """Given an address in place of a file, Gradio would download it, whatever its size."""
    if request.scope["path"] not in FORM_ROUTES:
        with suppress(ValueError, RecursionError):  # not JSON, which Gradio will say
            json.loads(await request.body(), object_hook=_refuse_url)


async def _refuse_other_files(request: Request) -> None:
    asked = re.search(r"/gradio_api/file[=/](.*)", request.scope["path"], re.DOTALL)
    if asked and not request.app.state.site.gradio_uploads.may_be_served(asked[1]):
        raise HTTPException(403, NOT_OFFERED)


class BodyLimits:
    """Only a route that takes a file takes a large request. A longer one is never parsed."""

    def __init__(self, app: ASGIApp, gradio_tabs: bool) -> None:
        self.app = app
        # A Gradio tab's controls may send anything.
        self.forms = "/gradio_api/" if gradio_tabs else "/gradio_api/upload"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, most = scope.get("path", ""), MAX_JSON_BYTES
        if path == "/page/upload":
            most = MAX_UPLOAD_BYTES
        elif path.startswith(self.forms):
            most = MAX_UPLOAD_BYTES + FORM_BYTES
        await RequestBodyLimitMiddleware(self.app, most)(scope, receive, send)


@asynccontextmanager
async def _lifespan(site: Site, app: FastAPI) -> AsyncIterator[None]:
    app.state.site = site
    # Gradio would put its own middleware outside any that `app_kwargs` names.
    assert app.middleware_stack
    app.middleware_stack = HostGuard(app.middleware_stack)
    replace_login_form(app)
    start_queues()
    yield
    site.album.uploads.clear()
    site.gradio_uploads.clear()


def limited_app_kwargs(site: Site, gradio_tabs: bool) -> dict[str, Any]:
    """Gradio's `app_kwargs`, with the page's own routes. `gradio_tabs` opens those for controls."""
    closed = CLOSED_ROUTES if gradio_tabs else (*ROUTES_FOR_CONTROLS, *CLOSED_ROUTES)
    refusal = JSONResponse({"detail": NOT_OFFERED}, 403)
    limit = Middleware(BodyLimits, gradio_tabs=gradio_tabs)
    return {
        "routes": [*(Route(path, refusal) for path in closed), *page_routes(site)],
        "middleware": [Middleware(RootPathMiddleware), Middleware(SignInMiddleware), limit],
        "lifespan": partial(_lifespan, site),
        "dependencies": [Depends(_refuse_urls), Depends(_refuse_other_files)],
    }
