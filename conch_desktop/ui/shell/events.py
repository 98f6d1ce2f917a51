"""Carries word from other threads to the UI thread, without their calling Qt.

Qt locks a shared mutex while it destroys an object, and PySide may then wait for the interpreter. If another
thread holds the interpreter and wants that mutex, both stop for good. So Qt is used on one thread alone.
"""

import socket
from contextlib import suppress
from queue import SimpleQueue

from PySide6.QtCore import QObject, QSocketNotifier, Signal


class EventSignals(QObject):
    """Signals are sent from the event loop, so whoever connects before that runs misses none."""

    opened = Signal()
    blocked = Signal(object)  # CannotOpen
    refused = Signal(object)  # CannotOpen: what the person entered didn't work, and nothing else changed
    changed = Signal(str, object, object)  # the action, and the memory before and after
    files_changed = Signal(bool)  # whether there is a new finding
    show_requested = Signal()
    review_requested = Signal(str)
    import_requested = Signal(str)
    finished = Signal(object, object)  # a job's ticket, and its result or ConchError

    def __init__(self) -> None:
        super().__init__()
        self._posted: SimpleQueue[tuple[str, tuple[object, ...]]] = SimpleQueue()
        self._bell, self._button = socket.socketpair()
        self._bell.setblocking(False)
        self._button.setblocking(False)
        self._listener = QSocketNotifier(self._bell.fileno(), QSocketNotifier.Type.Read, self)
        self._listener.activated.connect(self._send)

    def post(self, signal: str, *arguments: object) -> None:
        """From any thread."""
        self._posted.put((signal, arguments))
        with suppress(OSError):  # it is ringing already, or the app is closing
            self._button.send(b"!")

    def close(self) -> None:
        self._listener.setEnabled(False)
        self._bell.close()
        self._button.close()

    def _send(self) -> None:
        with suppress(BlockingIOError):
            self._bell.recv(65536)
        while not self._posted.empty():
            signal, arguments = self._posted.get()
            getattr(self, signal).emit(*arguments)
