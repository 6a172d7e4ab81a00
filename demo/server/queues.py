"""Queues for slow work, so that a rush costs bounded memory and only those in it wait.

Each kind of work has a queue of its own, and a question about a known photo needs none.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Condition
from typing import TypeVar

from san_core.photos.loading import stored_bytes, stored_pixels
from san_core.system.scheduler import Scheduler

T = TypeVar("T")
LARGE_PIXELS, LARGE_BYTES = 13_000_000, 5_000_000  # past either, a photo queues with the large ones

ticket: ContextVar[str] = ContextVar("ticket", default="")  # whose work this is, for `place_of`


class WorkQueue:
    """Lets `workers` threads work at once, in the order of their arrival."""

    def __init__(self, workers: int) -> None:
        self.workers, self._threads = workers, ThreadPoolExecutor(workers)
        self._line: dict[object, str] = {}  # to each one's ticket; those at work come first
        self._moved = Condition()

    def run(self, work: Callable[[], T]) -> T:
        """In its turn, and on the queue's own threads: malloc and MKL keep memory for each one."""
        with self.turn():
            return self._threads.submit(work).result()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for nothing else inside it: whoever has that may be in this line."""
        me = object()
        try:
            with self._moved:
                self._line[me] = ticket.get()
                self._moved.wait_for(lambda: list(self._line).index(me) < self.workers)
            yield
        finally:
            with self._moved:
                del self._line[me]
                self._moved.notify_all()

    def waiting(self) -> list[str]:
        """The tickets of those who are not yet at work, the next one first."""
        with self._moved:
            return [held for at, held in enumerate(self._line.values()) if at >= self.workers]


# A large photo can take 0.8 GB to decode. Two of the others at once keep two cores busy.
LARGE_PHOTOS, PHOTOS, BACKBONES = QUEUES = (WorkQueue(1), WorkQueue(2), WorkQueue(2))


class QueueingScheduler(Scheduler):
    def decode(self, photo: Path, work: Callable[[], T]) -> T:
        """Whoever waits holds nothing of the file."""
        large = stored_bytes(photo) > LARGE_BYTES or stored_pixels(photo) > LARGE_PIXELS
        return (LARGE_PHOTOS if large else PHOTOS).run(work)

    def run_backbone(self, work: Callable[[], T]) -> T:
        return BACKBONES.run(work)


def place_of(wanted: str) -> int:
    """1 if this ticket's work is the next of its queue, 2 if one waits before it; else 0."""
    lines = (queue.waiting() for queue in QUEUES)
    return next((line.index(wanted) + 1 for line in lines if wanted and wanted in line), 0)
