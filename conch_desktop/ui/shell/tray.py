"""The tray icon, its badge and its menu."""

import sys

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.memories import Overview
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.theme import app_icon, menu_text


class Tray(QSystemTrayIcon):
    """The icon in the tray."""

    open_requested = Signal()
    quick_panel_requested = Signal()
    review_requested = Signal()
    pause_requested = Signal()
    recovery_requested = Signal()
    undo_requested = Signal(object)  # Memory

    def __init__(self) -> None:
        super().__init__()
        self.undoable: Memory | None = None
        self.menu = QMenu()
        self.menu.addAction(tr("Open Conch"), self.open_requested.emit)
        self.quick_action = self.menu.addAction(tr("Find or add a memory…"), self.quick_panel_requested.emit)
        self.review_action = self.menu.addAction("", self.review_requested.emit)
        self.recovery_action = self.menu.addAction(tr("Save your recovery code…"), self.recovery_requested.emit)
        self.pause_action = self.menu.addAction("", self.pause_requested.emit)
        self.undo_action = self.menu.addAction("", lambda: self.undo_requested.emit(self.undoable))
        self.menu.addSeparator()
        self.menu.addAction(tr("Quit Conch"), QApplication.quit)
        self.setContextMenu(self.menu)
        self.activated.connect(self._activate)
        self._waiting = 0
        self._looks: tuple[int, bool] | None = None
        self.show_overview(None)
        self.offer_undo(None)

    def show_overview(self, overview: Overview | None) -> None:
        """None while the store is locked."""
        self._waiting, is_paused = (len(overview.waiting), overview.is_paused) if overview else (0, False)
        if self._looks != (looks := (min(self._waiting, 10), is_paused or overview is None)):
            self._looks = looks
            self.setIcon(app_icon(self._waiting, resting=looks[1]))
        waiting = (
            tr("{count:,} waiting for your OK", count=self._waiting) if self._waiting else tr("Nothing is waiting")
        )
        self.review_action.setText(waiting if overview else tr("Locked"))
        self.review_action.setEnabled(bool(self._waiting))
        self.setToolTip(phrases.joined(tr("Conch"), tr("Paused") * is_paused, self.review_action.text()))
        self.recovery_action.setVisible(bool(overview and overview.unsaved_recovery_code))
        self.pause_action.setText(tr("Resume remembering") if is_paused else tr("Pause remembering for an hour"))
        self.pause_action.setEnabled(overview is not None)

    def offer_undo(self, memory: Memory | None) -> None:
        self.undoable = memory
        label, words = tr("Nothing to undo"), menu_text(phrases.quoted(memory.text, 40)) if memory else ""
        if memory and memory.is_removed:
            label = tr("Undo forgetting {memory}", memory=words)
        elif memory:
            label = tr("Undo remembering {memory}", memory=words)
        self.undo_action.setText(label)
        self.undo_action.setEnabled(memory is not None)

    def _activate(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS every click is a Trigger, and opens the menu as well.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            (self.review_requested if self._waiting else self.open_requested).emit()
