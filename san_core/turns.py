"""Queues for slow work, so that a rush costs bounded memory and only those in it wait.

Each kind of work has a lane of its own, and a question about a known photo needs none. A lane lets
everyone through until a server gives it a `width`.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Condition

ticket: ContextVar[str] = ContextVar("ticket", default="")  # whose work this is, for `place_of`


class Lane:
    """Lets `width` threads work at once, in the order of their arrival."""

    def __init__(self) -> None:
        self.width = math.inf
        self._line: dict[object, str] = {}  # to each one's ticket; those at work come first
        self._moved = Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for nothing else inside it: whoever has that may be in this line."""
        me = object()
        try:
            with self._moved:
                self._line[me] = ticket.get()
                self._moved.wait_for(lambda: list(self._line).index(me) < self.width)
            yield
        finally:
            with self._moved:
                del self._line[me]
                self._moved.notify_all()

    def waiting(self) -> list[str]:
        """The tickets of those who are not yet at work, the next one first."""
        with self._moved:
            return [held for at, held in enumerate(self._line.values()) if at >= self.width]


LARGE_PHOTOS, PHOTOS, BACKBONES = LANES = (Lane(), Lane(), Lane())


def place_of(wanted: str) -> int:
    """1 if this ticket's work is the next of its lane, 2 if one waits before it; else 0."""
    lines = (lane.waiting() for lane in LANES)
    return next((line.index(wanted) + 1 for line in lines if wanted and wanted in line), 0)
