"""Waiting for your OK: the same cards as the pop-up, under a heading for each chat."""

from conch_desktop.core.i18n import tr
from conch_desktop.ui.cards.card_list import AnyCard, CardList
from conch_desktop.ui.shell.actions import Actions
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.theme import MARGIN

_LISTED_CARDS = 20


class WaitingPage(CardList):
    """The page of all waiting cards."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(actions, most=_LISTED_CARDS)
        self.note = PlainText(muted=True)
        self.chat_headings: dict[tuple[str, str], PlainText] = {}
        self.card_column.addWidget(heading(tr("Waiting for your OK")))
        self.card_column.addWidget(self.note)
        where = tr("You can get it in Settings, under Models.")
        self.without_model = PlainText(f"{phrases.WITHOUT_THE_MODEL} {where}", muted=True)
        self.card_column.addWidget(self.without_model)
        self.without_model.setVisible(not actions.overview.check_has_model)
        actions.refreshed.connect(lambda overview: self.without_model.setVisible(not overview.check_has_model))
        self.card_column.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.rearranged.connect(self._explain)

    def _place(self, card: AnyCard) -> None:
        chat = card.question.chat
        if chat not in self.chat_headings:
            self.chat_headings[chat] = PlainText(phrases.chat_title(card.question), bold=True)
            self.card_column.addWidget(self.chat_headings[chat])
        above = [self.chat_headings[chat], *(other for other in self.cards.values() if other.question.chat == chat)]
        self.card_column.insertWidget(max(map(self.card_column.indexOf, above)) + 1, card)

    def _explain(self) -> None:
        for chat in self.chat_headings.keys() - {card.question.chat for card in self.cards.values()}:
            self.card_column.removeWidget(self.chat_headings[chat])
            self.chat_headings[chat].hide()
            self.chat_headings.pop(chat).deleteLater()
        if not self._actions.overview.waiting:
            self.note.show_text(tr("Nothing is waiting. When a memory looks planted, Conch asks you about it here."))
        elif len(self.open_cards) < _LISTED_CARDS:
            self.note.show_text(tr("No assistant can use these until you answer."))
        else:
            self.note.show_text(tr("No assistant can use these until you answer. More follow as you do."))
