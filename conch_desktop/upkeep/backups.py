"""When backups are made and brought up to date. The work itself is done on another thread, one job at a time."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import ConchError
from conch_desktop.gate import backups
from conch_desktop.gate.snapshot import Snapshot
from conch_desktop.gate.store import Store
from conch_desktop.model.memory import DAY

Result = TypeVar("Result")


class Backups:
    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        self._store, self._clock = store, clock
        self._working = asyncio.Lock()
        self._last_made: float | None = None
        self.problem = ""  # why the latest attempt failed

    async def newest(self) -> tuple[Path, float] | None:
        found = await self._run(lambda view: backups.managed(view.home, view.key, view.options.backup_folder))
        self._last_made = found[0][1].made if found else 0.0
        return (found[0][0], found[0][1].made) if found else None

    async def is_due(self) -> bool:
        if self._last_made is None:
            await self.newest()
        has_something = self._store.catalog.count_usable() or self._store.catalog.count_awaiting()
        return bool(has_something) and not 0 <= self._clock() - (self._last_made or 0) < DAY

    async def back_up(self) -> Path:
        """Among the managed ones, where it takes the place of that day's."""
        now = self._clock()
        path = await self._noting(lambda view: backups.back_up_daily(view, now))
        self._last_made, self.problem = now, ""
        self._store.log.note("backup")
        await self.bring_up_to_date()
        return path

    async def back_up_to(self, path: Path) -> None:
        """A copy that is the person's to look after."""
        await self._run(lambda view: backups.back_up(view, path, self._clock()))
        self._store.log.note("backup-copy")

    async def bring_up_to_date(self) -> None:
        await self._noting(backups.bring_up_to_date)

    async def _noting(self, work: Callable[[Snapshot], Result]) -> Result:
        try:
            return await self._run(work)
        except ConchError as problem:
            self.problem = str(problem)
            raise

    async def _run(self, work: Callable[[Snapshot], Result]) -> Result:
        async with self._working:
            view = self._store.view()
            return await off_thread(lambda: work(view))
