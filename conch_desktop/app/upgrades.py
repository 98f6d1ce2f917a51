"""Notices that Conch was upgraded while it runs. It loads code late, and must not mix two releases."""

from PySide6.QtCore import QObject, QTimer, Signal

from conch_desktop.app.startup import release_stamp

_LOOK_MS = 15_000


class UpgradeWatcher(QObject):
    """Goes on saying so, until someone finds a good moment to restart."""

    upgraded = Signal()

    def __init__(self, running: tuple[int, int] | None) -> None:
        super().__init__()
        self._running = self._last_seen = running
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def _look(self) -> None:
        before, self._last_seen = self._last_seen, release_stamp()
        if self._last_seen and self._running != self._last_seen == before:  # twice the same: the installer is done
            self.upgraded.emit()
