"""When Conch speaks up, and its fixed wording. Only counts come in here: a lock screen is no place for a plant."""

import sys

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.options import Options

BURST_MS = 500
QUIET_BATCH_MS = 3000
_WAITING, _SAVED, _RECOVERY, _FILES, _SYNC = "waiting", "saved", "recovery", "files", "sync"


class Notices(QObject):
    """Sends Conch's notifications."""

    review_requested = Signal()
    saved_requested = Signal()
    recovery_requested = Signal()
    files_requested = Signal()
    sync_requested = Signal()
    push_wanted = Signal(str, str)

    def __init__(self, tray: QSystemTrayIcon) -> None:
        super().__init__()
        self._tray = tray
        self.options = Options()
        self._waiting = self._saved = 0
        self._balloon_topic = ""
        self._sync_needs_you = False
        self._burst = QTimer(self, singleShot=True, interval=BURST_MS)
        self._burst.timeout.connect(self._tell_of_waiting)
        self._batch = QTimer(self, singleShot=True, interval=QUIET_BATCH_MS)
        self._batch.timeout.connect(lambda: self._show(_SAVED))
        tray.messageClicked.connect(lambda: self._clicked(self._balloon_topic))
        self._service = None
        if sys.platform == "linux":
            from conch_desktop.ui.platform.freedesktop import NotificationService

            self._service = NotificationService(self)
            self._service.clicked.connect(self._clicked)
            self._service.closed.connect(self._closed)
            self._service.failed.connect(self._show_balloon)

    def note_held(self) -> None:
        if not self._burst.isActive():
            self._burst.start()

    def note_saved(self) -> None:
        if not self.options.notify_saved:
            return
        self._saved += 1
        if not self._batch.isActive():
            self._batch.start()

    def set_waiting(self, count: int) -> None:
        # The person is answering, so the notice has done its job and its count is stale.
        if count < self._waiting and self._service:
            self._service.withdraw(_WAITING)
        self._waiting = count

    def set_sync_needs_you(self, needs_you: bool) -> None:
        if needs_you and not self._sync_needs_you:
            self._show(_SYNC)
        self._sync_needs_you = needs_you

    def remind_of_recovery_code(self) -> None:
        self._show(_RECOVERY)

    def note_file_change(self, looks_planted: bool) -> None:
        if looks_planted and self.options.notify_waiting and self.options.welcomed:
            self._show(_FILES)

    def _wording(self, topic: str) -> tuple[str, str]:
        if topic == _FILES:
            return tr("Conch wants to check with you"), tr("A line in an assistant's own memory looks planted.")
        if topic == _SYNC:
            return tr("Conch wants to check with you"), tr("A change on another computer needs your answer.")
        if topic == _RECOVERY:
            return tr("Save your recovery code"), tr("It opens your memories if their key is ever lost.")
        if topic == _SAVED:
            return tr("Remembered"), trn(
                "Conch saved {count} memory. Click to look or undo.",
                "Conch saved {count} memories. Click to look or undo.",
                self._saved,
            )
        waiting = trn(
            "{count} memory is waiting for your OK.", "{count} memories are waiting for your OK.", self._waiting
        )
        return tr("Conch wants to check with you"), waiting

    def _tell_of_waiting(self) -> None:
        if self._waiting:
            self.push_wanted.emit(*self._wording(_WAITING))
            if self.options.notify_waiting:
                self._show(_WAITING)

    def _show(self, topic: str) -> None:
        if self._service:
            self._service.show(topic, *self._wording(topic), quiet=topic != _WAITING)
        else:
            self._show_balloon(topic)

    def _show_balloon(self, topic: str) -> None:
        # macOS shows a notification only for an app with a bundle, and says nothing when it doesn't.
        if QSystemTrayIcon.isSystemTrayAvailable() and (sys.platform != "darwin" or getattr(sys, "frozen", False)):
            self._balloon_topic = topic
            self._tray.showMessage(*self._wording(topic), self._tray.icon())
        elif topic == _WAITING:
            self.review_requested.emit()  # nothing else could tell the person, and the card takes no focus
        self._closed(topic)

    def _clicked(self, topic: str) -> None:
        self._closed(topic)
        if self._service:
            self._service.withdraw(topic)
        requests = {_SAVED: self.saved_requested, _RECOVERY: self.recovery_requested, _FILES: self.files_requested}
        requests[_SYNC] = self.sync_requested
        requests.get(topic, self.review_requested).emit()

    def _closed(self, topic: str) -> None:
        if topic == _SAVED and not self._batch.isActive():
            self._saved = 0
