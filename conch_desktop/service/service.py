"""The memory, with the parts that are built on it. Each is made when first wanted, so that Conch starts quickly."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import CouldNotSave
from conch_desktop.gate.consent import Consent
from conch_desktop.gate.options import Options
from conch_desktop.gate.store import Store
from conch_desktop.memory.chats import Chats, Listener
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.memory import Memory

if TYPE_CHECKING:
    from conch_desktop.memory_files.watch import Watch
    from conch_desktop.tool_guard.decide import ToolGuard
    from conch_desktop.upkeep.backups import Backups
    from conch_desktop.upkeep.checkup import Checkup
    from conch_desktop.upkeep.message_log import MessageLog
    from conch_desktop.upkeep.tidy import Tidy


class Service(MemoryService):
    """`tell` is `EventSignals.post`."""

    def __init__(
        self,
        home: Path,
        store: Store,
        chats: Chats,
        clock: Callable[[], float] = time.time,
        wake: Callable[[], None] = lambda: None,
        tell: Callable[..., None] = lambda *_: None,
    ) -> None:
        super().__init__(store, chats, clock, wake)
        self.home, self.clock = home, clock
        self._tell = tell
        self._last_call = clock()
        self.backups_are_stale = asyncio.Event()
        store.watchers.append(self._note_erasing)
        chats.listener = self.heard if store.settings.now.learns else Listener()
        with suppress(CouldNotSave):  # it is tried again each minute
            store.expire_due()

    @property
    def idle_seconds(self) -> float:
        return self.clock() - self._last_call

    def note_call(self) -> None:
        self._last_call = self.clock()

    def set_option(self, name: str, value: object, consent: Consent) -> Options:
        """With what follows from it."""
        options = self.store.settings.change(name, value, consent)
        if name == "learns":
            self._chats.listener = self.heard
            self.heard.erase_overdue()
        elif name == "expiry_days":
            self.store.expire_due()
        elif name == "backup_folder":
            self.backups_are_stale.set()
        return options

    def replace_recovery_code(self, code: str, consent: Consent) -> None:
        self.store.replace_recovery_code(code, consent)
        self.backups_are_stale.set()

    async def export(self, form: str) -> str:
        from conch_desktop.transfer.export import exported

        memories = self.store.catalog.all_usable()
        with suppress(CouldNotSave):  # a full disk is when an export is most needed
            self.store.log.note("export", count=len(memories))
        return await off_thread(lambda: exported(memories, form))

    def _note_erasing(self, _action: str, _before: Memory | None, after: Memory) -> None:
        if after.state == "erased":
            self.backups_are_stale.set()

    @cached_property
    def heard(self) -> "MessageLog":
        from conch_desktop.upkeep.message_log import MessageLog

        return MessageLog(self.store, self.clock)

    @cached_property
    def tidy(self) -> "Tidy":
        from conch_desktop.upkeep.tidy import Tidy

        return Tidy(self, self._chats, self.heard, self.clock)

    @cached_property
    def backups(self) -> "Backups":
        from conch_desktop.upkeep.backups import Backups

        return Backups(self.store, self.clock)

    @cached_property
    def checkup(self) -> "Checkup":
        from conch_desktop.upkeep.checkup import Checkup

        return Checkup(self.home, self, self.backups, self.clock)

    @cached_property
    def files(self) -> "Watch":
        from conch_desktop.assistants.registry import memory_places
        from conch_desktop.memory_files.watch import Watch

        return Watch(
            self.store,
            lambda: memory_places(self.store.settings.now.extra_files),
            self._clock,
            lambda is_news: self._tell("files_changed", is_news),
            self.judge,
        )

    @property
    def finding_count(self) -> int:
        return self.files.finding_count if "files" in vars(self) else 0

    @cached_property
    def tool_guard(self) -> "ToolGuard":
        from conch_desktop.assistants.registry import settings_entries
        from conch_desktop.tool_guard.decide import ToolGuard
        from conch_desktop.tool_guard.own_files import OwnFiles

        own_files = OwnFiles(self.home, settings_entries(self.home))
        return ToolGuard(self._chats, self.store, self.files, self.judge, own_files)
