"""Assistants: which are found, connected and really working, and what each may do."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFrame, QScrollArea, QWidget

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.model.options import Permissions
from conch_desktop.service.owner.assistants import AssistantState
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText, heading, verbatim
from conch_desktop.ui.widgets.scrolling import framed
from conch_desktop.ui.widgets.theme import GAP, MARGIN, Choice, button, column, panel, row, show_switched, when_switched

_REFRESH_MS = 2000
_CHANGE_WIDTH, _CHANGE_HEIGHT = 680, 280

Say = Callable[[str], None]


class ChangeDialog(Dialog):
    """Says in a sentence what connecting or disconnecting would do, and asks. The exact lines are behind a link."""

    def __init__(self, state: AssistantState, change: str, parent: QWidget) -> None:
        question = tr("Disconnect {assistant}?") if state.is_set_up else tr("Connect {assistant}?")
        verb = tr("Disconnect") if state.is_set_up else tr("Connect")
        super().__init__(question.format(assistant=state.title), verb, parent)
        self.about = PlainText(_what_would_change(state).format(assistant=state.title))
        self.change = verbatim(tr("The change"), change)
        self.change.setMinimumHeight(_CHANGE_HEIGHT)
        self.change.hide()
        self.details_button = button(tr("Show the exact changes"), self._show_details, "link")
        self.arrange(self.about, row(self.details_button, None), self.change)

    def _show_details(self) -> None:
        self.change.show()
        self.change.setFocus()
        self.details_button.hide()
        self.resize(_CHANGE_WIDTH, self.height())
        self.fit()


def _what_would_change(state: AssistantState) -> str:
    if state.is_set_up:
        return tr("Conch takes itself out of the settings of {assistant}. Your memories stay in Conch.")
    if state.has_hooks:
        return tr(
            "Conch adds itself to the settings of {assistant}, which can then remember and recall, and tells Conch "
            "what you type and what it reads. Conch keeps that encrypted, and Disconnect undoes the change."
        )
    return tr(
        "Conch adds itself to the settings of {assistant}, which can then remember and recall. Disconnect undoes that."
    )


class SnippetDialog(Dialog):
    """Gives the lines that connect any client that speaks MCP."""

    def __init__(self, snippet: str, parent: QWidget) -> None:
        super().__init__(tr("Connect another assistant"), tr("Copy"), parent)
        self.snippet = verbatim(tr("The lines to paste"), snippet)
        about = tr("Paste this among its MCP servers. It appears on this page once it has called Conch.")
        self.arrange(PlainText(about, muted=True), self.snippet, height=440)
        self.accepted.connect(lambda: QApplication.clipboard().setText(snippet))


class AssistantRow(QFrame):
    """One assistant: how it stands, Connect, and what it may do."""

    def __init__(self, name: str, title: str, actions: Actions, say: Say, *, brief: bool) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("framed", True)
        self.name, self.title, self._actions, self._say, self._brief = name, title, actions, say, brief
        self._calls = actions.owner.assistants
        self.summary, self.times = PlainText(), PlainText(muted=True)
        self.access = Choice(tr("What {assistant} may do", assistant=title), phrases.ACCESS_NAMES, fits_labels=True)
        self.access.activated.connect(self._permit)
        self.sees = Choice(tr("What {assistant} sees", assistant=title), phrases.SEES_NAMES, fits_labels=True)
        self.sees.activated.connect(self._permit)
        self.connect_button = button(tr("Connect"), self._propose)
        self.scripts = QCheckBox(tr("Count my scripts' prompts as my words"))
        when_switched(self.scripts, self._permit)
        name_label = PlainText(title, scale=1.1, bold=True)
        top = row(name_label, self.connect_button, grow=name_label)
        choices = row(self.access, self.sees, None)
        self.setLayout(column(top, self.summary, self.times, choices, self.scripts, margin=12 if brief else 16, gap=8))
        self.hide()

    def show_state(self, state: AssistantState) -> None:
        self._state = state
        in_use = (state.is_set_up is not False or bool(state.seen)) and not self._brief
        self.access.show_value(state.permissions.access)
        self.sees.show_value(state.permissions.sees)
        show_switched(self.scripts, state.permissions.scripts_are_own)
        self.summary.show_text(state.summary)
        self.summary.setVisible(state.is_set_up or not self._brief)
        self.times.show_text(_times(state.seen))
        self.times.setVisible(in_use and bool(self.times.text()))
        self.connect_button.setText(tr("Disconnect") if state.is_set_up else tr("Connect"))
        self.connect_button.setAccessibleName(f"{self.connect_button.text()} {self.title}")
        self.connect_button.setVisible(state.is_set_up is not None)
        self.access.setVisible(in_use)
        self.sees.setVisible(in_use)
        self.scripts.setVisible(in_use and state.has_hooks)
        self.setVisible(in_use or state.is_installed)

    def _permit(self) -> None:
        permissions = Permissions(self.access.currentData(), self.scripts.isChecked(), self.sees.currentData())
        self._report(self._calls.permit(self.name, permissions), tr("Saved what {assistant} may do."))

    def _propose(self) -> None:
        state, connect = self._state, not self._state.is_set_up

        def show(change: str) -> None:
            dialog = ChangeDialog(state, change, self)
            dialog.accepted.connect(partial(self._connect, connect))
            dialog.open()

        self._actions.ask(self._calls.describe_connecting(self.name, connect=connect), Reply(show, self._fail))

    def _connect(self, connect: bool) -> None:
        self._actions.do(self._calls.connect(self.name, connect=connect), Reply(self._say, self._fail))

    def _report(self, call: Future[None], outcome: str) -> None:
        self._actions.do(call, Reply(lambda _: self._say(outcome.format(assistant=self.title)), self._fail))

    def _fail(self, error: ConchError) -> None:
        self._say(str(error))


def _times(seen: dict[str, float]) -> str:
    ago = {contact: phrases.ago(moment) for contact, moment in seen.items()}
    return phrases.joined(
        tr("Saw a chat {when}", when=ago["hook"]) if "hook" in ago else "",
        tr("Last read {when}", when=ago["read"]) if "read" in ago else "",
        tr("Last write {when}", when=ago["write"]) if "write" in ago else "",
    )


class AssistantList(QWidget):
    """A row for each assistant. It reads their settings only while it is shown."""

    def __init__(self, actions: Actions, say: Say, *, brief: bool = False) -> None:
        super().__init__()
        self._actions, self._asked = actions, 0
        self._say, self._brief = say, brief
        self.rows: dict[str, AssistantRow] = {}
        self._list = column(gap=8 if brief else GAP)
        self.note = PlainText(muted=True)
        self.other_button = button(tr("Connect another assistant…"), self._show_snippet, "link")
        self.browser_button = button(tr("Open the quick panel"), actions.quick_panel_requested.emit)
        name = PlainText(tr("ChatGPT, Claude or Gemini in a browser"), scale=1.1, bold=True)
        how = tr("These can't be connected. In the quick panel, press Copy for a chat, and paste that into the chat.")
        browser = framed(row(name, self.browser_button, grow=name), PlainText(how))
        parts = (panel(self._list), browser, self.note, row(self.other_button, None))
        self.setLayout(column(*parts, gap=8 if brief else GAP))
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._load)
        actions.refreshed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()
        self._refresh.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh.stop()

    def _load(self) -> None:
        if self.isVisible():
            self._asked += 1
            self._actions.ask(self._actions.owner.assistants.states(), Reply(partial(self._show, self._asked)))

    def _show_snippet(self) -> None:
        SnippetDialog(self._actions.owner.assistants.snippet(), self).open()

    def _show(self, asked: int, states: list[AssistantState]) -> None:
        if asked != self._asked:  # a later answer is on its way
            return
        for state in (state for state in states if state.is_set_up is not None or not self._brief):
            if state.name not in self.rows:
                self.rows[state.name] = AssistantRow(
                    state.name, state.title, self._actions, self._say, brief=self._brief
                )
                self._list.addWidget(self.rows[state.name])
            self.rows[state.name].show_state(state)
        absent = ", ".join(each.title for each in self.rows.values() if each.isHidden())
        note = tr("These appear here once they are installed: {assistants}.", assistants=absent)
        self.note.show_text(note if absent else "")


class AssistantsPage(QScrollArea):
    """The Assistants page."""

    def __init__(self, actions: Actions, say: Say) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list = AssistantList(actions, say)
        self.setWidget(panel(column(heading(tr("Assistants")), self.list, None, margin=MARGIN), "page"))
