"""The names that the server answers to, and the sites whose pages may call it.

A browser lets a site read whatever is served under that site's own name, and the site can point
its name at this computer (DNS rebinding). Nobody can do so with a number or with `localhost`.
"""

import logging
import os
import socket
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from anyio import to_thread
from gradio.utils import get_space
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("localhost", "*.localhost", "127.0.0.1", "::1", "0.0.0.0")
LOCAL_NETWORK = ("*.local", "*.lan", "*.home", "*.home.arpa", "*.internal")  # not in the public DNS
MAX_REPORTED = 20
HOW_TO_ALLOW = "if it should, add that name to SAN_HOSTS and start the server again."

log = logging.getLogger(__name__)
_full_name = cache(socket.getfqdn)  # asks the DNS, which can take seconds


def host_name(address: str) -> str:
    """`example.org`, of `https://Example.org:8443/san` or any part of it. Empty if it has none."""
    with suppress(ValueError):
        return str(ip_address(address))  # ::1, with no brackets
    with suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.hostname and "@" not in parts.netloc:
            return parts.hostname.rstrip(".").encode("idna").decode()
    return ""


def _is_number(name: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(name))
    return False


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns if pattern)


def _calling_site(path: str, headers: Headers) -> str | None:
    """The address of the page that made the request, where that matters."""
    # An <img> sends no Origin. Its page cannot read the pixels, but learns the photo's size.
    fetched = (headers.get("sec-fetch-site"), headers.get("sec-fetch-mode"))
    if fetched == ("cross-site", "no-cors") and path.endswith("/page/photo"):
        return headers.get("referer", "null")
    return headers.get("origin")


class HostGuard:
    """Goes around Gradio's own middleware, whose CORS headers it overrules."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self._reported = app, set[str]()
        given = ",".join(os.environ.get(name, "") for name in ("SAN_HOSTS", "SPACE_HOST"))
        # Only Hugging Face's proxy reaches a Space, and any site may embed one.
        self._given = ["*"] if get_space() else [*map(host_name, given.replace(",", " ").split())]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if refusal := await self._refusal(scope, headers):
            self._report(refusal)
            await JSONResponse({"detail": refusal}, 403)(scope, receive, send)
        else:
            origin = headers.get("origin")
            await self.app(scope, receive, _readable_by(origin, send) if origin else send)

    async def _refusal(self, scope: Scope, headers: Headers) -> str:
        page = scope["app"].get_blocks()
        listening = host_name(getattr(page, "server_name", "localhost"))  # unset while it starts
        public = (host_name(address or "") for address in (page.root_path, page.share_url))
        trusted = [*LOOPBACK, listening, *public, *self._given]
        in_a_room = listening == "0.0.0.0" or not _matches(listening, LOOPBACK)

        # A proxy may put our address in Host, and the name that the browser used in the other.
        forwarded = headers.get("x-forwarded-host", "").replace(",", " ").split()
        names = [host_name(address) for address in (headers.get("host", ""), *forwarded)]
        for name in names:
            if not (_matches(name, trusted) or await _is_own(name, in_a_room)):
                return f"This server does not answer to the name {name!r}: {HOW_TO_ALLOW}"
        if (site := _calling_site(scope["path"], headers)) is not None:
            name = host_name(site)
            if name in names or _matches(name, trusted):
                return ""
            if name in ("", "null"):  # a file, or any site that hides its name
                return (
                    "A page with no name may not call this server: serve it from one in SAN_HOSTS."
                )
            return f"This server takes no requests from pages on {name!r}: {HOW_TO_ALLOW}"
        return ""

    def _report(self, refusal: str) -> None:
        """In the terminal too, since a browser hides the reply from an embedding page."""
        if refusal not in self._reported and len(self._reported) < MAX_REPORTED:
            self._reported.add(refusal)
            log.warning(refusal)


async def _is_own(name: str, in_a_room: bool) -> bool:
    computer = host_name(socket.gethostname())
    if not name or _is_number(name) or name in (computer, f"{computer}.local"):
        return bool(name)
    if not in_a_room:
        return False
    local = "." not in name or _matches(name, LOCAL_NETWORK)
    return local or name == host_name(await to_thread.run_sync(_full_name))


def _readable_by(origin: str, send: Send) -> Send:
    """Gradio would let only a page on localhost read from a server on localhost."""

    async def allow(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if "access-control-allow-origin" not in headers:
                headers["access-control-allow-origin"] = origin
                headers.add_vary_header("Origin")
        await send(message)

    return allow
