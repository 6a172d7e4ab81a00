"""The class password, and a guard that puts every route behind Gradio's sign-in."""

from collections.abc import AsyncIterator
from secrets import compare_digest, token_hex
from typing import Annotated, Any

from fastapi import FastAPI, Form, Request
from fastapi.security import OAuth2PasswordRequestForm
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from demo.server.throttle import Throttle
from san_core.errors import InputError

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
# Gradio's form always has a field for a name, and this message is all of ours that it takes.
INVITATION = (
    "<style>.form > :not(:has([type=password])) { display: none }</style>"
    "<b>SAN Explorer.</b> Type the class password."
)


def class_password(password: str) -> dict[str, Any]:
    """Settings for `launch` that let in anyone who knows the password, under any name."""
    if not password.strip():  # such as a shell variable that was never set
        raise InputError(
            "The password is empty: give one, or leave out --password and SAN_PASSWORD."
        )

    def knows_it(name: str, typed: str) -> bool:
        return compare_digest(typed.encode(), password.encode())

    return {"auth": knows_it, "auth_message": INVITATION}


def replace_login_form(app: FastAPI) -> None:
    """Every password passes through here, whatever kind of `auth` then checks it."""
    throttle = Throttle()

    # Gradio's own form does nothing at all while a field is empty.
    async def form(
        request: Request,
        username: Annotated[str, Form()] = "",
        password: Annotated[str, Form()] = "",
    ) -> AsyncIterator[OAuth2PasswordRequestForm]:
        # A name of one's own, since Gradio's /logout signs out all who share it.
        name = username.strip() or token_hex(8)
        async with throttle.attempt(request.client.host if request.client else ""):
            yield OAuth2PasswordRequestForm(username=name, password=password)

    app.dependency_overrides[OAuth2PasswordRequestForm] = form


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
