"""Cards for what is waiting, kept in step with the store: in the window's list, and in the pop-up."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.memories import Question
from conch_desktop.ui.cards.card import Card
from conch_desktop.ui.cards.group_card import GroupCard
from conch_desktop.ui.platform.activation import has_activation_token
from conch_desktop.ui.shell.actions import Actions
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import GAP, MARGIN, Logo, announce, button, column, panel, row

_POPUP_WIDTH = 520
LINGER_MS = 10_000  # after the last answer, for its Undo

AnyCard = Card | GroupCard


class CardList(QScrollArea):
    """A card's buttons scroll with its words, so Remember can't be reached without passing them all."""

    rearranged = Signal()

    def __init__(self, actions: Actions, *, most: int) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._actions = actions
        self._most = most
        self._separated: set[str] = set()  # memories that the person chose to look at one by one
        self.cards: dict[str, AnyCard] = {}
        self.first_id = ""
        self.card_column = column()
        self.content = panel(column(self.card_column, None), "page")
        self.setWidget(self.content)
        actions.refreshed.connect(self._sync_if_shown)

    @property
    def open_cards(self) -> list[AnyCard]:
        return [card for card in self.cards.values() if not card.is_answered]

    def showEvent(self, event: QShowEvent) -> None:
        self.sync()

    def hideEvent(self, event: QHideEvent) -> None:
        self._separated.clear()
        for card in list(self.cards.values()):
            if card.is_answered:
                self._remove(card)

    def _sync_if_shown(self) -> None:
        if self.isVisible():
            self.sync()

    def sync(self) -> None:
        self._separated.update(card.question.first.id for card in self.open_cards if _is_being_edited(card))
        asked = self._questions()
        places = {question.key: place for place, question in enumerate(asked, 1)}
        # What is on screen stays there; a newcomer never takes its place.
        on_screen = {card.question.first.id for card in self.open_cards}
        wanted = sorted(asked, key=lambda q: (not q.has_any({self.first_id}), not q.has_any(on_screen)))[: self._most]
        for card in self.open_cards:
            if all(question.key != card.question.key for question in wanted):
                self._remove(card)
        for question in wanted:
            place = tr("{place:,} of {count:,}", place=places[question.key], count=len(asked))
            self._card_for(question).position.show_text(place if len(asked) > 1 else "")
        self.rearranged.emit()

    def _questions(self) -> list[Question]:
        return [part for question in self._actions.overview.questions for part in question.without(self._separated)]

    def _card_for(self, question: Question) -> AnyCard:
        card = self.cards.get(question.key)
        if card is None:
            made = card = (GroupCard if question.bond else Card)(self._actions, question, framed=self._most > 1)
            self.cards[question.key] = card
            card.resized.connect(self.rearranged)
            card.answered.connect(lambda: self._note_answer(made))
            if isinstance(card, GroupCard):
                card.separated.connect(lambda: self._separate(made.question))
            self._place(card)
        elif card.question != question and not card.is_busy:
            card.ask(question)
        return card

    def _place(self, card: AnyCard) -> None:
        self.card_column.addWidget(card)

    def _separate(self, question: Question) -> None:
        self._separated.update(memory.id for memory in question.memories)
        self.first_id = question.first.id
        self.sync()
        self.cards[self.first_id].setFocus()

    def _note_answer(self, answered: AnyCard) -> None:
        self.first_id = answered.question.first.id
        earlier = [card for card in self.cards.values() if card.is_answered and card is not answered]
        for card in earlier[: max(0, len(earlier) + 1 - self._most)]:
            self._remove(card)

    def _remove(self, card: AnyCard) -> None:
        if not card.is_in_use:
            self.cards = {key: other for key, other in self.cards.items() if other is not card}
            self.card_column.removeWidget(card)
            card.hide()
            card.deleteLater()


def _is_being_edited(card: AnyCard) -> bool:
    return isinstance(card, Card) and card.editor.isVisible()


class CardPopup(CardList):
    """One card at a time. It never takes the focus, and closing it leaves the memory waiting."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(actions, most=1)
        self.setWindowTitle(tr("Conch asks"))
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.card_column.setSpacing(0)
        # Above the card, where they stay put: a press meant for Next can never land on the next card's Remember.
        self.later_button = button(tr("Later"), self.close, "link")
        self.next_button = button(tr("Next"), self._show_next, "link")
        name = row(Logo(18), PlainText(tr("Conch"), muted=True), None, self.later_button, self.next_button, gap=GAP)
        self._header = panel(name, "sidebar", margins=(MARGIN, 6))
        self.card_column.addWidget(self._header)
        self._close_soon = QTimer(self, singleShot=True)
        self._close_soon.timeout.connect(self.close)
        self.rearranged.connect(self._show_controls)
        self._fit_soon = QTimer(self, singleShot=True, interval=0)
        self._fit_soon.timeout.connect(self._fit)
        self.rearranged.connect(self._fit_soon.start)

    def present(self, memory_id: str = "") -> None:
        self.first_id = memory_id
        self.sync()
        if not self.cards:
            return
        if not self.isVisible():
            # Notifications arrive at the screen's edges, where one could cover the words but not the buttons.
            area = self.screen().availableGeometry()
            self.move(area.center().x() - _POPUP_WIDTH // 2, area.top() + area.height() // 4)
            self._fit()
        self.show()
        self.raise_()
        if has_activation_token():  # the person has just clicked for it, and Wayland raises only what it activates
            self.activateWindow()
        for card in self.cards.values():
            card.guard()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def _place(self, card: AnyCard) -> None:
        super()._place(card)
        focused = self.focusWidget() or self.later_button
        if focused is self.later_button or not focused.isVisibleTo(self):  # on Later, a stray key would close it
            card.setFocus()

    def _show_controls(self) -> None:
        self.later_button.setText(tr("Later") if self.open_cards else tr("Close"))
        if self.open_cards:
            self._close_soon.stop()
        elif not self._close_soon.isActive():
            self._close_soon.start(LINGER_MS)
        self.next_button.setVisible(len(self._questions()) > 1)
        self.next_button.setEnabled(not any(map(_is_being_edited, self.open_cards)))

    def _show_next(self) -> None:
        asked, shown = self._questions(), {card.question.key for card in self.open_cards}
        place = next((number for number, question in enumerate(asked) if question.key in shown), -1)
        self.first_id = asked[(place + 1) % len(asked)].first.id
        self.sync()
        announce(self, " ".join(card.accessibleDescription() for card in self.open_cards))

    def _fit(self) -> None:
        if not self.cards:
            self.hide()
            return
        area = self.screen().availableGeometry()
        width = min(_POPUP_WIDTH, area.width())
        for card in self.cards.values():
            card.show()
            card.measure_again()
        # Each is asked by itself: the column would give what it measured before the card had settled.
        needed = self._header.sizeHint().height() + sum(card.heightForWidth(width) for card in self.cards.values())
        height = min(needed, area.height() - 3 * MARGIN)
        self.resize(width, height)
        if self.y() + height + 2 * MARGIN > area.bottom():
            self.move(self.x(), area.bottom() - height - 2 * MARGIN)
