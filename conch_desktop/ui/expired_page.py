"""Memories whose time ran out, waiting to be kept or dropped."""

from operator import attrgetter

from conch_desktop.resources.wording import tr
from conch_desktop.store.records import Memory
from conch_desktop.ui import changes, outcomes, phrases
from conch_desktop.ui.actions import Actions
from conch_desktop.ui.rows import Rows
from conch_desktop.ui.shelf_page import ShelfPage
from conch_desktop.ui.theme import button
from conch_desktop.ui.undo_bar import UndoBar


class ExpiredPage(ShelfPage):
    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        self.keep_button = button(
            tr("Keep"), lambda: self._answer(changes.keep_until(0), outcomes.kept, changes.untidy)
        )
        self.drop_button = button(tr("Drop"), lambda: self._answer(changes.forget, outcomes.forgot, changes.undo))
        rows = Rows(tr("Expired"), attrgetter("text"), phrases.came_from, many=True)
        super().__init__(
            actions, undo_bar, rows, lambda s: s.store.catalog.expired(), self.keep_button, self.drop_button
        )

    def _note(self, memories: list[Memory]) -> str:
        if not memories:
            return tr("Nothing has expired.")
        return tr(
            "No assistant can see these. They came from outside and you never confirmed them, or their date passed."
        )
