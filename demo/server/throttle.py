"""Slows wrong passwords, and shuts nobody out for them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import HTTPException

SLOTS, PENALTY_SECONDS = 8, 2  # so four wrong passwords a second, from all visitors together
PATIENCE_SECONDS = 20


class Throttle:
    """A password is checked only in a free slot, and a wrong one keeps its slot for a while.

    A right password waits for a slot too, or a guesser could take any delay for a no. Addresses
    take turns. A class may share its address with the guesser, so of one address's attempts the
    newest goes first: it does not stand behind the guesser's backlog.
    """

    def __init__(self) -> None:
        self._free = SLOTS
        self._waiting: dict[str, list[asyncio.Event]] = {}  # the next address first

    @asynccontextmanager
    async def attempt(self, address: str) -> AsyncIterator[None]:
        """The attempt has failed if its body raises."""
        await self._acquire(address)
        penalty = PENALTY_SECONDS
        try:
            yield
            penalty = 0
        finally:
            asyncio.get_running_loop().call_later(penalty, self._release)

    async def _acquire(self, address: str) -> None:
        if self._free:
            self._free -= 1
            return
        turn = asyncio.Event()
        self._waiting.setdefault(address, []).append(turn)
        try:
            await asyncio.wait_for(turn.wait(), PATIENCE_SECONDS)
        except TimeoutError:
            if turn.is_set():  # in the same instant
                return
            self._waiting[address].remove(turn)
            if not self._waiting[address]:
                del self._waiting[address]
            sentence = "Too many wrong passwords are arriving: try again in a moment."
            raise HTTPException(429, sentence, {"Retry-After": str(PENALTY_SECONDS)}) from None

    def _release(self) -> None:
        if not self._waiting:
            self._free += 1
            return
        address = next(iter(self._waiting))
        *earlier, newest = self._waiting.pop(address)
        if earlier:
            self._waiting[address] = earlier
        newest.set()
