"""Serving under a path such as /san, behind a proxy: Gradio's `root_path`."""

from html import escape
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class RootPathMiddleware:
    """Lets every route and guard see the path as it would be with no proxy.

    A proxy may remove the prefix or keep it, and `root_path` may be a whole address. Starlette's
    `Mount` finds nothing unless `root_path` is the start of the path.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope.get("root_path"):
            prefix, path = urlsplit(scope["root_path"]).path.rstrip("/"), scope["path"]
            if f"{path}/".startswith(f"{prefix}/"):
                path = path.removeprefix(prefix) or "/"
            scope = {**scope, "path": path, "root_path": ""}
            if (scope["method"], path) == ("GET", "/"):
                send = _with_base(prefix, send)
        await self.app(scope, receive, send)


def _with_base(prefix: str, send: Send) -> Send:
    """Gradio's HTML looks for its scripts in ./, which at /san, with no last slash, is /."""
    base = f'<base href="{escape(prefix)}/" /><link rel="icon" href="favicon.ico"'.encode()

    async def rewrite(message: Message) -> None:
        if message["type"] == "http.response.start":
            del MutableHeaders(scope=message)["content-length"]
        elif message["type"] == "http.response.body":
            html = message["body"].replace(b'<base href="./"', base)
            message["body"] = html.replace(b'href="/manifest.json"', b'href="manifest.json"')
        await send(message)

    return rewrite
