"""The window's end of the owner's API: it brings each call's result back to the UI thread, and keeps the overview."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from conch_desktop.core.errors import ConchError
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.memories import Overview
from conch_desktop.service.owner_api import OwnerApi
from conch_desktop.ui.shell.answers import Answering
from conch_desktop.ui.shell.events import EventSignals
from conch_desktop.ui.widgets import phrases

PAUSE_SECONDS = 3600
_REFRESH_MS = 100
_MEMORIES_A_MILLISECOND = 100  # listing more takes longer, so it is done less often


@dataclass(frozen=True, slots=True)
class Reply:
    """What to do on the UI thread when a call ends."""

    done: Callable[[Any], object] = lambda _: None
    failed: Callable[[ConchError], object] = lambda _: None


class Actions(QObject):
    """Widgets make a call of `owner`, and hand its future to `ask` or `do`."""

    refreshed = Signal(object)  # Overview
    quick_panel_requested = Signal()

    def __init__(self, owner: OwnerApi, signals: EventSignals) -> None:
        super().__init__()
        self.owner, self._post = owner, signals.post
        self.overview = Overview()
        self._refresh_soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh_soon.timeout.connect(self.refresh)
        # Looked at each minute, since a timer stands still while the computer sleeps.
        self._pause_ends = QTimer(self, singleShot=True)
        self._pause_ends.timeout.connect(self.refresh)
        self.push_problem = ""  # why the latest notice didn't reach the phone
        self.shortcut_was_refused = False
        signals.memory_changed.connect(self._note_change)
        signals.files_changed.connect(self._note_change)
        signals.sync_changed.connect(self._note_change)
        signals.opened.connect(self.refresh)

    def ask(self, call: Future[Any], reply: Reply) -> None:
        call.add_done_callback(lambda done: self._post(partial(_deliver, done, reply)))

    def do(self, call: Future[Any], reply: Reply) -> None:
        """For a call that changes something other than a memory. The reply comes with the overview up to date."""
        self.ask(call, Reply(lambda result: self.refresh(partial(reply.done, result)), reply.failed))

    @Slot()
    def refresh(self, then: Callable[[], object] = lambda: None) -> None:
        def publish(overview: Overview) -> None:
            self.overview = overview
            phrases.know_projects(overview.projects)
            if overview.is_paused:
                self._pause_ends.start(int(min(overview.options.paused_until - time.time(), 60) * 1000) + 50)
            self.refreshed.emit(overview)
            then()

        self.ask(self.owner.memories.overview(), Reply(publish))

    def add(self, text: str, anyway: bool, reply: Reply) -> None:
        self.ask(self.owner.memories.add(text, anyway=anyway), reply)

    def edit(self, shown: Memory, text: str, anyway: bool, reply: Reply) -> None:
        self.ask(self.owner.memories.edit(shown, text, anyway=anyway), reply)

    def answer(self, answering: Answering, shown: Memory, reply: Reply) -> None:
        self.ask(self.owner.memories.answer(shown, answering(shown)), reply)

    def answer_each(self, answering: Answering, shown: Sequence[Memory], reply: Reply) -> None:
        """Replies with a Memory or a ConchError for each."""
        self.ask(self.owner.memories.answer_each([(memory, answering(memory)) for memory in shown]), reply)

    def set_option(self, name: str, value: object, reply: Reply) -> None:
        self.do(self.owner.settings.set_option(name, value), reply)

    def pause_or_resume(self, reply: Reply) -> None:
        self.set_option("paused_until", 0.0 if self.overview.is_paused else time.time() + PAUSE_SECONDS, reply)

    @Slot()
    def _note_change(self) -> None:
        if not self._refresh_soon.isActive():
            self._refresh_soon.start(_REFRESH_MS + self.overview.memories // _MEMORIES_A_MILLISECOND)


def _deliver(call: Future[Any], reply: Reply) -> None:
    try:
        result = call.result()
    except ConchError as error:
        reply.failed(error)
    else:
        reply.done(result)
