"""Queues for slow work, so that a rush costs bounded memory and only those in it wait.

Each kind of work has a lane of its own, and a question about a known photo needs none. A lane lets
everyone through until a server narrows it.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Condition
from typing import TypeVar

Value = TypeVar("Value")

ticket: ContextVar[str] = ContextVar("ticket", default="")  # whose work this is, for `place_of`


class Lane:
    """Lets `width` threads work at once, in the order of their arrival."""

    def __init__(self) -> None:
        self.width = math.inf
        self._line: dict[object, str] = {}  # to each one's ticket; those at work come first
        self._moved = Condition()
        self._workers: ThreadPoolExecutor | None = None

    def narrow(self, width: int) -> None:
        if width != self.width:
            self.width, self._workers = width, ThreadPoolExecutor(width)

    def run(self, work: Callable[[], Value]) -> Value:
        """In its turn, and on the lane's own threads: malloc and MKL keep memory for each one."""
        with self.turn():
            return self._workers.submit(work).result() if self._workers else work()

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
