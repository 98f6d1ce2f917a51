"""Joins the tray, notices, card and window to the service."""

import time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QProcess, QTimer, Slot
from PySide6.QtWidgets import QApplication

from conch_desktop.core.errors import CannotOpen, ConchError
from conch_desktop.model.actions import Action
from conch_desktop.model.events import MemoryChanged
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.memories import Overview
from conch_desktop.service.owner_api import OwnerApi
from conch_desktop.ui.platform.activation import use_activation_token, when_opened_again
from conch_desktop.ui.platform.hotkey import Hotkey, hotkey_of_this_desktop
from conch_desktop.ui.shell import answers
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.events import EventSignals
from conch_desktop.ui.shell.notices import Notices
from conch_desktop.ui.shell.tray import Tray
from conch_desktop.ui.widgets.theme import ThemeFollower

if TYPE_CHECKING:
    from conch_desktop.ui.cards.card_list import CardPopup
    from conch_desktop.ui.shell.quick_panel import QuickPanel
    from conch_desktop.ui.shell.window import Window

_REMINDER_MS = 6 * 3600 * 1000
_ASSISTANT_SAVES = (Action.ADD, Action.REPLACE)
_OTHER_SAVES = (Action.ADD_OWN, Action.KEEP, Action.KEEP_ANYWAY, Action.EDIT)


class Desktop(QObject):
    """The window and the card are built when they are first wanted: most days, neither is."""

    def __init__(self, owner: OwnerApi, signals: EventSignals) -> None:
        super().__init__()
        self._theme = ThemeFollower()
        self.actions = Actions(owner, signals)
        self.tray = Tray()
        self.notices = Notices(self.tray)
        self._window: Window | None = None
        self._hotkey: Hotkey | None = None
        self._newly_held: set[str] = set()
        self._has_told_of_trouble = False
        self._reminder = QTimer(self, interval=_REMINDER_MS)
        self._reminder.timeout.connect(self.notices.remind_of_recovery_code)

        signals.still_locked.connect(self._explain)
        signals.memory_changed.connect(self._note_change)
        signals.files_changed.connect(self.notices.note_file_change)
        self.notices.files_requested.connect(lambda: self.window.present("files"))
        for asking in (signals.sync_requested, self.notices.sync_requested):
            asking.connect(lambda: self.window.present("sync"))
        signals.import_requested.connect(lambda path: self.window.begin_import([Path(path)]))
        signals.window_requested.connect(self.show_window)
        signals.review_requested.connect(self.review)
        signals.quick_panel_requested.connect(self.show_quick_panel)
        for wanting in (self.tray, self.actions):
            wanting.quick_panel_requested.connect(self.show_quick_panel)
        self.actions.refreshed.connect(self._show_overview)
        self.tray.open_requested.connect(self.show_window)
        self.tray.review_requested.connect(self.review)
        self.tray.undo_requested.connect(self._undo)
        self.notices.review_requested.connect(self.review)
        self.notices.saved_requested.connect(self._show_what_was_saved)
        self.notices.push_wanted.connect(self._push)
        self.tray.pause_requested.connect(lambda: self.actions.pause_or_resume(Reply(failed=self._report)))
        for source in (self.tray, self.notices):
            source.recovery_requested.connect(self._show_recovery_code)

    @property
    def window(self) -> "Window":
        if self._window is None:
            from conch_desktop.ui.shell.undo_bar import STALE_SECONDS
            from conch_desktop.ui.shell.window import Window

            self._window = Window(self.actions)
            self.actions.refresh()
            if self.tray.undoable and time.time() - self.tray.undoable.updated < STALE_SECONDS:
                self._window.undo_bar.offer_for_assistant(self.tray.undoable)
        return self._window

    @cached_property
    def popup(self) -> "CardPopup":
        from conch_desktop.ui.cards.card_list import CardPopup

        return CardPopup(self.actions)

    @cached_property
    def quick_panel(self) -> "QuickPanel":
        from conch_desktop.ui.shell.quick_panel import QuickPanel

        panel = QuickPanel(self.actions)
        panel.asking_requested.connect(lambda: self.window.begin_import(asks_an_assistant=True))
        panel.added.connect(self._note_added)
        return panel

    @property
    def is_in_use(self) -> bool:
        return any(part and part.isVisible() for part in (self._window, *map(vars(self).get, ("popup", "quick_panel"))))

    def start(self, *, background: bool) -> None:
        self.tray.show()  # Qt adds the icon later if the tray isn't there yet
        when_opened_again(cast(QApplication, QApplication.instance()), self.show_window)
        if not background:
            self.show_window()

    def stop(self) -> None:
        for command in self._window.findChildren(QProcess) if self._window else ():
            command.kill()
            command.waitForFinished()
        self._hold_the_shortcut(False)
        self.tray.hide()

    @Slot()
    @Slot(str)
    def show_window(self, activation_token: str = "") -> None:
        use_activation_token(activation_token)
        self.window.present()

    @Slot()
    @Slot(str)
    def show_quick_panel(self, activation_token: str = "") -> None:
        """While the store is locked, the window says why."""
        use_activation_token(activation_token)
        shown = Reply(lambda _: self.quick_panel.present(), lambda _: self.window.present())
        self.actions.ask(self.actions.owner.memories.overview(), shown)

    @Slot()
    @Slot(str)
    def review(self, memory_id: str = "") -> None:
        def present() -> None:
            overview = self.actions.overview
            if overview.withheld and not overview.waiting:
                self.window.present("sync")
            else:
                self.popup.present(memory_id)

        self.actions.refresh(then=present)

    @Slot(object)
    def _explain(self, problem: CannotOpen) -> None:
        self.window.locked_page.explain(problem)
        self._tell_of_trouble()

    def _show_what_was_saved(self) -> None:
        self.window.present("known")
        self.window.known_page.show_all()
        if self.tray.undoable:
            self.window.undo_bar.offer_for_assistant(self.tray.undoable)

    def _note_added(self, memory: Memory) -> None:
        if self._window:
            self._window.undo_bar.offer_added(memory)

    def _undo(self, memory: Memory) -> None:
        self.actions.answer(answers.undo, memory, Reply(failed=self._report))

    def _report(self, error: ConchError) -> None:
        self.window.present("known")
        self.window.undo_bar.report(error)

    def _show_recovery_code(self) -> None:
        self.window.present("known")
        self.window.show_recovery_code()

    def _push(self, title: str, message: str) -> None:
        def note(problem: ConchError | None) -> None:
            self.actions.push_problem = str(problem or "")

        if self.actions.overview.options.push:
            self.actions.ask(self.actions.owner.servers.notify_phone(title, message), Reply(note, note))

    def _show_overview(self, overview: Overview) -> None:
        self.tray.show_overview(overview)
        self.notices.options = overview.options
        self._hold_the_shortcut(overview.options.has_shortcut)
        if not overview.unsaved_recovery_code:
            self._reminder.stop()
        elif not self._reminder.isActive():
            self._reminder.start()
        self.notices.set_waiting(len(overview.waiting))
        self.notices.set_sync_needs_you(bool(overview.withheld) or overview.sync_needs_code)
        if any(question.is_news(self._newly_held) for question in overview.questions):
            self.notices.note_held()
        self._newly_held.difference_update(memory.id for memory in overview.waiting)
        if overview.damage:
            self._tell_of_trouble()

    def _hold_the_shortcut(self, is_wanted: bool) -> None:
        def note_refusal() -> None:
            self.actions.shortcut_was_refused = True
            self.actions.refresh()

        if is_wanted and not self._hotkey:
            self._hotkey = hotkey_of_this_desktop(self)
            self._hotkey.pressed.connect(self.show_quick_panel)
            self._hotkey.refused.connect(note_refusal)
            self._hotkey.claim()
        elif self._hotkey and not is_wanted:
            self._hotkey.release()
            self._hotkey.deleteLater()
            self._hotkey, self.actions.shortcut_was_refused = None, False

    def _tell_of_trouble(self) -> None:
        if not self._has_told_of_trouble:
            self._has_told_of_trouble = True
            self.window.show()

    @Slot(object)
    def _note_change(self, change: MemoryChanged) -> None:
        action, before, after = change.action, change.before, change.after
        if self.tray.undoable and after.id == self.tray.undoable.id:
            self.tray.offer_undo(None)
        if self._window:
            self._window.undo_bar.note_change(after)
        began_to_wait = after.awaits_answer and not (before and before.awaits_answer)
        if began_to_wait and action not in (Action.RESTORE, Action.UNDO_CLEANUP):
            self._newly_held.add(after.id)
        was_saved = after.is_usable and action in _ASSISTANT_SAVES and after.origin.via != "learning"
        by_assistant = was_saved or (after.is_removed and action is Action.ASK_TO_FORGET)
        if by_assistant or (after.is_usable and action in _OTHER_SAVES):
            self.tray.offer_undo(after)
        if by_assistant and self._window:
            self._window.undo_bar.offer_for_assistant(after)
        if was_saved and (after.trust != "person" or change.replaced_another):
            self.notices.note_saved()
