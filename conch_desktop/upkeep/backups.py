"""When backups are made and brought up to date. The work itself is done on another thread, one job at a time."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import ConchError
from conch_desktop.model.memory import DAY
from conch_desktop.store.store import Store
from conch_desktop.vault.backup.managed import ManagedBackups

Result = TypeVar("Result")


class Backups:
    """The open store's backups. Whatever replaces the store's files holds `working` meanwhile."""

    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        self._store, self._clock = store, clock
        self.working = asyncio.Lock()
        self._last_made: float | None = None
        self.problem = ""  # why the latest attempt failed

    async def newest(self) -> tuple[Path, float] | None:
        """With the time at which it was made."""
        newest = await self.run(ManagedBackups.newest)
        self._last_made = newest[1] if newest else 0.0
        return newest

    async def is_due(self) -> bool:
        if self._last_made is None:
            await self.newest()
        has_something = self._store.catalog.count_usable() or self._store.catalog.count_awaiting()
        return bool(has_something) and not 0 <= self._clock() - (self._last_made or 0) < DAY

    async def back_up(self) -> Path:
        """Among the managed ones, where it takes the place of that day's."""
        now = self._clock()
        path = await self._noting(ManagedBackups.back_up_daily)
        self._last_made, self.problem = now, ""
        self._store.log.note("backup")
        await self.bring_up_to_date()
        return path

    async def back_up_to(self, path: Path) -> None:
        """A copy that is the person's to look after."""
        await self.run(lambda backups: backups.back_up_to(path))
        self._store.log.note("backup-copy")

    async def bring_up_to_date(self) -> None:
        await self._noting(ManagedBackups.bring_up_to_date)

    async def run(self, work: Callable[[ManagedBackups], Result]) -> Result:
        async with self.working:
            backups = self._store.backups()
            return await off_thread(lambda: work(backups))

    async def _noting(self, work: Callable[[ManagedBackups], Result]) -> Result:
        try:
            return await self.run(work)
        except ConchError as problem:
            self.problem = str(problem)
            raise
