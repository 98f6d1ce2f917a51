"""Recently forgotten: bring back, or erase for good."""

from collections.abc import Sequence
from operator import attrgetter

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.ui.pages.shelf import ShelfPage
from conch_desktop.ui.shell import answers, outcomes
from conch_desktop.ui.shell.actions import Actions
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import button


class ForgottenPage(ShelfPage):
    """The page of memories that were recently forgotten or turned down."""

    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        self.restore_button = button(tr("Bring back"), lambda: self._answer(answers.undo, outcomes.restored, None))
        self.erase_button = button(tr("Erase now…"), lambda: self._erase(self.list.selected))
        self.erase_all_button = button(tr("Erase all…"), lambda: self._erase(self.list.items))
        rows = Rows(tr("Recently forgotten"), attrgetter("text"), phrases.removed_when, many=True)
        buttons = (self.restore_button, self.erase_button)
        super().__init__(
            actions, undo_bar, rows, actions.owner.memories.restorable, *buttons, for_all=self.erase_all_button
        )

    def _note(self, memories: list[Memory]) -> str:
        kept = tr("No assistant can see these. Conch keeps them for 30 days, then erases them.")
        return kept if memories else tr("Nothing here. What you forget or turn down stays for 30 days.")

    def _erase(self, memories: Sequence[Memory]) -> None:
        self.list.setFocus()
        title = trn("Erase {count} memory for good?", "Erase {count} memories for good?", len(memories))
        dialog = Dialog(title, tr("Erase"), self)
        about = tr(
            "The words and their earlier wordings leave Conch's files and its own backups, for good. "
            "Activity keeps the time and the name of the source. Chats that were shown them still have them."
        )
        dialog.arrange(PlainText(about))
        dialog.accepted.connect(lambda: self._undo_bar.run(answers.erase, memories, outcomes.erased, None))
        dialog.open()
