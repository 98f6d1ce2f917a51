"""The main window. Everything the tray offers is here too, so that Conch works without one."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFrame, QPushButton, QStackedWidget, QWidget

from conch_desktop.assistants.assistant import Wiring
from conch_desktop.server.opener import Opener
from conch_desktop.store.errors import Damage
from conch_desktop.ui.actions import Actions, Overview
from conch_desktop.ui.assistants_page import AssistantsPage
from conch_desktop.ui.known_page import KnownPage
from conch_desktop.ui.locked_page import LockedPage
from conch_desktop.ui.phrases import counted
from conch_desktop.ui.plain_text import PlainText
from conch_desktop.ui.recovery_dialog import RecoveryDialog
from conch_desktop.ui.settings.page import SettingsPage
from conch_desktop.ui.theme import GAP, MARGIN, button, column, panel, row
from conch_desktop.ui.undo_bar import UndoBar
from conch_desktop.ui.waiting_page import WaitingPage


class Banner(QFrame):
    def __init__(self, label: str, pressed: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message, self.button = PlainText(), button(label, pressed)
        layout = row(self.message, self.button, grow=self.message)
        layout.setContentsMargins(MARGIN, 10, MARGIN, 10)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str) -> None:
        self.message.show_text(message)
        self.setVisible(bool(message))


class Window(QStackedWidget):
    def __init__(self, actions: Actions, opener: Opener, wiring: Wiring) -> None:
        super().__init__()
        self.setWindowTitle("Conch")
        self.resize(860, 560)
        self.setMinimumSize(640, 420)
        self._actions = actions
        self.locked_page = LockedPage(opener)
        self.undo_bar = UndoBar(actions)
        self.known_page = KnownPage(actions, self.undo_bar)
        self.waiting_page = WaitingPage(actions)
        self.assistants_page = AssistantsPage(wiring, actions, self.undo_bar)
        self.settings_page = SettingsPage(wiring, actions, opener, self.undo_bar)
        self.recovery_banner = Banner("Show the code", self._show_recovery_code)
        self.damage_banner = Banner("OK", lambda: actions.dismiss_damage(self.undo_bar.report))
        self._pages = QStackedWidget()
        self.known_tab = self._tab("What it knows", self.known_page)
        self.waiting_tab = self._tab("Waiting", self.waiting_page)
        self.assistants_tab = self._tab("Assistants", self.assistants_page)
        self.settings_tab = self._tab("Settings", self.settings_page)
        self.known_tab.setChecked(True)
        self._count = PlainText(muted=True)
        content = column(self.damage_banner, self.recovery_banner, self._pages, self.undo_bar, gap=0)
        content.setStretchFactor(self._pages, 1)
        self._opened = panel(row(self._sidebar(), content, gap=0))
        self.addWidget(self.locked_page)
        self.addWidget(self._opened)
        actions.refreshed.connect(self._show_overview)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self.undo_bar.undo)
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(QApplication.quit)

    def _tab(self, label: str, page: QWidget) -> QPushButton:
        self._pages.addWidget(page)
        tab = button(label, lambda: self._pages.setCurrentWidget(page), "tab")
        tab.setCheckable(True)
        tab.setAutoExclusive(True)
        return tab

    def _sidebar(self) -> QWidget:
        name = row(PlainText("Conch", scale=1.25, bold=True), margin=GAP)
        quit_button = button("Quit Conch", QApplication.quit, "tab")
        tabs = (self.known_tab, self.waiting_tab, self.assistants_tab, self.settings_tab)
        parts = (name, *tabs, None, row(self._count, margin=GAP), quit_button)
        sidebar = panel(column(*parts, margin=GAP, gap=2), "sidebar")
        sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("What it knows") + 90)
        return sidebar

    def show_opened(self) -> None:
        self.locked_page.clear_fields()
        self.setCurrentWidget(self._opened)
        self.known_page.search.setFocus()

    def present(self, tab: QPushButton | None = None) -> None:
        if tab:
            tab.click()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def _show_overview(self, overview: Overview) -> None:
        self.waiting_tab.setText(f"Waiting ({len(overview.waiting):,})" if overview.waiting else "Waiting")
        self._count.show_text(counted(overview.memories, "memory", "memories"))
        reminder = "Save your recovery code. It opens your memories if their key is ever lost."
        self.recovery_banner.say(reminder if overview.unsaved_recovery_code else "")
        self.damage_banner.say(_damage_report(overview.damage))

    def _show_recovery_code(self) -> None:
        if code := self._actions.overview.unsaved_recovery_code:
            dialog = RecoveryDialog(code, self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.accepted.connect(lambda: self._actions.note_recovery_code_saved(self.undo_bar.report))
            dialog.open()


def _damage_report(damage: Damage) -> str:
    sentences = []
    if damage.rows:
        count = counted(damage.rows, "record was", "records were")
        sentences.append(f"{count} damaged, changed or removed outside Conch, and set aside. The rest is fine.")
    if damage.log_entries:
        sentences.append("Part of Conch's activity log is damaged or missing.")
    if damage.lost_refusals:
        sentences.append("Until you press OK, Conch asks about every memory that isn't in your words.")
    if damage.went_back:
        sentences.append("Your memories went back to an earlier copy, so recent changes may be missing.")
    return " ".join(sentences)
