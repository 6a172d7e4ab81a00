"""The class password, and a guard that puts every route behind Gradio's sign-in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import compare_digest, token_hex
from typing import Annotated, Any

from fastapi import FastAPI, Form
from fastapi.security import OAuth2PasswordRequestForm
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

# The form, and the files of Gradio's own that draw it. `launch` itself calls the last.
OPEN_PATHS = (
    "/",
    "/login",
    "/theme.css",
    "/favicon.ico",
    "/manifest.json",
    "/gradio_api/startup-events",
)
OPEN_FOLDERS = ("/assets/", "/static/")
INVITATION = "<b>SAN Explorer.</b> Type the class password. You need no username."


def class_password(password: str) -> dict[str, Any]:
    """Settings for `launch` that let in anyone who knows the password, under any name."""

    def knows_it(name: str, typed: str) -> bool:
        return compare_digest(typed.encode(), password.encode())

    return {"auth": knows_it, "auth_message": INVITATION}


def _form(
    username: Annotated[str, Form()] = "", password: Annotated[str, Form()] = ""
) -> OAuth2PasswordRequestForm:
    # A name of one's own, since Gradio's /logout signs out all who share it.
    return OAuth2PasswordRequestForm(username=username.strip() or token_hex(8), password=password)


@asynccontextmanager
async def allow_empty_fields(app: FastAPI) -> AsyncIterator[None]:
    """For the app's `lifespan`. Without it, the form does nothing at all while a field is empty."""
    app.dependency_overrides[OAuth2PasswordRequestForm] = _form
    yield


class SignInMiddleware:
    """Gradio guards its routes one by one, which leaves out ours and some of its own."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or await _may_pass(scope):
            await self.app(scope, receive, send)
        else:
            refusal = JSONResponse({"detail": "You are not signed in: reload the page."}, 401)
            await refusal(scope, receive, send)


async def _may_pass(scope: Scope) -> bool:
    if scope["path"] in OPEN_PATHS or scope["path"].startswith(OPEN_FOLDERS):
        return True
    return await scope["app"].is_authenticated(Request(scope))
