"""The JSON that the page's scripts get, in which a message travels as its id and values."""

from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any

from fastapi import APIRouter, Response
from fastapi.routing import APIRoute
from pydantic import TypeAdapter

from san_core.system.messages import with_ids

_JSON: TypeAdapter[Any] = TypeAdapter(Any)


class PageJSON(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return _JSON.dump_json(with_ids(content))


class _PageRoute(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **settings: Any) -> None:
        @wraps(endpoint)
        def replying(**arguments: Any) -> Response:
            reply = endpoint(**arguments)
            return reply if isinstance(reply, Response) else PageJSON(reply)

        super().__init__(path, endpoint if iscoroutinefunction(endpoint) else replying, **settings)


def page_router() -> APIRouter:
    """What its handlers return is sent as PageJSON. FastAPI would make plain text of a message."""
    return APIRouter(route_class=_PageRoute)
