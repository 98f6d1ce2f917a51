"""One card for several memories. They can be turned down together, but are remembered only one by one."""

from functools import partial

from PySide6.QtCore import Signal

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr, trn
from conch_desktop.core.strings import clipped, one_line
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.memories import Question
from conch_desktop.ui.cards.guarded import GuardedCard
from conch_desktop.ui.shell import answers
from conch_desktop.ui.shell.actions import Actions
from conch_desktop.ui.shell.batch import Batch
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import MARGIN, announce, column, panel, row

_SHOWN = 4
_SHOWN_CHARACTERS = 160


class GroupCard(GuardedCard):
    """The card for several memories that wait together."""

    separated = Signal()

    def __init__(self, actions: Actions, question: Question, *, framed: bool) -> None:
        super().__init__(framed=framed)
        self._actions = actions
        self._declined: list[Memory] = []
        self.title.show_text(tr("Remember these?"))
        self.lines = [PlainText() for _ in range(_SHOWN)]
        self.more, self.why, self.origin = PlainText(muted=True), PlainText(), PlainText(muted=True)
        self.problem = PlainText(bold=True)
        self.problem.hide()
        self.each_button = self._guarded(tr("Look at each"), self.separated.emit)
        self.no_button = self._guarded(tr("Don't remember any"), self._decline)
        quotation = panel(column(*self.lines, self.more, gap=8), "quotation", margins=(16, 4))
        top, buttons = row(self.title, self.position, grow=self.title), row(None, self.each_button, self.no_button)
        self._question = panel(
            column(top, quotation, self.why, self.origin, self.problem, buttons, margin=MARGIN, gap=14)
        )
        self.setLayout(column(self._question, self._folded, gap=0))
        self.ask(question)

    def ask(self, question: Question) -> None:
        self.question, self.is_answered = question, False
        memories = question.memories
        for number, line in enumerate(self.lines):
            line.setVisible(number < len(memories))
            if number < len(memories):
                memory = memories[number]
                line.show_text(clipped(one_line(memory.written or memory.text), _SHOWN_CHARACTERS), question.shared)
        self.more.show_text(trn("and {count} more", "and {count} more", len(memories) - _SHOWN))
        self.more.setVisible(len(memories) > _SHOWN)
        self.why.show_text(phrases.why_together(question))
        self.origin.show_text(phrases.asked_by(memories[-1]))
        self.setAccessibleName(self.title.text())
        self.setAccessibleDescription(self.why.text())
        self._show_folded(False)

    def _decline(self) -> None:
        self.is_busy = True
        self._batch = Batch(partial(self._actions.answer_each, answers.decline), self.question.memories, self._fold)

    def _undo(self) -> None:
        self.is_busy = True
        self._batch = Batch(partial(self._actions.answer_each, answers.undo), self._declined, self._unfold)

    def _fold(self, declined: list[Memory], error: ConchError | None) -> None:
        self.is_busy, self._declined = False, declined
        if error and not declined:
            self.problem.show_text(str(error))
            self.problem.show()
            announce(self, str(error))
            self.resized.emit()
            return
        self.is_answered = True
        outcome = trn("{count} memory not remembered.", "{count} memories not remembered.", len(declined))
        self.outcome.show_text(f"{outcome} {error}" if error else outcome)
        self.setAccessibleName(outcome)
        self._show_folded(True)
        announce(self, self.outcome.text())
        self.answered.emit()

    def _unfold(self, restored: list[Memory], error: ConchError | None) -> None:
        self.is_busy = False
        if restored:
            self.ask(Question(tuple(restored), self.question.bond, self.question.quoted))
        elif error:
            self.outcome.show_text(str(error))
        announce(self, str(error or tr("Undone.")))
        self._actions.refresh()

    def _show_folded(self, folded: bool) -> None:
        self._keep_focus()
        self._question.setVisible(not folded)
        self._folded.setVisible(folded)
        self.guard()
        self.resized.emit()
