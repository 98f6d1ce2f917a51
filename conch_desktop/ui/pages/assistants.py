"""Assistants: which are found, connected and really working, and what each may do."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QWidget

from conch_desktop.assistants import status
from conch_desktop.assistants.assistant import Assistant, HookedAssistant, Wiring
from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.settings import files
from conch_desktop.core.i18n import tr
from conch_desktop.gate.permissions import Permissions
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText, heading, verbatim
from conch_desktop.ui.widgets.theme import GAP, MARGIN, Choice, button, column, panel, row

_REFRESH_MS = 2000

Say = Callable[[str], None]


class ChangeDialog(Dialog):
    def __init__(self, question: str, verb: str, change: str, parent: QWidget) -> None:
        super().__init__(question, verb, parent)
        self.change = verbatim(tr("The change"), change)
        about = PlainText(tr("Conch changes only these lines, and Disconnect puts the files back."), muted=True)
        self.arrange(about, self.change, height=460)


class AssistantRow(QFrame):
    def __init__(self, assistant: Assistant, wiring: Wiring, actions: Actions, say: Say, *, brief: bool) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("framed", True)
        self.assistant, self._wiring, self._actions, self._say, self._brief = assistant, wiring, actions, say, brief
        self.found = status.Presence(False, False, False)
        self._seen: dict[str, float] = {}
        self.summary, self.times = PlainText(), PlainText(muted=True)
        self.access = Choice(
            tr("What {assistant} may do", assistant=assistant.title), phrases.ACCESS_NAMES, fits_labels=True
        )
        self.access.activated.connect(self._permit)
        self.connect_button = button(tr("Connect"), self._propose)
        self.scripts = QCheckBox(tr("Count my scripts' prompts as my words"))
        self.scripts.clicked.connect(self._permit)
        title = PlainText(assistant.title, scale=1.1, bold=True)
        top = row(title, self.access, self.connect_button, grow=title)
        self.setLayout(column(top, self.summary, self.times, self.scripts, margin=12 if brief else 16, gap=8))

    def look_at_files(self) -> None:
        self.found = status.presence(self.assistant, self._wiring)
        self._show()

    def show_record(self, permissions: Permissions, seen: dict[str, float]) -> None:
        self._seen = seen
        self.access.show_value(permissions.access)
        self.scripts.setChecked(permissions.scripts_are_own)
        self._show()

    def _show(self) -> None:
        in_use = (self.found.connected or bool(self._seen)) and not self._brief
        self.summary.show_text(status.in_words(self.assistant, self.found, self._seen))
        self.summary.setVisible(self.found.connected or not self._brief)
        self.times.show_text(self._times())
        self.times.setVisible(in_use and bool(self.times.text()))
        self.connect_button.setText(tr("Disconnect") if self.found.connected else tr("Connect"))
        self.connect_button.setAccessibleName(f"{self.connect_button.text()} {self.assistant.title}")
        self.access.setVisible(in_use)
        self.scripts.setVisible(in_use and isinstance(self.assistant, HookedAssistant))
        self.setVisible(in_use or self.found.installed)

    def _times(self) -> str:
        ago = {contact: phrases.ago(moment) for contact, moment in self._seen.items()}
        return phrases.joined(
            tr("Saw a chat {when}", when=ago["hook"]) if "hook" in ago else "",
            tr("Last read {when}", when=ago["read"]) if "read" in ago else "",
            tr("Last write {when}", when=ago["write"]) if "write" in ago else "",
        )

    def _permit(self) -> None:
        permissions = Permissions(self.access.currentData(), self.scripts.isChecked())
        saved = tr("Saved what {assistant} may do.", assistant=self.assistant.title)
        reply = Reply(lambda _: self._say(saved), lambda error: self._say(str(error)))
        self._actions.permit(self.assistant.name, permissions, reply)

    def _propose(self) -> None:
        connect, title = not self.found.connected, self.assistant.title
        try:
            change = files.describe(files.plan(self.assistant.edits(self._wiring), connect=connect))
        except files.SettingsError as error:
            self._say(str(error))
            return
        question = (
            tr("Connect {assistant}?", assistant=title) if connect else tr("Disconnect {assistant}?", assistant=title)
        )
        dialog = ChangeDialog(question, self.connect_button.text(), change, self)
        dialog.accepted.connect(partial(self._apply, connect))
        dialog.open()

    def _apply(self, connect: bool) -> None:
        title = self.assistant.title
        try:
            files.apply(self.assistant.edits(self._wiring), connect=connect)
        except files.SettingsError as error:
            self._say(str(error))
        else:
            self._say(
                tr("Connected {assistant}.", assistant=title)
                if connect
                else tr("Disconnected {assistant}.", assistant=title)
            )
            self._actions.note("connect" if connect else "disconnect", client=self.assistant.name)
        self.look_at_files()


class AssistantList(QWidget):
    """Reads the assistants' settings only when it is shown."""

    def __init__(self, wiring: Wiring, actions: Actions, say: Say, *, brief: bool = False) -> None:
        super().__init__()
        self._actions = actions
        self.rows = {name: AssistantRow(one, wiring, actions, say, brief=brief) for name, one in assistants().items()}
        self.note = PlainText(muted=True)
        self.setLayout(column(*self.rows.values(), self.note, gap=8 if brief else GAP))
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
        note = tr("Not found on this computer: {assistants}. Install one and it appears here.", assistants=absent)
        self.note.show_text(note if absent else "")


class AssistantsPage(QScrollArea):
    def __init__(self, wiring: Wiring, actions: Actions, say: Say) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list = AssistantList(wiring, actions, say)
        self.setWidget(panel(column(heading(tr("Assistants")), self.list, None, margin=MARGIN), "page"))
