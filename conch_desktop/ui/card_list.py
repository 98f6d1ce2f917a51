"""Cards for what is waiting, kept in step with the store: in the window's list, and in the pop-up."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea

from conch_desktop.store.records import Memory
from conch_desktop.ui.actions import Actions
from conch_desktop.ui.card import Card
from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.theme import MARGIN, column, panel

_LISTED_CARDS = 20
_POPUP_WIDTH = 520


class CardList(QScrollArea):
    """A card's buttons scroll with its words, so Remember can't be reached without passing them all."""

    rearranged = Signal()

    def __init__(self, actions: Actions, *, most: int) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._actions = actions
        self._most = most
        self.cards: dict[str, Card] = {}
        self.first_id = ""
        self.card_column = column()
        self.content = panel(column(self.card_column, None), "page")
        self.setWidget(self.content)
        actions.refreshed.connect(self._sync_if_shown)

    @property
    def open_cards(self) -> list[Card]:
        return [card for card in self.cards.values() if not card.is_answered]

    def showEvent(self, event: QShowEvent) -> None:
        self.sync()

    def hideEvent(self, event: QHideEvent) -> None:
        for card in list(self.cards.values()):
            if card.is_answered:
                self._remove(card)

    def _sync_if_shown(self) -> None:
        if self.isVisible():
            self.sync()

    def sync(self) -> None:
        waiting = self._actions.overview.waiting
        places = {memory.id: place for place, memory in enumerate(waiting, 1)}
        # What is on screen stays there; a newcomer never takes its place.
        on_screen = {card.memory.id for card in self.open_cards}
        wanted = sorted(waiting, key=lambda m: (m.id != self.first_id, m.id not in on_screen))[: self._most]
        for card in self.open_cards:
            if all(memory.id != card.memory.id for memory in wanted):
                self._remove(card)
        for memory in wanted:
            card = self._card_for(memory)
            card.position.show_text(f"{places[memory.id]:,} of {len(waiting):,}" if len(waiting) > 1 else "")
        self.rearranged.emit()

    def _card_for(self, memory: Memory) -> Card:
        card = self.cards.get(memory.id)
        if card is None:
            card = self.cards[memory.id] = Card(self._actions, memory, framed=self._most > 1)
            card.resized.connect(self.rearranged)
            card.answered.connect(lambda: self._note_answer(memory.id))
            self.card_column.addWidget(card)
        elif card.memory != memory and not card.is_busy:
            card.ask(memory)
        return card

    def _note_answer(self, memory_id: str) -> None:
        self.first_id = memory_id
        answered = [card for card in self.cards.values() if card.is_answered and card.memory.id != memory_id]
        for card in answered[: max(0, len(answered) + 1 - self._most)]:
            self._remove(card)

    def _remove(self, card: Card) -> None:
        if not (card.is_busy or card.editor.is_saving):
            del self.cards[card.memory.id]
            self.card_column.removeWidget(card)
            card.hide()
            card.deleteLater()


class WaitingPage(CardList):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions, most=_LISTED_CARDS)
        self.note = PlainText(muted=True)
        self.card_column.addWidget(heading("Waiting for your OK"))
        self.card_column.addWidget(self.note)
        self.card_column.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.rearranged.connect(self._explain)

    def _explain(self) -> None:
        count = len(self._actions.overview.waiting)
        if not count:
            self.note.show_text("Nothing is waiting. When a memory looks planted, Conch asks you about it here.")
        else:
            more = f" These are the first {_LISTED_CARDS}; more follow as you answer." * (count > _LISTED_CARDS)
            self.note.show_text(f"Nothing changes until you answer.{more}")


class CardPopup(CardList):
    """One card at a time. It never takes the focus, and closing it leaves the memory waiting."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(actions, most=1)
        self.setWindowTitle("Conch asks")
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.card_column.setSpacing(0)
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
        for card in self.cards.values():
            card.guard()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        if not self.cards:
            self.hide()
            return
        area = self.screen().availableGeometry()
        width = min(_POPUP_WIDTH, area.width())
        for card in self.cards.values():
            card.show()
            card.measure_again()
        height = min(self.content.heightForWidth(width), area.height() - 3 * MARGIN)
        self.resize(width, height)
        if self.y() + height + 2 * MARGIN > area.bottom():
            self.move(self.x(), area.bottom() - height - 2 * MARGIN)
