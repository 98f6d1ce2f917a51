"""What the page opens on: a card for each group of memories, with its newest few."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import attrgetter

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea

from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.memories import Group, Wanted
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, MARGIN, button, column, panel, row

_MOST_PROJECTS = 20  # the rest are in the filter of the whole list
_LEAST_CARD_WIDTH = 360


def title_of(wanted: Wanted) -> str:
    """Empty where `wanted` is no group of the overview."""
    if wanted.topic:
        return tr("About you") if wanted.topic == "about" else tr("Your rules")
    if wanted.project:
        return tr("Project: {project}", project=phrases.project_name(wanted.project))
    return tr("From outside") if wanted.trust == "outside" else ""


class GroupCard(QFrame):
    """One group's title, its newest memories, and the way to all of them."""

    opened = Signal(object, str)  # Wanted, and the id of the memory to select
    menu_requested = Signal(object, QPoint)  # the memories

    def __init__(self, wanted: Wanted, about: Callable[[Memory], str]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("framed", True)
        self.title = PlainText(scale=1.1, bold=True)
        self.all_button = button("", lambda: self.opened.emit(wanted, ""), "link")
        self.list = Rows("", attrgetter("text"), about, indent=16)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for opening in (self.list.clicked, self.list.activated):
            opening.connect(lambda index: self.opened.emit(wanted, self.list.items[index.row()].id))
        self.list.menu_requested.connect(lambda place: self.menu_requested.emit(self.list.selected, place))
        top = panel(row(self.title, self.all_button, grow=self.title), margins=(16, 6))
        layout = column(top, self.list, None, gap=0)
        layout.setContentsMargins(1, 6, 1, 8)
        self.setLayout(layout)

    def show_group(self, group: Group) -> None:
        title = title_of(group.wanted)
        self.title.show_text(title)
        self.all_button.setText(tr("Show all ({count:,})", count=group.count))
        self.all_button.setAccessibleName(phrases.joined(title, self.all_button.text()))
        self.list.setAccessibleName(title)
        self.list.show_items(group.first)
        self.list.setFixedHeight(len(group.first) * self.list.rowHeight(0))


class OverviewPane(QScrollArea):
    """The groups' cards, side by side where there is room."""

    opened = Signal(object, str)
    menu_requested = Signal(object, QPoint)

    def __init__(self, about: Callable[[Memory], str]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._about = about
        self.cards: dict[Wanted, GroupCard] = {}
        self._placed: tuple[int, list[Wanted]] = (0, [])
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self.setWidget(panel(column(panel(self._grid, margins=(0, 0)), None), "page", margins=(MARGIN, GAP)))

    def show_groups(self, groups: Sequence[Group]) -> None:
        """A card that stays is kept, so that it keeps the focus."""
        left_out = set([group.wanted for group in groups if group.wanted.project][_MOST_PROJECTS:])
        before, self.cards = self.cards, {}
        for group in (group for group in groups if group.wanted not in left_out):
            wanted = group.wanted
            self.cards[wanted] = before.pop(wanted) if wanted in before else self._new_card(wanted)
            self.cards[wanted].show_group(group)
        for card in before.values():
            self._grid.removeWidget(card)
            card.hide()
            card.deleteLater()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _new_card(self, wanted: Wanted) -> GroupCard:
        card = GroupCard(wanted, self._about)
        card.opened.connect(self.opened)
        card.menu_requested.connect(self.menu_requested)
        return card

    def _arrange(self) -> None:
        columns = 2 if self.width() >= 2 * (_LEAST_CARD_WIDTH + MARGIN) and len(self.cards) > 1 else 1
        if self._placed == (placed := (columns, list(self.cards))):
            return
        self._placed = placed
        for number, card in enumerate(self.cards.values()):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(number, columns))
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, columns - 1)
        for before, after in pairwise(part for card in self.cards.values() for part in (card.all_button, card.list)):
            self.setTabOrder(before, after)
