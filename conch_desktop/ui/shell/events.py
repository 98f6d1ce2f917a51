"""Carries the service's events and results to the UI thread, without another thread's calling Qt.

Qt locks a shared mutex while it destroys an object, and PySide may then wait for the interpreter. If another
thread holds the interpreter and wants that mutex, both stop for good. So Qt is used on one thread alone.
"""

import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue

from PySide6.QtCore import QObject, QSocketNotifier, Signal

from conch_desktop.core.listeners import Listeners
from conch_desktop.model import events


class EventSignals(QObject):
    """A signal for each event. They are sent from the event loop, so whoever connects before that runs misses none."""

    opened = Signal()
    still_locked = Signal(object)  # CannotOpen
    memory_changed = Signal(object)  # MemoryChanged
    files_changed = Signal(bool)  # whether there is a new finding
    sync_changed = Signal()
    sync_requested = Signal()
    window_requested = Signal(str)
    quick_panel_requested = Signal(str)
    review_requested = Signal(str)
    import_requested = Signal(str)

    def __init__(self, source: Listeners[events.Event]) -> None:
        super().__init__()
        self._posted: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._receiver, self._sender = socket.socketpair()
        self._receiver.setblocking(False)
        self._sender.setblocking(False)
        self._notifier = QSocketNotifier(self._receiver.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._run_posted)
        source.add(lambda event: self.post(partial(self._emit, event)))

    def post(self, action: Callable[[], object]) -> None:
        """From any thread: has `action` run on the UI thread."""
        self._posted.put(action)
        with suppress(OSError):  # the UI thread is being woken already, or the app is closing
            self._sender.send(b"!")

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._receiver.close()
        self._sender.close()

    def _run_posted(self) -> None:
        with suppress(BlockingIOError):
            self._receiver.recv(65536)
        while not self._posted.empty():
            try:
                self._posted.get()()
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)  # as for a slot: the rest still run

    def _emit(self, event: events.Event) -> None:
        match event:
            case events.Opened():
                self.opened.emit()
            case events.StillLocked():
                self.still_locked.emit(event.problem)
            case events.MemoryChanged():
                self.memory_changed.emit(event)
            case events.FilesChanged():
                self.files_changed.emit(event.has_new_finding)
            case events.SyncChanged():
                self.sync_changed.emit()
            case events.SyncRequested():
                self.sync_requested.emit()
            case events.WindowRequested():
                self.window_requested.emit(event.activation_token)
            case events.QuickPanelRequested():
                self.quick_panel_requested.emit(event.activation_token)
            case events.ReviewRequested():
                self.review_requested.emit(event.memory_id)
            case events.ImportRequested():
                self.import_requested.emit(event.path)
