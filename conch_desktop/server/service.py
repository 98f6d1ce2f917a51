"""The memory, with the parts that are built on it. Each is made when first wanted, so that Conch starts quickly."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.store.store import Store

if TYPE_CHECKING:
    from conch_desktop.assistants.sentry import Sentry
    from conch_desktop.notes.watch import Watch


class Service(MemoryService):
    """`tell` is `News.post`."""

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
        self.home = home
        self._tell = tell

    @cached_property
    def files(self) -> "Watch":
        from conch_desktop.assistants.registry import memory_places
        from conch_desktop.notes.watch import Watch

        return Watch(
            self.store,
            lambda: memory_places(self.store.settings.now.extra_files),
            self._clock,
            lambda is_news: self._tell("files_changed", is_news),
        )

    @property
    def finding_count(self) -> int:
        return self.files.finding_count if "files" in vars(self) else 0

    @cached_property
    def sentry(self) -> "Sentry":
        from conch_desktop.assistants.sentry import Sentry

        return Sentry(self.home, self._chats, self.store, self.files)
