"""Long work: a progress bar with Cancel, shown only while it runs."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget
from shiboken6 import isValid

from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.theme import button, row

_STEPS = 1000
_TICK_MS = 100


class Work(QWidget):
    """A progress bar for one long call."""

    def __init__(self, actions: Actions, *, can_cancel: bool = True) -> None:
        super().__init__()
        self._actions = actions
        self._progress: Progress | None = None
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.cancel_button = button(tr("Cancel"), self.cancel)
        self.setLayout(row(self.bar, self.cancel_button, grow=self.bar))
        self.cancel_button.setVisible(can_cancel)
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self._show_progress)
        self.hide()

    @property
    def is_running(self) -> bool:
        return self._progress is not None

    def run(self, start: Callable[[Progress], Future[Any]], reply: Reply) -> None:
        """`start` makes a call of the owner's API. Nothing is started while another call runs."""
        if not self.is_running:
            progress, finished = self._begin(reply)
            self._actions.ask(start(progress), finished)

    def _begin(self, reply: Reply) -> tuple[Progress, Reply]:
        def finish(tell: Callable[[Any], object], outcome: object) -> None:
            if isValid(self):  # its dialog may have been closed
                self._progress = None
                self._tick.stop()
                self.hide()
                tell(outcome)
            self._actions.refresh()

        self._progress = Progress()
        self._tick.start()
        return self._progress, Reply(partial(finish, reply.done), partial(finish, reply.failed))

    def cancel(self) -> None:
        if self._progress:
            self._progress.is_cancelled = True

    def _show_progress(self) -> None:
        if progress := self._progress:
            self.bar.setRange(0, _STEPS if progress.total else 0)
            self.bar.setValue(min(_STEPS, _STEPS * progress.done // max(1, progress.total)))
            self.show()
