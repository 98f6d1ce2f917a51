"""Memories whose time ran out, waiting to be kept or dropped."""

from operator import attrgetter

from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import Memory
from conch_desktop.ui.pages.shelf import ShelfPage
from conch_desktop.ui.shell import answers, outcomes
from conch_desktop.ui.shell.actions import Actions
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import button


class ExpiredPage(ShelfPage):
    """The page of expired memories."""

    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        self.keep_button = button(
            tr("Keep"), lambda: self._answer(answers.keep_until(0), outcomes.kept, answers.undo_cleanup)
        )
        self.drop_button = button(tr("Drop"), lambda: self._answer(answers.forget, outcomes.forgot, answers.undo))
        rows = Rows(tr("Expired"), attrgetter("text"), phrases.came_from, many=True)
        super().__init__(actions, undo_bar, rows, actions.owner.memories.expired, self.keep_button, self.drop_button)

    def _note(self, memories: list[Memory]) -> str:
        if not memories:
            return tr("Nothing has expired.")
        return tr(
            "No assistant can see these. They came from outside and you never confirmed them, or their date passed."
        )
