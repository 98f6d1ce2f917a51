"""A page that lists memories which are out of use, with buttons for the selected ones."""

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton

from conch_desktop.model.memory import Memory
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.answers import Answering
from conch_desktop.ui.shell.undo_bar import UndoBar, WordingOfResult
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, MARGIN, column, panel, row, rule


class ShelfPage(QFrame):
    """The base of the pages for forgotten and for expired memories."""

    def __init__(
        self,
        actions: Actions,
        undo_bar: UndoBar,
        rows: Rows,
        oldest_first: Callable[[], Future[list[Memory]]],
        *for_selected: QPushButton,
        for_all: QPushButton | None = None,
    ) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions, self._undo_bar, self._find, self._for_selected = actions, undo_bar, oldest_first, for_selected
        self.note, self.list = PlainText(muted=True), rows
        self.list.chosen.connect(self._show_buttons)
        self._buttons = panel(row(*for_selected, None, *filter(None, [for_all])))
        top = panel(column(heading(rows.accessibleName()), self.note, self._buttons))
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        layout = column(top, rule(), self.list, gap=0)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        actions.refreshed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _note(self, memories: list[Memory]) -> str:
        raise NotImplementedError

    def _load(self) -> None:
        if self.isVisible():
            self._actions.ask(self._find(), Reply(self._show))

    def _show(self, memories: list[Memory]) -> None:
        self.list.show_items(memories[::-1])
        self.note.show_text(self._note(memories))

    def _show_buttons(self) -> None:
        self._buttons.setVisible(bool(self.list.items))
        for each in self._for_selected:
            each.setEnabled(bool(self.list.selected))

    def _answer(self, change: Answering, outcome: WordingOfResult, undo_by: Answering | None) -> None:
        self.list.setFocus()
        self._undo_bar.run(change, self.list.selected, outcome, undo_by)
