"""Joins the tray, notices, card and window to the service."""

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QSystemTrayIcon

from conch_desktop.assistants.assistant import Wiring
from conch_desktop.server.host import Host
from conch_desktop.server.opener import Opener
from conch_desktop.store.errors import CannotOpen
from conch_desktop.store.records import Memory
from conch_desktop.ui.actions import Actions, Overview
from conch_desktop.ui.card_list import CardPopup
from conch_desktop.ui.notices import Notices
from conch_desktop.ui.tray import Tray
from conch_desktop.ui.window import Window

_ASSISTANT_SAVES = ("add", "replace")
_OTHER_SAVES = ("add-own", "keep", "keep-anyway", "edit")


class Desktop(QObject):
    def __init__(self, host: Host, opener: Opener, wiring: Wiring) -> None:
        super().__init__()
        self.actions = Actions(host)
        self.window = Window(self.actions, opener, wiring)
        self.popup = CardPopup(self.actions)
        self.tray = Tray()
        self.notices = Notices(self.tray)
        self._has_told_of_trouble = False

        host.opened.connect(self.window.show_opened)
        host.blocked.connect(self._explain)
        host.changed.connect(self._note_change)
        host.show_requested.connect(self.show_window)
        host.review_requested.connect(self.review)
        self.actions.refreshed.connect(self._show_overview)
        self.tray.open_requested.connect(self.show_window)
        self.tray.review_requested.connect(self.review)
        self.tray.undo_requested.connect(self.window.undo_bar.undo_memory)
        self.notices.review_requested.connect(self.review)
        self.notices.saved_requested.connect(lambda: self.window.present(self.window.known_tab))

    def start(self, *, background: bool) -> None:
        self.tray.show()  # Qt adds the icon later if the tray isn't there yet
        if not background or not QSystemTrayIcon.isSystemTrayAvailable():
            self.show_window()

    @Slot()
    def show_window(self) -> None:
        self.window.present()

    @Slot()
    @Slot(str)
    def review(self, memory_id: str = "") -> None:
        self.actions.refresh(then=lambda: self.popup.present(memory_id))

    @Slot(object)
    def _explain(self, problem: CannotOpen) -> None:
        self.window.locked_page.explain(problem)
        self._tell_of_trouble()

    def _show_overview(self, overview: Overview) -> None:
        self.tray.show_waiting(len(overview.waiting))
        self.notices.set_waiting(len(overview.waiting))
        if overview.damage:
            self._tell_of_trouble()

    def _tell_of_trouble(self) -> None:
        if not self._has_told_of_trouble:
            self._has_told_of_trouble = True
            self.window.show()

    @Slot(str, object, object)
    def _note_change(self, action: str, before: Memory | None, after: Memory) -> None:
        if self.tray.undoable and after.id == self.tray.undoable.id:
            self.tray.offer_undo(None)
        if after.awaits_answer and not (before and before.awaits_answer) and action != "restore":
            self.notices.note_held()
        if action == "ask-to-forget" and after.is_removed:
            self.tray.offer_undo(after)
            self.window.undo_bar.offer_for_assistant(after)
        elif after.is_usable and action in _ASSISTANT_SAVES + _OTHER_SAVES:
            self.tray.offer_undo(after)
            if action in _ASSISTANT_SAVES:
                self.window.undo_bar.offer_for_assistant(after)
                if after.trust != "person" or after.replaces:
                    self.notices.note_saved()
