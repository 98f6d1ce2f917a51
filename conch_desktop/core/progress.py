"""Long work on the service thread: it takes turns with other callers, and another thread can watch or stop it."""

import asyncio
import time

from conch_desktop.core.errors import Cancelled

_TURN_SECONDS = 0.004


class Progress:
    """How far one piece of long work has come, and whether it was cancelled."""

    def __init__(self) -> None:
        self.done = self.total = 0
        self.is_cancelled = False
        self._turn_ends = 0.0

    def advance(self, done: int = 1) -> None:
        """Raises Cancelled."""
        self.done += done
        if self.is_cancelled:
            raise Cancelled

    async def yield_to_loop(self, done: int = 0) -> None:
        """Raises Cancelled."""
        self.advance(done)
        if time.monotonic() > self._turn_ends:
            await asyncio.sleep(0.0001)  # answering a new connection takes several rounds of the loop
            self._turn_ends = time.monotonic() + _TURN_SECONDS
