"""The card: "Remember this?", why Conch asks, and the person's three answers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QElapsedTimer, Qt, Signal
from PySide6.QtGui import QMoveEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from conch_desktop.store.errors import StoreError
from conch_desktop.store.records import Memory
from conch_desktop.ui import phrases
from conch_desktop.ui.actions import Actions, Reply
from conch_desktop.ui.editor import Editor
from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.theme import MARGIN, announce, button, column, panel, row

# A press this soon after the card appears, changes or moves was meant for something else.
GUARD_MS = 500


class Card(QFrame):
    answered = Signal()
    resized = Signal()

    def __init__(self, actions: Actions, memory: Memory, *, framed: bool) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("framed", framed)
        # Holds the focus when its window is activated, so that no button does.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._actions = actions
        self.memory = memory
        self.is_busy = False
        self._result: Memory | None = None
        self._steady_for = QElapsedTimer()
        self._press_counts = False
        self._build()
        self.ask(memory)

    def _build(self) -> None:
        self.title, self.position = heading(""), PlainText(muted=True)
        self.words = PlainText(scale=1.15)
        self._quotation = panel(row(self.words), "quotation")
        self._quotation.layout().setContentsMargins(16, 4, 0, 4)  # type: ignore[union-attr]
        self.editor = Editor()
        self.editor.saved.connect(partial(self._fold, "Remembered in your words."))
        self.editor.left.connect(self._leave_editor)
        self.editor.resized.connect(self.resized)
        self.why, self.origin, self.problem = PlainText(), PlainText(muted=True), PlainText(bold=True)
        self.passage = PlainText(muted=True)
        self._passage_panel = panel(row(self.passage, margin=10), "passage")
        self.passage_button = button("", lambda: self._show_passage(self._passage_panel.isHidden()), "link")
        self.edit_button = self._guarded(self._enter_editor)
        self.no_button = self._guarded(self._say_no)
        self.yes_button = self._guarded(self._say_yes)
        self.edit_button.setText("Edit first")
        self._buttons = panel(row(self.edit_button, None, self.no_button, self.yes_button))
        self._question = panel(
            column(
                row(self.title, self.position, grow=self.title),
                self._quotation,
                self.editor,
                self.why,
                row(self.origin, self.passage_button, grow=self.origin),
                self._passage_panel,
                self.problem,
                self._buttons,
                margin=MARGIN,
                gap=14,
            )
        )
        self.outcome = PlainText()
        self.undo_button = self._guarded(self._undo, "link")
        self.undo_button.setText("Undo")
        self._folded = panel(row(self.outcome, self.undo_button, grow=self.outcome))
        self._folded.layout().setContentsMargins(MARGIN, 14, MARGIN, 14)  # type: ignore[union-attr]
        self.setLayout(column(self._question, self._folded, gap=0))

    @property
    def is_answered(self) -> bool:
        return self._result is not None

    def ask(self, memory: Memory) -> None:
        self.memory, self._result = memory, None
        if memory.forget_asked and memory.is_usable:
            why = "An assistant asked to forget this, and Conch didn't see you ask for that."
            self._word("Forget this?", why, "Keep it", "Forget")
        elif memory.is_refused:
            self._word("I didn't remember this", phrases.why(memory.reasons), "Don't", "Remember anyway")
        else:
            self._word("Remember this?", phrases.why(memory.reasons), "Don't", "Remember")
        suspects = [reason.suspect for reason in memory.reasons]
        self.words.show_text(memory.written or memory.text, suspects)
        self.origin.show_text(phrases.asked_by(memory))
        passage = memory.origin.source.passage if memory.origin.source and not memory.is_usable else ""
        self.passage.show_text(passage, suspects)
        self.passage_button.setVisible(bool(passage))
        self.edit_button.setVisible(not memory.is_usable)
        self.setAccessibleName(self.title.text())
        self.setAccessibleDescription(f"{self.words.text()}\n{self.why.text()}")
        self._show_passage(False)
        self._show(self._question, self._quotation, self._buttons)

    def showEvent(self, event: QShowEvent) -> None:
        self.guard()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.guard()

    def guard(self) -> None:
        self._steady_for.start()

    def measure_again(self) -> None:
        """Qt passes a change of size up through nested layouts one event at a time; this does it at once."""
        for part in reversed([self, *self.findChildren(QWidget)]):
            if layout := part.layout():
                layout.activate()

    def _guarded(self, act: Callable[[], None], look: str = "plain") -> QPushButton:
        def note_press() -> None:
            self._press_counts = self._steady_for.elapsed() >= GUARD_MS

        def act_if_meant() -> None:
            if self._press_counts and self._steady_for.elapsed() >= GUARD_MS and not self.is_busy:
                act()

        made = button("", act_if_meant, look)
        made.pressed.connect(note_press)
        return made

    def _word(self, title: str, why: str, no: str, yes: str) -> None:
        self.title.show_text(title)
        self.why.show_text(why)
        self.no_button.setText(no)
        self.yes_button.setText(yes)

    def _show(self, *shown: QWidget) -> None:
        for part in (self._question, self._quotation, self.editor, self._buttons, self.problem, self._folded):
            part.setVisible(part in shown)
        self.guard()
        self.resized.emit()

    def _show_passage(self, shown: bool) -> None:
        self._passage_panel.setVisible(shown)
        self.passage_button.setText("Hide the passage" if shown else "Show the passage")
        self.resized.emit()

    def _enter_editor(self) -> None:
        self.editor.begin(self.memory.text, partial(self._actions.edit, self.memory))
        self._show(self._question, self.editor)

    def _leave_editor(self) -> None:
        self._show(self._question, self._quotation, self._buttons)
        self.edit_button.setFocus()

    def _say_yes(self) -> None:
        if self.memory.is_usable:
            self._actions.forget(self.memory, self._reply("Forgotten."))
        else:
            self._actions.keep(self.memory, self.memory.is_refused, self._reply("Remembered."))

    def _say_no(self) -> None:
        if self.memory.is_usable:
            self._actions.refuse_to_forget(self.memory, self._reply("Kept.", undoable=False))
        else:
            self._actions.decline(self.memory, self._reply("Not remembered."))

    def _undo(self) -> None:
        if self._result:
            self._actions.undo(self._result, self._reply("Undone.", undoable=False))

    def _reply(self, outcome: str, *, undoable: bool = True) -> Reply:
        self.is_busy = True
        return Reply(partial(self._fold, outcome, undoable=undoable), self._failed)

    def _fold(self, outcome: str, result: Memory, *, undoable: bool = True) -> None:
        self.is_busy = False
        # Hiding a focused button would hand the focus to the next card's.
        if self.isAncestorOf(self.window().focusWidget() or self):
            self.setFocus()
        if result.awaits_answer:
            self.ask(result)
        else:
            self._result = result
            self.outcome.show_text(outcome)
            self.setAccessibleName(outcome)
            self.setAccessibleDescription("")
            self.undo_button.setVisible(undoable)
            self._show(self._folded)
        announce(self, outcome)
        self.answered.emit()

    def _failed(self, error: StoreError) -> None:
        self.is_busy = False
        (self.outcome if self.is_answered else self.problem).show_text(str(error))
        self.problem.show()
        announce(self, str(error))
        self.resized.emit()
