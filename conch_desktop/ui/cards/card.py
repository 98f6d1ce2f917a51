"""The card: "Remember this?", why Conch asks, and the person's three answers."""

from functools import partial

from PySide6.QtWidgets import QWidget

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.memories import Question
from conch_desktop.ui.cards.editor import Editor
from conch_desktop.ui.cards.guarded import GuardedCard
from conch_desktop.ui.shell import answers
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.answers import Answering
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.scrolling import Stack
from conch_desktop.ui.widgets.theme import MARGIN, announce, button, column, panel, row


class Card(GuardedCard):
    """The card for one waiting memory."""

    def __init__(self, actions: Actions, question: Question, *, framed: bool) -> None:
        super().__init__(framed=framed)
        self._actions = actions
        self._result = question.first
        self._build()
        self.ask(question)

    def _build(self) -> None:
        self.words = PlainText(scale=1.15)
        self._quotation = panel(row(self.words), "quotation", margins=(16, 4))
        self.file, self.removed = PlainText(), PlainText(muted=True)
        self.other_wordings = Stack()
        self.editor = Editor()
        self.editor.saved.connect(partial(self._fold, tr("Remembered in your words.")))
        self.editor.left.connect(self._leave_editor)
        self.editor.resized.connect(self.resized)
        self.why, self.origin, self.problem = PlainText(), PlainText(muted=True), PlainText(bold=True)
        self.passage = PlainText(muted=True)
        self._passage_panel = panel(row(self.passage, margin=10), "passage")
        self.passage_button = button("", lambda: self._show_passage(self._passage_panel.isHidden()), "link")
        self.edit_button = self._guarded(tr("Edit first"), self._enter_editor)
        self.mine_button = self._guarded(tr("This is mine"), self._claim, "link")
        self.mine_button.setToolTip(tr("Remember it as your own words"))
        self.no_button = self._guarded("", self._say_no)
        self.yes_button = self._guarded("", self._say_yes)
        self._buttons = panel(row(self.edit_button, None, self.no_button, self.yes_button))
        self._question = panel(
            column(
                row(self.title, self.position, grow=self.title),
                self.file,
                self._quotation,
                self.other_wordings,
                self.removed,
                self.editor,
                self.why,
                row(self.origin, self.passage_button, self.mine_button, grow=self.origin, gap=12),
                self._passage_panel,
                self.problem,
                self._buttons,
                margin=MARGIN,
                gap=14,
            )
        )
        self.setLayout(column(self._question, self._folded, gap=0))

    @property
    def memory(self) -> Memory:
        return self.question.first

    @property
    def is_in_use(self) -> bool:
        return self.is_busy or self.editor.is_saving

    def ask(self, question: Question) -> None:
        self.question, self.is_answered = question, False
        memory = self.memory
        if memory.forget_asked and memory.is_usable:
            why = tr("An assistant asked to forget this, and Conch didn't see you ask for that.")
            self._word(tr("Forget this?"), why, tr("Keep it"), tr("Forget"))
        elif memory.other_wordings and not memory.is_refused:
            self._word(tr("Which wording?"), phrases.why(memory.reasons), tr("Neither"), tr("Keep the first"))
        elif memory.is_refused:
            self._word(
                tr("I didn't remember this"),
                phrases.why(memory.reasons, question.quoted),
                tr("Don't"),
                tr("Remember anyway"),
            )
        else:
            self._word(tr("Remember this?"), phrases.why(memory.reasons, question.quoted), tr("Don't"), tr("Remember"))
        suspects = [reason.suspect for reason in memory.reasons]
        self.words.show_text(memory.written or memory.text, suspects)
        self._show_file_change(memory)
        self.other_wordings.fill(map(self._other_wording, memory.other_wordings))
        self.origin.show_text(phrases.asked_by(memory))
        passage = memory.origin.source.passage if memory.origin.source and not memory.is_usable else ""
        self.passage.show_text(passage, suspects)
        self.passage_button.setVisible(bool(passage))
        self.edit_button.setVisible(not (memory.is_usable or memory.held_write))
        is_plain = not (memory.is_usable or memory.held_write or memory.is_refused)
        self.mine_button.setVisible(is_plain and memory.trust != "person")
        self.setAccessibleName(self.title.text())
        told = (self.file, self.words, self.removed, self.why)
        self.setAccessibleDescription("\n".join(filter(None, (part.text() for part in told))))
        self._show_passage(False)
        self._show(self._question, self._quotation, self._buttons)

    def _other_wording(self, text: str) -> QWidget:
        def choose() -> None:
            self.is_busy = True
            self._actions.edit(
                self.memory, text, True, Reply(partial(self._fold, tr("Remembered."), undoable=False), self._failed)
            )

        words = PlainText(text, scale=1.15)
        return panel(row(words, self._guarded(tr("Keep this one"), choose), grow=words), "quotation", margins=(16, 4))

    def _show_file_change(self, memory: Memory) -> None:
        removed = "\n".join(filter(None, (change.removed for change in memory.file_changes)))
        self.file.show_text(tr("To be added to {path}:", path=phrases.files_of(memory)) if memory.held_write else "")
        self.removed.show_text(tr("These lines would go:\n{lines}", lines=removed) if removed else "")
        self.file.setVisible(bool(memory.held_write))
        self.removed.setVisible(bool(removed))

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
        self.passage_button.setText(tr("Hide the passage") if shown else tr("Show the passage"))
        self.resized.emit()

    def _enter_editor(self) -> None:
        self.editor.begin(self.memory.text, partial(self._actions.edit, self.memory))
        self._show(self._question, self.editor)

    def _leave_editor(self) -> None:
        self._show(self._question, self._quotation, self._buttons)
        self.edit_button.setFocus()

    def _say_yes(self) -> None:
        if self.memory.is_usable:
            self._answer(answers.forget, self.memory, tr("Forgotten."))
        elif self.memory.held_write:
            written = tr("Written to {path}.", path=phrases.files_of(self.memory))
            self._answer(answers.keep, self.memory, written, undoable=False)
        else:
            self._answer(answers.keep, self.memory, tr("Remembered."))

    def _claim(self) -> None:
        self._answer(answers.claim, self.memory, tr("Remembered as your own words."))

    def _say_no(self) -> None:
        if self.memory.is_usable:
            self._answer(answers.refuse_to_forget, self.memory, tr("Kept."), undoable=False)
        else:
            self._answer(answers.decline, self.memory, tr("Not remembered."))

    def _undo(self) -> None:
        self._answer(answers.undo, self._result, tr("Undone."), undoable=False)

    def _answer(self, change: Answering, shown: Memory, outcome: str, *, undoable: bool = True) -> None:
        self.is_busy = True
        self._actions.answer(change, shown, Reply(partial(self._fold, outcome, undoable=undoable), self._failed))

    def _fold(self, outcome: str, result: Memory, *, undoable: bool = True) -> None:
        self.is_busy = False
        self._keep_focus()
        if result.awaits_answer:
            self.ask(Question((result,), "", self.question.quoted))
        else:
            self._result, self.is_answered = result, True
            self.outcome.show_text(outcome)
            self.setAccessibleName(outcome)
            self.setAccessibleDescription("")
            self.undo_button.setVisible(undoable)
            self._show(self._folded)
        announce(self, outcome)
        self.answered.emit()

    def _failed(self, error: ConchError) -> None:
        self.is_busy = False
        (self.outcome if self.is_answered else self.problem).show_text(str(error))
        self.problem.show()
        announce(self, str(error))
        self.resized.emit()
