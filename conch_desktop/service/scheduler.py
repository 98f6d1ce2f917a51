"""What Conch does by itself, and when."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.encoder.on_demand import let_go_of_idle_models
from conch_desktop.service.service import Service

FIRST_SECONDS = 2.0  # whoever started Conch is served first
TICK_SECONDS = 60
IDLE_SECONDS = 15 * 60
MODELS_IDLE_SECONDS = 5 * 60
_ERASE_EVERY_SECONDS = 3600
_SMALL_STORE = 2000  # its backup is too quick to be worth putting off
_log = logging.getLogger(__name__)


class Scheduler:
    """Runs each chore when it is due. It goes by the service's clock, so that time asleep counts."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._done_at: dict[str, float] = {}

    async def run(self) -> None:
        """Until it is cancelled."""
        await asyncio.sleep(FIRST_SECONDS)
        await asyncio.gather(self._service.sync.run(), self._do_chores())

    async def _do_chores(self) -> None:
        progress = Progress()
        while self._service.store.catalog.index_some() or self._service.finder.work():
            await progress.yield_to_loop()
        await asyncio.gather(self._repeat(self.tick), self._repeat(self.tick_slowly), self._follow_erasing())

    async def tick(self) -> None:
        for chore in (self._expire, self._erase, self._look_at_files, self._let_go_of_models):
            await _attempt(chore)

    async def tick_slowly(self) -> None:
        """These may wait for a model or a disk, and must not hold up expiry."""
        for chore in (self._recheck, self._back_up, self._tidy):
            await _attempt(chore)

    async def _repeat(self, tick: Callable[[], Awaitable[None]]) -> None:
        while True:
            await tick()
            await asyncio.sleep(TICK_SECONDS)

    async def _follow_erasing(self) -> None:
        while True:
            self._service.backups_are_stale.clear()
            await _attempt(lambda: _in_turns(self._service.erasing_from_chats()))
            await _attempt(self._service.backups.bring_up_to_date)
            with suppress(TimeoutError):  # their drive may have been away
                await asyncio.wait_for(self._service.backups_are_stale.wait(), _ERASE_EVERY_SECONDS)

    async def _expire(self) -> None:
        await _in_turns(self._service.store.expiring())

    async def _erase(self) -> None:
        if self._is_time_to("erase", _ERASE_EVERY_SECONDS):
            self._service.message_log.erase_overdue()
            await _in_turns(self._service.removing_old_chats())
            await self._service.store.erase_overdue(Progress())

    async def _look_at_files(self) -> None:
        await self._service.files.look(Progress())

    async def _let_go_of_models(self) -> None:
        let_go_of_idle_models(MODELS_IDLE_SECONDS)

    async def _recheck(self) -> None:
        is_first = "recheck" not in self._done_at
        if (is_first or self._service.idle_seconds >= IDLE_SECONDS) and self._is_time_to("recheck", IDLE_SECONDS):
            await self._service.tidy.recheck()

    async def _back_up(self) -> None:
        service = self._service
        is_free = service.idle_seconds >= TICK_SECONDS or service.store.catalog.count_usable() < _SMALL_STORE
        if is_free and await service.backups.is_due() and self._is_time_to("back up", IDLE_SECONDS):
            await service.backups.back_up()

    async def _tidy(self) -> None:
        service = self._service
        if service.idle_seconds >= IDLE_SECONDS and service.tidy.is_due and self._is_time_to("tidy", IDLE_SECONDS):
            await service.tidy.run(Progress(), only_learns=not service.store.settings.now.tidies_nightly)

    def _is_time_to(self, chore: str, every: float) -> bool:
        now = self._service.clock()
        if is_time := not 0 <= now - self._done_at.get(chore, 0) < every:
            self._done_at[chore] = now
        return is_time


async def _in_turns(steps: Iterable[None]) -> None:
    progress = Progress()
    for _ in steps:
        await progress.yield_to_loop()


async def _attempt(chore: Callable[[], Awaitable[object]]) -> None:
    try:
        await chore()
    except ConchError as error:
        _log.warning("A chore is put off: %s", type(error).__name__)
    except Exception:
        _log.exception("A chore failed")
