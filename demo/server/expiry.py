"""Deletes visitors' files when they are old, or when there are too many."""

from collections.abc import Callable
from threading import Lock, Timer


class Expiry:
    def __init__(self, delete: Callable[[str], None]) -> None:
        self._delete = delete
        self._timers: dict[str, Timer] = {}  # oldest first
        self._changing = Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._timers

    def add(self, key: str, seconds: float, most: int) -> None:
        timer = Timer(seconds, self._expire, [key])
        timer.daemon = True
        with self._changing:
            self._timers[key] = timer
            surplus = list(self._timers)[:-most]
        timer.start()
        for oldest in surplus:
            self._expire(oldest)

    def clear(self) -> None:
        for key in list(self._timers):
            self._expire(key)

    def _expire(self, key: str) -> None:
        with self._changing:
            if timer := self._timers.pop(key, None):
                timer.cancel()
                self._delete(key)
