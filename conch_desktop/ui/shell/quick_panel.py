"""The quick panel: find a memory and copy it, add one, or copy what a chat in a browser should know."""

from functools import partial
from operator import attrgetter

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFrame, QLineEdit

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.model.reasons import NeedsAnyway
from conch_desktop.service.owner.memories import ForAChat, Wanted
from conch_desktop.ui.platform.clipboard import copy_text
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, announce, button, column, panel, row, rule

_MOST_SHOWN = 50
_KEYS = tr("Enter copies the selected memory. Ctrl+Enter adds what you typed.")


class QuickPanel(QFrame):
    """The keyboard stays in its search box throughout."""

    asking_requested = Signal()
    added = Signal(object)  # Memory

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setWindowTitle(tr("Conch: find or add"))
        self.setWindowFlag(Qt.WindowType.Dialog)
        self.resize(560, 440)
        self._actions, self._memories = actions, actions.owner.memories
        self._private: set[str] = set()
        self._is_loading = self._copies_when_loaded = self._adds_anyway = False
        self.search = QLineEdit(placeholderText=tr("Search, or type something to remember"))
        self.search.setAccessibleName(tr("Search memories"))
        self.search.textChanged.connect(self._note_typing)
        self.search.installEventFilter(self)
        self.add_button = button(tr("Add"), lambda: self._add(anyway=self._adds_anyway))
        self.list = Rows(tr("Memories"), attrgetter("text"), self._about, indent=16)
        self.list.activated.connect(self._copy)
        self.note, self.with_private = PlainText(muted=True), QCheckBox(tr("With private memories"))
        self.chat_button = button(tr("Copy for a chat"), self._copy_for_a_chat, "accent")
        self.ask_button = button(tr("Ask a chat assistant what it knows…"), self._ask_an_assistant, "link")
        top = panel(row(self.search, self.add_button, grow=self.search), margins=(16, GAP))
        buttons = row(self.chat_button, self.with_private, None, gap=GAP)
        foot = panel(column(self.note, buttons, row(self.ask_button, None), gap=8), "footer", margins=(16, GAP))
        self.setLayout(column(top, rule(), self.list, foot, gap=0))

    def present(self) -> None:
        self._note_typing()
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.search.clear()
        self.with_private.setChecked(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.list, event)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._add(anyway=False)  # a second press must not wave a warning through
        else:
            self._copy()
        return True

    def _about(self, memory: Memory) -> str:
        return phrases.came_from(memory, is_private=memory.id in self._private)

    def _note_typing(self) -> None:
        self._adds_anyway = self._copies_when_loaded = False
        self.add_button.setText(tr("Add"))
        self.add_button.setEnabled(bool(self.search.text().strip()))
        self.note.show_text(_KEYS)
        self._load()

    def _load(self) -> None:
        """One search at a time, so that quick typing queues no work."""
        if not self._is_loading:
            self._is_loading, show = True, partial(self._show, self.search.text())
            self._actions.ask(self._memories.private_ids(), Reply(self._note_private))
            self._actions.ask(self._memories.find(Wanted(self.search.text())), Reply(show, lambda _: show([])))

    def _note_private(self, ids: set[str]) -> None:
        self._private = ids

    def _show(self, query: str, found: list[Memory]) -> None:
        self._is_loading = False
        if query != self.search.text():
            self._load()
            return
        self.list.show_items(found[:_MOST_SHOWN])
        self.list.selectRow(0)
        if query and not found and self.note.text() == _KEYS:
            self.note.show_text(tr("No memory fits. Ctrl+Enter adds what you typed."))
        if self._copies_when_loaded:
            self._copy()

    def _copy(self) -> None:
        """Enter may come before the answer to the last letter does."""

        def copy(text: str, is_private: bool) -> None:
            copy_text(text, is_secret=is_private)
            self.close()

        self._copies_when_loaded = self._is_loading
        for memory in () if self._is_loading else self.list.selected:
            self._actions.ask(self._memories.may_be_private([memory]), Reply(partial(copy, memory.text), self._say))

    def _copy_for_a_chat(self) -> None:
        with_private = self.with_private.isChecked()

        def copy(given: ForAChat) -> None:
            said = tr("There is nothing to copy yet.")
            if given.text:
                copy_text(given.text, is_secret=with_private)
                self.list.show_items(given.memories)
                said = tr("Copied what is listed above. Paste it into your chat.")
            count = given.private_left_out
            left_out = trn("{count} private memory was left out.", "{count} private memories were left out.", count)
            self._say(f"{said} {left_out}" if count else said)

        asked = self._memories.for_a_chat(self.search.text(), with_private=with_private)
        self._actions.ask(asked, Reply(copy, self._say))

    def _add(self, *, anyway: bool) -> None:
        def added(memory: Memory) -> None:
            self.search.clear()
            self.added.emit(memory)
            self._say(tr("Added {memory}.", memory=phrases.quoted(memory.text)))

        def failed(error: ConchError) -> None:
            if isinstance(error, NeedsAnyway) and text == self.search.text():
                self._adds_anyway = True
                self.add_button.setText(tr("Add anyway"))
            self._say(phrases.why(error.reasons) if isinstance(error, NeedsAnyway) else error)

        text = self.search.text()
        self._actions.add(text, anyway, Reply(added, failed))

    def _ask_an_assistant(self) -> None:
        self.close()
        self.asking_requested.emit()

    def _say(self, outcome: object) -> None:
        self.note.show_text(str(outcome))
        announce(self, str(outcome))
