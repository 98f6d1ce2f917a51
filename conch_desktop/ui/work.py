"""Long work: a progress bar with Cancel, shown only while it runs."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from conch_desktop.memory.progress import Progress
from conch_desktop.resources.wording import tr
from conch_desktop.server.service import Service
from conch_desktop.ui.actions import Actions, Reply
from conch_desktop.ui.theme import button, row

_STEPS = 1000
_TICK_MS = 100


class Work(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._progress: Progress | None = None
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.cancel_button = button(tr("Cancel"), self.cancel)
        self.setLayout(row(self.bar, self.cancel_button, grow=self.bar))
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self._show_progress)
        self.hide()

    @property
    def is_running(self) -> bool:
        return self._progress is not None

    def run(self, job: Callable[[Service, Progress], object], reply: Reply) -> None:
        """Does nothing while another job runs."""
        if self.is_running:
            return

        def finish(tell: Callable[[Any], object], outcome: object) -> None:
            self._progress = None
            self._tick.stop()
            self.hide()
            tell(outcome)

        progress = self._progress = Progress()
        self._tick.start()
        finished = Reply(lambda result: finish(reply.done, result), lambda error: finish(reply.failed, error))
        self._actions.tidy(lambda service: job(service, progress), finished)

    def cancel(self) -> None:
        if self._progress:
            self._progress.is_cancelled = True

    def _show_progress(self) -> None:
        if progress := self._progress:
            self.bar.setRange(0, _STEPS if progress.total else 0)
            self.bar.setValue(min(_STEPS, _STEPS * progress.done // max(1, progress.total)))
            self.show()
