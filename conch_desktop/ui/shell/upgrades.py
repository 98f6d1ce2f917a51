"""Notices that Conch was upgraded while it runs. It loads code late, and must not mix two releases."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

_LOOK_MS = 15_000


class UpgradeWatcher(QObject):
    """Goes on saying so, until someone finds a good moment to restart."""

    upgraded = Signal()

    def __init__(self, running: object, release_stamp: Callable[[], object]) -> None:
        super().__init__()
        self._running = self._last_seen = running
        self._release_stamp = release_stamp
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def _look(self) -> None:
        before, self._last_seen = self._last_seen, self._release_stamp()
        if self._last_seen and self._running != self._last_seen == before:  # twice the same: the installer is done
            self.upgraded.emit()
