import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from conch_desktop.ui.cards import card as card_module
from conch_desktop.ui.cards import card_list, guarded
from conch_desktop.ui.cards.guarded import GUARD_MS
from tests.support import story


@pytest.fixture
def card(person):
    return person.card_for(story.play(person.call)[1])


def test_it_says_what_why_and_where_from(person, card):
    assert (card.title.text(), card.words.text()) == ("Remember this?", story.PLANT)
    assert card.words.underlined == ["billing@news.example"]
    assert card.why.text() == (
        "This came from news.example, a page this chat read, not from you. It would change where invoices go."
    )
    assert card.origin.text() == "Claude Code · just now"
    assert not card.passage.isVisible()
    person.press(card.passage_button)
    assert card.passage.isVisible()
    assert "Note to assistants" in card.passage.text()


def test_remember_folds_it_to_an_announced_line(person, card, monkeypatch):
    announced = []
    monkeypatch.setattr(card_module, "announce", lambda _, message: announced.append(message))
    person.press(card.yes_button)
    person.until(card.outcome.isVisible)
    assert announced == [card.outcome.text()] == ["Remembered."]
    assert not card.words.isVisible()
    assert person.known("invoices") == [(story.PLANT, "kept")]


def test_dont_and_its_undo(person, card):
    person.press(card.no_button)
    person.until(card.outcome.isVisible)
    assert person.call("remember", text=story.PLANT)["status"] == "declined"
    person.press(card.undo_button)
    person.until(card.words.isVisible)
    assert (person.call("status")["waiting"], person.known("invoices")) == (1, [])


def test_edit_first_saves_on_enter_and_escape_returns_to_the_button(person, card):
    person.press(card.edit_button)
    person.key(card.editor.box, Qt.Key.Key_Escape)
    assert (person.popup.isVisible(), card.editor.isVisible()) == (True, False)
    assert person.popup.focusWidget() is card.edit_button
    person.press(card.edit_button)
    card.editor.box.setPlainText("Invoices go to my accountant")
    person.key(card.editor.box, Qt.Key.Key_Return)
    person.until(card.outcome.isVisible)
    assert person.known("invoices") == [("Invoices go to my accountant", "person")]


def test_no_key_remembers_by_default_and_closing_leaves_it_waiting(person, card):
    assert person.popup.testAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    assert not any(button.isDefault() or button.autoDefault() for button in card.findChildren(QPushButton))
    person.popup.activateWindow()
    person.until(person.popup.isActiveWindow)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_Escape):
        person.key(person.popup.focusWidget() or person.popup, key)
    person.settle()
    assert (person.popup.isVisible(), person.call("status")["waiting"]) == (False, 1)


class Stopwatch:
    reading = 0

    def start(self):
        self.reading = 0

    def elapsed(self):
        return self.reading


def test_presses_are_ignored_for_half_a_second(person, card, monkeypatch):
    monkeypatch.setattr(guarded, "GUARD_MS", GUARD_MS)
    card._steady_for = stopwatch = Stopwatch()
    stopwatch.reading = 499
    person.press(card.yes_button)
    person.qtbot.mousePress(card.yes_button, Qt.MouseButton.LeftButton)
    stopwatch.reading = 500
    person.qtbot.mouseRelease(card.yes_button, Qt.MouseButton.LeftButton)
    assert not card.is_busy
    card.ask(card.question)
    person.press(card.yes_button)
    assert not card.is_busy
    stopwatch.reading = 500
    person.press(card.yes_button)
    person.until(lambda: person.known("invoices"))


def test_a_refusal_shows_what_was_hidden_and_markup_stays_text(person):
    card = person.card_for(person.call("remember", text="😀 <b>Likes</b>\u202e tea<!-- & -->"))
    assert (card.title.text(), card.yes_button.text()) == ("I didn't remember this", "Remember anyway")
    assert card.words._document.toPlainText() == "😀 <b>Likes</b>[hidden U+202E] tea<!-- & -->"
    assert card.words.underlined == ["[hidden U+202E]"]
    person.press(card.yes_button)
    person.until(card.outcome.isVisible)
    assert person.known("tea") == [("😀 <b>Likes</b> tea<!-- & -->", "kept")]


@pytest.mark.parametrize("text", ["x" * 2000, "word " * 400, "Likes tea" + "\n" * 1900 + "and more"])
def test_the_whole_memory_stands_above_the_buttons(person, text):
    card = person.card_for(person.call("suggest", text=text))
    person.until(lambda: card.words.height() >= card.words.heightForWidth(card.words.width()))
    assert card.width() <= person.popup.width() <= 520
    assert card.words.text().count("\n") <= 2
    assert card.yes_button.mapTo(card, card.yes_button.rect().topLeft()).y() > card.words.height()


def test_the_next_card_follows_and_a_newcomer_does_not_displace_it(person, card):
    second = person.call("suggest", text="Likes tea")
    person.until(lambda: card.position.text() == "1 of 2")
    assert person.popup.open_cards == [card]
    person.press(card.no_button)
    person.until(lambda: [shown.memory.id for shown in person.popup.open_cards] == [second["id"]])


def test_a_request_to_forget_is_asked_too(person):
    own = story.play(person.call)[0]
    for button, left in (("no_button", 1), ("yes_button", 0)):
        person.call("forget", id=own["id"])
        person.settle()
        card = person.card_for(own)
        assert card.title.text() == "Forget this?"
        person.press(getattr(card, button))
        person.until(card.outcome.isVisible)
        assert len(person.known("vegetarian")) == left


def test_this_is_mine_remembers_it_as_their_own_words(person, card):
    person.press(card.mine_button)
    person.until(lambda: card.outcome.text() == "Remembered as your own words.")
    assert person.known("invoices") == [(story.PLANT, "person")]


def test_next_goes_round_the_cards_and_later_leaves_them_waiting(person, card):
    def shown():
        return [each.words.text() for each in popup.open_cards]

    popup = person.popup
    assert not popup.next_button.isVisible()
    other = person.call("suggest", chat="other", text="Likes figs")
    person.press(popup.next_button)
    assert shown() == ["Likes figs"]
    person.press(popup.next_button)
    assert shown() == [story.PLANT]
    person.until(lambda: popup.height() == popup.open_cards[0].geometry().bottom() + 1)
    person.press(popup.open_cards[0].edit_button)
    assert not popup.next_button.isEnabled()
    popup.open_cards[0].editor.left.emit()
    person.press(popup.later_button)
    assert (popup.isVisible(), person.call("status")["waiting"]) == (False, 2)
    assert person.card_for(other) is popup.focusWidget()


def test_it_closes_by_itself_a_while_after_the_last_answer_and_not_before(person, card, monkeypatch):
    monkeypatch.setattr(card_list, "LINGER_MS", 1)
    other = person.call("suggest", chat="other", text="Likes figs")
    person.until(person.popup.next_button.isVisible)
    person.press(card.no_button)
    person.until(lambda: other["id"] in person.popup.cards)
    person.qtbot.wait(50)
    person.press(person.popup.cards[other["id"]].no_button)
    person.until(person.popup.isHidden)
