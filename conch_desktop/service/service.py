"""The memory, with the parts that are built on it. Each is made when first wanted, so that Conch starts quickly."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import CouldNotSave
from conch_desktop.core.listeners import Listeners
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.events import FilesChanged, MemoryChanged, SyncChanged
from conch_desktop.model.memory import State
from conch_desktop.store.store import Store

if TYPE_CHECKING:
    from conch_desktop.memory_files.watch import Watch
    from conch_desktop.sync.sync import Sync
    from conch_desktop.tool_guard.decide import ToolGuard
    from conch_desktop.upkeep.backups import Backups
    from conch_desktop.upkeep.checkup import Checkup
    from conch_desktop.upkeep.message_log import MessageLog
    from conch_desktop.upkeep.tidy import Tidy

_WAKING_SECONDS = 0.8


class Service(MemoryService):
    """All that needs an open store. It lives on the service thread, and only the two APIs reach it."""

    def __init__(
        self,
        home: Path,
        store: Store,
        chats: Chats,
        clock: Callable[[], float] = time.time,
        wake: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(store, chats, clock, wake)
        self.home, self.clock = home, clock
        self.has_window = True
        self.file_changes = Listeners[FilesChanged]()
        self.sync_changes = Listeners[SyncChanged]()
        self._last_call = clock()
        self.backups_are_stale = asyncio.Event()
        store.changes.add(self._note_erasing)
        if store.settings.now.learns:
            self.message_log.erase_overdue()
        with suppress(CouldNotSave):  # it is tried again each minute
            for _ in store.expiring():
                pass

    @property
    def idle_seconds(self) -> float:
        return self.clock() - self._last_call

    def note_call(self) -> None:
        self._last_call = self.clock()

    async def search_is_ready(self) -> None:
        """Or as ready as it gets in the time that a hook has. The check's model is loaded after it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAKING_SECONDS):
                while self.finder.prepare():
                    self.finder.work()
                    await asyncio.sleep(0.005)
        self.judge.prepare()

    def removing_old_chats(self) -> Iterator[None]:
        return self._chats.removing_old()

    def close(self) -> None:
        if "message_log" in vars(self):
            self._chats.messages.remove(self.message_log.take)
        super().close()

    async def export(self, form: str) -> str:
        from conch_desktop.transfer.export import exported

        memories = self.store.catalog.all_usable()
        folders = {key: self.projects.folder_of(key) for key in self.store.catalog.projects()}
        with suppress(CouldNotSave):  # a full disk is when an export is most needed
            self.store.log.note("export", count=len(memories))
        return await off_thread(lambda: exported(memories, form, folders))

    def _note_erasing(self, change: MemoryChanged) -> None:
        if change.after.state is State.ERASED:
            self.backups_are_stale.set()

    @cached_property
    def message_log(self) -> "MessageLog":
        from conch_desktop.upkeep.message_log import MessageLog

        log = MessageLog(self.store, self.clock)
        self._chats.messages.add(log.take)
        return log

    @cached_property
    def tidy(self) -> "Tidy":
        from conch_desktop.upkeep.tidy import Tidy

        return Tidy(self, self._chats, self.message_log, self.clock)

    @cached_property
    def backups(self) -> "Backups":
        from conch_desktop.upkeep.backups import Backups

        return Backups(self.store, self.clock)

    @cached_property
    def sync(self) -> "Sync":
        from conch_desktop.sync.sync import Sync

        return Sync(self.home, self.store, self.projects, lambda: self.sync_changes.tell(SyncChanged()))

    @property
    def sync_problem(self) -> str:
        return self.sync.status().problem if self.store.sync.link.folder else ""

    @cached_property
    def checkup(self) -> "Checkup":
        from conch_desktop.upkeep.checkup import Checkup

        return Checkup(self.home, self, self.backups, self.clock)

    @cached_property
    def files(self) -> "Watch":
        from conch_desktop.assistants.registry import memory_places
        from conch_desktop.memory_files.watch import Watch

        watch = Watch(
            self.store,
            lambda: memory_places(self.store.settings.now.extra_files),
            self._clock,
            self.judge,
        )
        watch.changes.add(self.file_changes.tell)
        return watch

    @property
    def finding_count(self) -> int:
        return self.files.finding_count if "files" in vars(self) else 0

    @cached_property
    def tool_guard(self) -> "ToolGuard":
        from conch_desktop.assistants.registry import settings_entries
        from conch_desktop.tool_guard.decide import ToolGuard
        from conch_desktop.tool_guard.own_files import OwnFiles

        own_files = OwnFiles(self.home, settings_entries(self.home), has_window=self.has_window)
        return ToolGuard(self._chats, self.store, self.files, self.judge, own_files, self.finder.is_private)
