"""The plan of an import: a tick for each item, and all of the selected one beneath."""

from concurrent.futures import Future

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QScrollArea, QWidget
from shiboken6 import isValid

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.service.display import stored_form
from conch_desktop.service.owner.transfer import Item, Plan
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.rows import TickedRows
from conch_desktop.ui.widgets.theme import GAP, button, column, panel, row, rule

_SHOWN_CHARACTERS = 4000
_DETAIL_LINES = 6
_SHOWN_NOTES = 3


class PlanView(QWidget):
    """The list of a plan's items."""

    changed = Signal(int)  # how many are ticked

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions, self._plan = actions, Plan([], [])
        self.summary, self.words, self.why = PlainText(), PlainText(), PlainText(muted=True)
        self.all_button = button("", self._tick_all, "link")
        self.list = TickedRows(tr("What was found"), lambda item: item.offer.text, _about, indent=GAP)
        self.list.chosen.connect(self._show_selected)
        self.list.toggled.connect(self._toggle)
        self.box = QPlainTextEdit(tabChangesFocus=True)
        self.box.setAccessibleName(tr("The memory, in your words"))
        self._whole = QScrollArea(widgetResizable=True)
        self._whole.setAccessibleName(tr("About the selection"))
        self._whole.setWidget(panel(column(self.words, self.why, None, gap=6), "page"))
        for part in (self.box, self._whole):
            part.setFixedHeight(_DETAIL_LINES * self.fontMetrics().lineSpacing())
        self.edit_button, self.split_button = button("", self._edit), button(tr("Split it"), self._split)
        detail = row(self._whole, self.box, column(self.edit_button, self.split_button, None, gap=6))
        layout = column(row(self.summary, self.all_button, grow=self.summary), rule(), self.list, rule(), detail, gap=8)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)

    def show_plan(self, plan: Plan) -> None:
        self._plan = plan
        self._show_items(0)
        self.list.setFocus()

    def ticked(self) -> list[Memory]:
        return self._plan.ticked()

    def _show_items(self, selected: int) -> None:
        self.list.show_items(self._plan.items)
        self.list.selectRow(selected)
        self._count()

    def _count(self) -> None:
        items = self._plan.items
        ticked, doubted = sum(item.is_ticked for item in items), sum(bool(item.reasons) for item in items)
        found = trn("Found {count} memory.", "Found {count} memories.", len(items))
        unticked = trn("{count} starts unticked, and says why.", "{count} start unticked, and say why.", doubted)
        self.summary.show_text(
            " ".join(filter(None, (found, unticked if doubted else "", *self._plan.notes[:_SHOWN_NOTES])))
        )
        self.all_button.setText(tr("Untick all") if ticked else tr("Tick those that look fine"))
        self.list.viewport().update()
        self.changed.emit(ticked)

    def _toggle(self, item: Item) -> None:
        item.is_ticked = item.can_be_ticked and not item.is_ticked
        self._count()

    def _tick_all(self) -> None:
        any_ticked = any(item.is_ticked for item in self._plan.items)
        for item in self._plan.items:
            item.is_ticked = not (any_ticked or item.reasons)
        self._count()

    def _show_selected(self) -> None:
        self._set_editing(False)
        for item in self.list.selected:
            self.words.show_text(item.offer.text[:_SHOWN_CHARACTERS], [reason.suspect for reason in item.reasons])
            self.why.show_text(phrases.why(item.reasons))
            self.split_button.setVisible("too-long" in item.codes)

    def _set_editing(self, is_editing: bool) -> None:
        self.box.setVisible(is_editing)
        self._whole.setVisible(not is_editing)
        self.edit_button.setText(tr("Done") if is_editing else tr("Edit"))

    def _edit(self) -> None:
        for item in self.list.selected:
            if self.box.isHidden():
                self.box.setPlainText(stored_form(item.offer.text))
                self._set_editing(True)
                self.box.setFocus()
            elif stored_form(text := self.box.toPlainText()):
                self._replace(item, self._actions.owner.transfer.reword(item, text))

    def _split(self) -> None:
        for item in self.list.selected:
            self._replace(item, self._actions.owner.transfer.split(item))

    def _replace(self, item: Item, judged: Future[list[Item]]) -> None:
        def put(items: list[Item]) -> None:
            if isValid(self) and item in self._plan.items:
                at = self._plan.items.index(item)
                self._plan.items[at : at + 1] = items
                self._show_items(at)
                self.list.setFocus()

        self._actions.ask(judged, Reply(put))


def _about(item: Item) -> str:
    why = next((reason.sentence for reason in item.reasons if reason.code != "imported"), "")
    only_in = tr("Only in {project}", project=phrases.project_name(item.offer.project)) if item.offer.project else ""
    made = phrases.date(item.offer.created) if item.offer.created else ""
    return why or phrases.joined(item.offer.source, made, only_in)
