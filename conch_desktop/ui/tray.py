"""The tray icon, its badge and its menu."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from conch_desktop.store.records import Memory
from conch_desktop.ui import phrases
from conch_desktop.ui.theme import app_icon


class Tray(QSystemTrayIcon):
    open_requested = Signal()
    review_requested = Signal()
    undo_requested = Signal(object)  # Memory

    def __init__(self) -> None:
        super().__init__()
        self.undoable: Memory | None = None
        self.menu = QMenu()
        self.menu.addAction("Open Conch", self.open_requested.emit)
        self.review_action = self.menu.addAction("", self.review_requested.emit)
        self.undo_action = self.menu.addAction("", lambda: self.undo_requested.emit(self.undoable))
        self.menu.addSeparator()
        self.menu.addAction("Quit Conch", QApplication.quit)
        self.setContextMenu(self.menu)
        self.activated.connect(self._activate)
        self._waiting: int | None = -1
        self.show_waiting(None)
        self.offer_undo(None)

    def show_waiting(self, count: int | None) -> None:
        """None while the store is locked."""
        if count == self._waiting:
            return
        self._waiting = count
        self.setIcon(app_icon(count or 0, locked=count is None))
        state = "Locked" if count is None else f"{count:,} waiting for your OK" if count else "Nothing is waiting"
        self.setToolTip(f"Conch: {state.lower().replace(' ok', ' OK')}")
        self.review_action.setText(state)
        self.review_action.setEnabled(bool(count))

    def offer_undo(self, memory: Memory | None) -> None:
        self.undoable = memory
        # In a menu "&" marks a shortcut.
        words = phrases.quoted(memory.text, 40).replace("&", "&&") if memory else ""
        verb = "forgetting" if memory and memory.is_removed else "remembering"
        self.undo_action.setText(f"Undo {verb} {words}" if memory else "Nothing to undo")
        self.undo_action.setEnabled(memory is not None)

    def _activate(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            (self.review_requested if self._waiting else self.open_requested).emit()
