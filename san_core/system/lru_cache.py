"""A bounded memory of recent results that many threads can share."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")


class LruCache(Generic[Value]):
    def __init__(self, most: int) -> None:
        self.most = most
        self._lock = Lock()
        self._entries: OrderedDict[Hashable, tuple[Lock, list[Value]]] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The value for `key`. When a whole class asks for one key, only the first computes it."""
        with self._lock:
            turn, found = self._entries.setdefault(key, (Lock(), []))
            self._entries.move_to_end(key)
            if len(self._entries) > self.most:
                self._entries.popitem(last=False)
        with turn:
            if not found:
                found.append(compute())
            return found[0]
