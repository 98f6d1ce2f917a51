"""A connection to the Linux desktop's session bus that never waits for a reply."""

from collections.abc import Sequence
from typing import Any

from jeepney import MatchRule, message_bus
from jeepney.io.blocking import open_dbus_connection
from PySide6.QtCore import QObject, QSocketNotifier, Signal


class SessionBus(QObject):
    """It connects when it first sends. Signals may be addressed to the sender, so it listens on that connection."""

    received = Signal(object)  # a jeepney message
    lost = Signal()

    def __init__(self, parent: QObject, listens_for: Sequence[MatchRule]) -> None:
        super().__init__(parent)
        self._rules = listens_for
        self._connection: Any = None

    def send(self, message: object) -> int | None:
        """The serial number that its reply will have; None if there is no bus."""
        try:
            if self._connection is None:
                self._connect()
            serial: int = next(self._connection.outgoing_serial)
            self._connection.send(message, serial=serial)
        except (OSError, KeyError, ValueError, RuntimeError):  # KeyError: the session has no bus
            self._lose()
            return None
        return serial

    def close(self) -> None:
        if self._connection is not None:
            self._readable.setEnabled(False)
            self._readable.deleteLater()
            self._connection.close()
        self._connection = None

    def _connect(self) -> None:
        self._connection = open_dbus_connection("SESSION")
        self._readable = QSocketNotifier(self._connection.sock.fileno(), QSocketNotifier.Type.Read, self)
        self._readable.activated.connect(self._receive)
        for rule in self._rules:
            self._connection.send(message_bus.AddMatch(rule))

    def _receive(self) -> None:
        try:
            while self._connection is not None:
                self.received.emit(self._connection.receive(timeout=0))
        except TimeoutError:
            return
        except OSError:
            self._lose()

    def _lose(self) -> None:
        self.close()
        self.lost.emit()
