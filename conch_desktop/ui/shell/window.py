"""The main window. Everything the tray offers is here too, so that Conch works without one.

Each page is built when it is first wanted, so that the window opens quickly.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QBoxLayout, QStackedWidget, QWidget

from conch_desktop.core.i18n import digits, tr, trn
from conch_desktop.service.owner.memories import Overview
from conch_desktop.ui.pages.activity.page import ActivityPage
from conch_desktop.ui.pages.assistants import AssistantsPage
from conch_desktop.ui.pages.damage import DamagePage
from conch_desktop.ui.pages.expired import ExpiredPage
from conch_desktop.ui.pages.forgotten import ForgottenPage
from conch_desktop.ui.pages.known.page import KnownPage
from conch_desktop.ui.pages.locked import LockedPage
from conch_desktop.ui.pages.waiting import WaitingPage
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.icons import IconButton
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.recovery import RecoveryDialog
from conch_desktop.ui.widgets.theme import GAP, MARGIN, Logo, announce, button, column, panel, row, rule, shortcut, tab

if TYPE_CHECKING:
    from conch_desktop.ui.pages.files import FilesPage
    from conch_desktop.ui.pages.settings.page import SettingsPage
    from conch_desktop.ui.pages.sync.page import SyncPage
    from conch_desktop.ui.pages.upkeep.page import UpkeepPage
    from conch_desktop.ui.pages.welcome import Welcome

Screen = TypeVar("Screen", bound=QWidget)

USUAL_SIZE = QSize(1080, 720)
_ROOM_FOR_THE_FRAME = QSize(16, 48)
_TABS = {
    "known": tr("What it knows"),
    "waiting": tr("Waiting"),
    "activity": tr("Activity"),
    "forgotten": tr("Forgotten"),
    "expired": tr("Expired"),
    "assistants": tr("Assistants"),
    "files": tr("Their files"),
    "upkeep": tr("Upkeep"),
    "sync": tr("Sync"),
    "settings": tr("Settings"),
}
_LEAST_PAGE_WIDTH = 570  # or more, where a language's buttons need it
_BESIDE_A_TABS_NAME = 100  # for its icon, its count and the margins
_LAST_KEYS = {"expired": 1, "sync": 2}  # Expired comes and goes, and mustn't move the keys before it


class Window(QStackedWidget):
    """The sidebar and its pages, or the one screen that stands in for them: locked, damaged or the first run."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setWindowTitle(tr("Conch"))
        self.resize((self.screen().availableSize() - _ROOM_FOR_THE_FRAME).boundedTo(USUAL_SIZE))
        self.setMinimumHeight(580)
        self._actions = actions
        self._skips_welcome = self._is_welcoming = False
        self.locked_page = _added(self, LockedPage(actions))
        self._pages, self.undo_bar = QStackedWidget(), UndoBar(actions)
        self.tabs = {name: tab(IconButton(_TABS[name], name), partial(self._open_page, name)) for name in _TABS}
        for number, name in enumerate(sorted(_TABS, key=lambda name: _LAST_KEYS.get(name, 0)), 1):
            shortcut(QKeySequence(f"Ctrl+{number % 10}"), self.tabs[name], self.tabs[name].click)
        self.state, self._count = PlainText(), PlainText(muted=True)
        reminder = PlainText(tr("Save your recovery code. It opens your memories if their key is ever lost."))
        self.recovery_button = button(tr("Show the code"), self.show_recovery_code)
        self.recovery_banner = panel(row(reminder, self.recovery_button, grow=reminder), "banner", margins=(MARGIN, 8))
        content = self._content = column(self.recovery_banner, self._pages, self.undo_bar, gap=0)
        content.setStretchFactor(self._pages, 1)
        content.addStrut(_LEAST_PAGE_WIDTH)
        self._main = panel(row(self._sidebar(), rule(upright=True), content, gap=0))
        self.addWidget(self._main)
        self.setAcceptDrops(True)
        self.locked_page.restore_requested.connect(self.begin_restore)
        self.tabs["expired"].hide()
        self.tabs["known"].click()
        actions.refreshed.connect(self._show_overview)
        shortcut(QKeySequence.StandardKey.Undo, self._main, self.undo_bar.undo)
        shortcut(QKeySequence("Ctrl+,"), self._main, self.tabs["settings"].click)
        shortcut(QKeySequence.StandardKey.Close, self, self.close)
        shortcut(QKeySequence("Ctrl+Q"), self, QApplication.quit)

    @cached_property
    def known_page(self) -> KnownPage:
        page = _added(self._pages, KnownPage(self._actions, self.undo_bar))
        page.import_requested.connect(self.begin_import)
        return page

    @cached_property
    def expired_page(self) -> ExpiredPage:
        return _added(self._pages, ExpiredPage(self._actions, self.undo_bar))

    @cached_property
    def upkeep_page(self) -> "UpkeepPage":
        from conch_desktop.ui.pages.upkeep.page import UpkeepPage

        return _added(self._pages, UpkeepPage(self._actions, self.undo_bar))

    @cached_property
    def sync_page(self) -> "SyncPage":
        from conch_desktop.ui.pages.sync.page import SyncPage

        return _added(self._pages, SyncPage(self._actions))

    @cached_property
    def waiting_page(self) -> WaitingPage:
        return _added(self._pages, WaitingPage(self._actions))

    @cached_property
    def activity_page(self) -> ActivityPage:
        return _added(self._pages, ActivityPage(self._actions, self.undo_bar))

    @cached_property
    def forgotten_page(self) -> ForgottenPage:
        return _added(self._pages, ForgottenPage(self._actions, self.undo_bar))

    @cached_property
    def assistants_page(self) -> AssistantsPage:
        return _added(self._pages, AssistantsPage(self._actions, self.undo_bar.offer))

    @cached_property
    def files_page(self) -> "FilesPage":
        from conch_desktop.ui.pages.files import FilesPage

        return _added(self._pages, FilesPage(self._actions))

    @cached_property
    def settings_page(self) -> "SettingsPage":
        from conch_desktop.ui.pages.settings.page import SettingsPage

        return _added(self._pages, SettingsPage(self._actions))

    @cached_property
    def damage_page(self) -> DamagePage:
        return _added(self, DamagePage(self._actions))

    @cached_property
    def welcome(self) -> "Welcome":
        from conch_desktop.ui.pages.welcome import Welcome

        welcome = _added(self, Welcome(self._actions))
        welcome.restore_requested.connect(self.begin_restore)
        welcome.join_requested.connect(self.begin_join)
        welcome.import_requested.connect(self.begin_import)
        welcome.asking_requested.connect(lambda: self.begin_import(asks_an_assistant=True))
        welcome.finished.connect(self._finish_welcome)
        return welcome

    def present(self, page: str = "") -> None:
        if page:
            self._skips_welcome = True
            self.tabs[page].click()
            self._actions.refresh()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def begin_import(self, sources: Sequence[Path | str] = (), *, asks_an_assistant: bool = False) -> None:
        from conch_desktop.ui.pages.transfer.importing import ImportDialog

        self.present("" if self._is_welcoming else "known")
        # One plan at a time: a second would cover the first, under the person's pointer.
        if not any(dialog.isVisible() for dialog in self.findChildren(ImportDialog)):
            dialog = ImportDialog(self._actions, self.undo_bar, self, sources)
            dialog.open()
            if asks_an_assistant:
                dialog.ask_button.click()

    def begin_restore(self) -> None:
        from conch_desktop.ui.pages.transfer.restore import choose_backup

        dialog = choose_backup(self._actions, self, str(Path.home()))
        if dialog and self._is_welcoming:
            dialog.accepted.connect(lambda: self._actions.refresh(then=self.welcome.go_on))

    def begin_join(self) -> None:
        from conch_desktop.ui.pages.sync.dialogs import JoinDialog

        dialog = JoinDialog(self._actions, self)
        dialog.accepted.connect(self.welcome.go_on)
        dialog.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        from conch_desktop.ui.pages.transfer.importing import sources_in

        event.setAccepted(self.currentWidget() is self._main and bool(sources_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        from conch_desktop.ui.pages.transfer.importing import sources_in

        self.begin_import(sources_in(event.mimeData()))

    def show_recovery_code(self) -> None:
        if code := self._actions.overview.unsaved_recovery_code:
            dialog = RecoveryDialog(code, self)
            saved = Reply(lambda _: self.undo_bar.offer(tr("Keep the code somewhere safe.")), self.undo_bar.report)
            dialog.accepted.connect(
                lambda: self._actions.do(self._actions.owner.keys.note_recovery_code_saved(), saved)
            )
            dialog.open()

    def _open_page(self, name: str) -> None:
        page = getattr(self, f"{name}_page")
        has_focus = self._pages.isAncestorOf(self.focusWidget() or self)
        if page is not self._pages.currentWidget():
            self.undo_bar.go_unless_it_can_undo()
        self._pages.setCurrentWidget(page)
        if has_focus:  # or Qt would hand it to the page's first control, where a stray key changes a setting
            (self.known_page.search if name == "known" else page).setFocus()
        announce(self, _TABS[name])

    def _sidebar(self) -> QWidget:
        name = row(Logo(24), PlainText(tr("Conch"), scale=1.25, bold=True), None, margin=GAP)
        status = column(self.state, self._count, margin=GAP, gap=2)
        quit_button = IconButton(tr("Quit Conch"), "quit")
        quit_button.clicked.connect(QApplication.quit)
        sidebar = panel(column(name, *self.tabs.values(), None, status, quit_button, margin=8, gap=2), "sidebar")
        sidebar.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, _TABS.values())) + _BESIDE_A_TABS_NAME)
        return sidebar

    def _finish_welcome(self) -> None:
        self._skips_welcome = True  # even if that can't be saved
        self._actions.set_option("welcomed", True, Reply(failed=lambda _: self._actions.refresh()))

    def _show_overview(self, overview: Overview) -> None:
        for name, count in (
            ("waiting", len(overview.waiting)),
            ("files", overview.findings),
            ("expired", overview.expired),
            ("sync", bool(overview.withheld) + overview.sync_has_stopped),
        ):
            self.tabs[name].setText(f"{_TABS[name]} ({digits(count)})" if count else _TABS[name])
        self.tabs["expired"].setVisible(bool(overview.expired) or self.tabs["expired"].isChecked())
        self._count.show_text(trn("{count} memory", "{count} memories", overview.memories))
        self.state.show_text(_state(overview))
        self.recovery_banner.setVisible(bool(overview.unsaved_recovery_code))
        self.locked_page.clear_fields()
        if overview.damage:
            self.damage_page.explain(overview.damage)
            self._switch_to(self.damage_page, self.damage_page.go_button)
        elif self._skips_welcome or (overview.options.welcomed and not self._is_welcoming):
            self._is_welcoming = False
            self._move_the_undo_bar(self._content)
            self._switch_to(self._main, self.known_page.search)
        else:
            self._is_welcoming = True  # to the end, though a restored backup says that it has been done
            self._move_the_undo_bar(self.welcome.above_the_buttons)
            self._switch_to(self.welcome, self.welcome.next_button)

    def _move_the_undo_bar(self, place: QBoxLayout) -> None:
        """An import during the first run needs its progress and its Undo too."""
        if place.indexOf(self.undo_bar) < 0:
            is_shown = not self.undo_bar.isHidden()
            place.addWidget(self.undo_bar)
            self.undo_bar.setVisible(is_shown)

    def _switch_to(self, screen: QWidget, first: QWidget) -> None:
        if self.currentWidget() is not screen:
            self.setCurrentWidget(screen)
            first.setFocus()


def _added(stack: QStackedWidget, screen: Screen) -> Screen:
    stack.addWidget(screen)
    return screen


def _state(overview: Overview) -> str:
    level = overview.options.level
    if overview.is_paused:
        return tr("◌ Paused")
    if level.is_turned_down:
        return tr("○ Check: {level}", level=phrases.LEVEL_NAMES[level])
    return tr("● On guard")
