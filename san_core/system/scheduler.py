"""The library's two slow steps. A program that must bound their memory can schedule them."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class Scheduler:
    """Runs each step at once, on the caller's thread."""

    def decode(self, photo: Path, work: Callable[[], T]) -> T:
        return work()

    def run_backbone(self, work: Callable[[], T]) -> T:
        return work()


_current = Scheduler()


def scheduler() -> Scheduler:
    return _current


def set_scheduler(new: Scheduler) -> None:
    """For the whole process."""
    global _current
    _current = new
