"""Recently forgotten: bring back, or erase for good."""

from collections.abc import Sequence
from operator import attrgetter

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from conch_desktop.resources.wording import tr, trn
from conch_desktop.store.records import Memory
from conch_desktop.ui import changes, outcomes, phrases
from conch_desktop.ui.actions import Actions, Reply
from conch_desktop.ui.dialog import Dialog
from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.rows import Rows
from conch_desktop.ui.theme import GAP, MARGIN, button, column, panel, row, rule
from conch_desktop.ui.undo_bar import UndoBar


class ForgottenPage(QFrame):
    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions, self._undo_bar = actions, undo_bar
        self.note = PlainText(muted=True)
        self.restore_button = button(tr("Bring back"), self._restore)
        self.erase_button = button(tr("Erase now…"), lambda: self._erase(self.list.selected))
        self.erase_all_button = button(tr("Erase all…"), lambda: self._erase(self.list.items))
        self.list = Rows(tr("Recently forgotten"), attrgetter("text"), phrases.removed_when, many=True)
        self.list.chosen.connect(self._show_buttons)
        self._buttons = panel(row(self.restore_button, self.erase_button, None, self.erase_all_button))
        top = panel(column(heading(tr("Recently forgotten")), self.note, self._buttons))
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        layout = column(top, rule(), self.list, gap=0)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        actions.refreshed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            self._actions.ask(lambda service: service.store.catalog.restorable()[::-1], Reply(self._show))

    def _show(self, memories: list[Memory]) -> None:
        self.list.show_items(memories)
        kept = tr("No assistant can see these. Conch keeps them for 30 days, then erases them.")
        self.note.show_text(kept if memories else tr("Nothing here. What you forget or turn down stays for 30 days."))

    def _show_buttons(self) -> None:
        self._buttons.setVisible(bool(self.list.items))
        self.restore_button.setEnabled(bool(self.list.selected))
        self.erase_button.setEnabled(bool(self.list.selected))

    def _restore(self) -> None:
        self.list.setFocus()
        self._undo_bar.run(changes.undo, self.list.selected, outcomes.restored, None)

    def _erase(self, memories: Sequence[Memory]) -> None:
        self.list.setFocus()
        title = trn("Erase {count} memory for good?", "Erase {count} memories for good?", len(memories))
        dialog = Dialog(title, tr("Erase"), self)
        about = tr(
            "The words and their earlier wordings leave Conch's files, and nothing can bring them back. "
            "Activity keeps the time and the name of the source. Chats that were shown them still have them."
        )
        dialog.arrange(PlainText(about))
        dialog.accepted.connect(lambda: self._undo_bar.run(changes.erase, memories, outcomes.erased, None))
        dialog.open()
