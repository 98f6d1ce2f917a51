"""Assistants: which are found, connected and really working, and what each may do."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QFrame, QPlainTextEdit, QScrollArea, QWidget

from conch_desktop.assistants import standing
from conch_desktop.assistants.assistant import Assistant, HookedAssistant, Wiring
from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.settings import files
from conch_desktop.store.assistants import Permissions
from conch_desktop.ui import phrases
from conch_desktop.ui.actions import Actions, Reply
from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.theme import MARGIN, Choice, button, column, panel, row
from conch_desktop.ui.undo_bar import UndoBar

_ACCESS = {"allow": "Allow", "ask": "Always ask", "blocked": "Blocked"}
_CONTACTS = {"hook": "Hooks seen", "read": "Last read", "write": "Last write"}
_REFRESH_MS = 2000


class ChangeDialog(QDialog):
    def __init__(self, question: str, verb: str, change: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(question)
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.change = QPlainTextEdit(change, readOnly=True)
        self.change.setAccessibleName("The change")
        self.change.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.go_button = button(verb, self.accept, "accent")
        about = PlainText("Conch changes only these lines, and Disconnect puts the files back.", muted=True)
        buttons = row(None, button("Cancel", self.reject), self.go_button)
        self.setLayout(column(heading(question), about, self.change, buttons, margin=MARGIN))
        self.resize(680, 460)


class AssistantRow(QFrame):
    def __init__(self, assistant: Assistant, wiring: Wiring, actions: Actions, undo_bar: UndoBar) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("framed", True)
        self.assistant, self._wiring, self._actions, self._undo_bar = assistant, wiring, actions, undo_bar
        self.found = standing.Presence(False, False, False)
        self._seen: dict[str, float] = {}
        self.summary, self.times = PlainText(), PlainText(muted=True)
        self.connect_button = button("Connect", self._propose)
        self.access = Choice(f"What {assistant.title} may do", _ACCESS)
        self.access.activated.connect(self._permit)
        self.scripts = QCheckBox("I script my own runs: count their prompts as my words")
        self.scripts.clicked.connect(self._permit)
        title = PlainText(assistant.title, scale=1.1, bold=True)
        top = row(title, self.access, self.connect_button, grow=title)
        self.setLayout(column(top, self.summary, self.times, self.scripts, margin=16, gap=8))

    def look_at_files(self) -> None:
        self.found = standing.presence(self.assistant, self._wiring)
        self._show()

    def show_record(self, permissions: Permissions, seen: dict[str, float]) -> None:
        self._seen = seen
        self.access.show_value(permissions.access)
        self.scripts.setChecked(permissions.scripts_are_own)
        self._show()

    def _show(self) -> None:
        in_use = self.found.connected or bool(self._seen)
        times = [f"{label} {phrases.ago(self._seen[kind])}" for kind, label in _CONTACTS.items() if kind in self._seen]
        self.summary.show_text(standing.in_words(self.assistant, self.found, self._seen))
        self.times.show_text(" · ".join(times))
        self.times.setVisible(bool(times))
        self.connect_button.setText("Disconnect" if self.found.connected else "Connect")
        self.connect_button.setAccessibleName(f"{self.connect_button.text()} {self.assistant.title}")
        self.access.setVisible(in_use)
        self.scripts.setVisible(in_use and isinstance(self.assistant, HookedAssistant))
        self.setVisible(in_use or self.found.installed)

    def _permit(self) -> None:
        permissions = Permissions(self.access.currentData(), self.scripts.isChecked())
        saved = Reply(
            lambda _: self._undo_bar.offer(f"Saved what {self.assistant.title} may do."), self._undo_bar.report
        )
        self._actions.permit(self.assistant.name, permissions, saved)

    def _propose(self) -> None:
        connect, verb = not self.found.connected, self.connect_button.text()
        try:
            change = files.describe(files.plan(self.assistant.edits(self._wiring), connect=connect))
        except files.SettingsError as error:
            self._undo_bar.offer(str(error))
            return
        dialog = ChangeDialog(f"{verb} {self.assistant.title}?", verb, change, self)
        dialog.accepted.connect(partial(self._apply, connect, verb))
        dialog.open()

    def _apply(self, connect: bool, verb: str) -> None:
        try:
            files.apply(self.assistant.edits(self._wiring), connect=connect)
        except files.SettingsError as error:
            self._undo_bar.offer(str(error))
        else:
            self._undo_bar.offer(f"{verb}ed {self.assistant.title}.")
        self.look_at_files()


class AssistantsPage(QScrollArea):
    """Reads the assistants' settings only when it is opened."""

    def __init__(self, wiring: Wiring, actions: Actions, undo_bar: UndoBar) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._actions = actions
        self.rows = {name: AssistantRow(found, wiring, actions, undo_bar) for name, found in assistants().items()}
        self.note = PlainText(muted=True)
        parts = (heading("Assistants"), *self.rows.values(), self.note, None)
        self.setWidget(panel(column(*parts, margin=MARGIN), "page"))
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._ask_for_records)

    def showEvent(self, event: QShowEvent) -> None:
        for assistant_row in self.rows.values():
            assistant_row.look_at_files()
        self._ask_for_records()
        self._refresh.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh.stop()

    def _ask_for_records(self) -> None:
        self._actions.list_assistants(list(self.rows), Reply(self._show_records))

    def _show_records(self, records: dict[str, tuple[Permissions, dict[str, float]]]) -> None:
        for name, record in records.items():
            self.rows[name].show_record(*record)
        absent = ", ".join(found.assistant.title for found in self.rows.values() if found.isHidden())
        self.note.show_text(f"Not found on this computer: {absent}. Install one and it appears here." if absent else "")
