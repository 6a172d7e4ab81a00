"""Who waits for what on a busy server, and how a page learns where its requests stand."""

from collections.abc import Iterator
from contextlib import contextmanager

from anyio.to_thread import current_default_thread_limiter
from fastapi import Request
from fastapi.responses import JSONResponse

from demo.server import queues
from san_core.system.scheduler import set_scheduler

THREADS = 500  # more than may wait, so that those in a queue leave threads for those who need none

held: list[str] = []  # the tickets of the requests that have arrived and are not yet answered


def start_queues() -> None:
    """Call in the server's event loop, which owns the limit on threads."""
    current_default_thread_limiter().total_tokens = THREADS
    set_scheduler(queues.QueueingScheduler())


@contextmanager
def holding_ticket(request: Request) -> Iterator[None]:
    """Files a request's work under the ticket that the page gave it."""
    ticket = request.headers.get("San-Ticket", "")
    before = queues.ticket.set(ticket)
    held.append(ticket)
    try:
        yield
    finally:
        held.remove(ticket)
        queues.ticket.reset(before)


async def places(request: Request) -> JSONResponse:
    """Of the tickets asked about, those that are here, each with its place in a queue or 0.

    It needs no thread and is never turned away, so it also shows that the server is there.
    """
    here = set(request.query_params.get("tickets", "").split(",")).intersection(held) - {""}
    found = {ticket: queues.place_of(ticket) for ticket in here}
    return JSONResponse(found, headers={"Cache-Control": "no-store"})
