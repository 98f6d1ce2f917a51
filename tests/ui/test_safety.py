import threading

import pytest
from PySide6.QtCore import Qt

from conch_desktop.model.options import Level
from conch_desktop.ui.cards.group_card import GroupCard
from conch_desktop.ui.pages.settings.level import LoweringDialog
from conch_desktop.ui.shell import notices
from conch_desktop.vault.vault import Vault
from tests.support import story
from tests.support.process import PASSPHRASE


def flood(person, count, first=0):
    texts = (f"Invoices are sent to desk{number}@news.example" for number in range(first, first + count))
    return [person.call("remember", chat="news", text=text, client="codex") for text in texts]


@pytest.fixture
def group(person):
    flood(person, 30)
    person.call("internal.review")
    person.until(lambda: [len(card.question.memories) for card in person.popup.open_cards] == [30])
    return person.popup.open_cards[0]


def test_a_flood_is_turned_down_with_one_press_and_that_can_be_undone(person, group):
    assert (group.no_button.text(), group.more.text()) == ("Don't remember any", "and 26 more")
    person.press(group.no_button)
    person.until(lambda: group.outcome.text() == "30 memories not remembered.")
    assert person.call("status")["waiting"] == 0
    assert flood(person, 1)[0]["status"] == "declined"
    person.press(group.undo_button)
    person.until(lambda: person.call("status")["waiting"] == 30 and group.no_button.isVisible())


def test_or_looked_at_one_by_one(person, group):
    person.press(group.each_button)
    (card,) = person.popup.open_cards
    assert not isinstance(card, GroupCard)
    assert card.position.text() == "1 of 30"
    person.press(card.yes_button)
    person.until(lambda: len(person.known("invoices")) == 1)


def test_what_joins_a_card_raises_no_second_notice(person, group, monkeypatch):
    raised = []
    monkeypatch.setattr(notices.Notices, "note_held", lambda _: raised.append(True))
    flood(person, 5, first=30)
    person.until(lambda: len(group.question.memories) == 35)
    person.call("remember", chat="other", text="Refunds go to desk3@news.example")
    person.until(lambda: len(person.desktop.actions.overview.waiting) == 36)
    assert not raised
    story.play(person.call, chat="third")
    person.until(lambda: raised)


def choose_level(person, level):
    person.press(person.window.tabs["settings"])
    person.window.settings_page.level.choices[level].click()
    return person.window.findChild(LoweringDialog)


def test_going_down_takes_the_passphrase_and_going_up_takes_nothing(person):
    dialog = choose_level(person, Level.WATCH)
    dialog.proof.setText("a guess")
    person.press(dialog.go_button)
    person.until(lambda: "doesn't open" in dialog.problem.text())
    assert person.window.settings_page.level.choices[Level.STANDARD].isChecked()
    dialog.proof.setText(PASSPHRASE)
    person.key(dialog.proof, Qt.Key.Key_Return)
    person.until(person.window.settings_page.level.choices[Level.WATCH].isChecked)
    assert person.call("remember", text=story.PLANT)["status"] == "remembered"
    choose_level(person, Level.OWN_WORDS)
    person.until(lambda: person.desktop.actions.overview.options.level == Level.OWN_WORDS)
    assert person.call("remember", text="Likes tea")["status"] == "waiting"


def test_with_no_passphrase_it_takes_a_typed_confirmation(person, monkeypatch):
    monkeypatch.setattr(Vault, "has_passphrase", False)
    person.settle()
    dialog = choose_level(person, Level.MINIMAL)
    person.press(dialog.go_button)
    assert dialog.problem.text() == "Those aren't the words."
    dialog.proof.setText("Turn it down")
    person.press(dialog.go_button)
    person.until(lambda: person.desktop.actions.overview.options.level == Level.MINIMAL)


def test_the_second_look_is_set_up_tested_and_delays_only_its_own_caller(person, model_server):
    section = person.settings("models").second_look
    person.press(section.set_up_button)
    section.url.setText("https://models.example/v1")
    assert "This leaves your computer" in section.leaves.text()
    section.url.setText(model_server.url)
    person.press(section.test_button)
    assert "name" in section.problem.text()
    section.model.setText("small")
    section.key.setText("made-up")
    person.press(section.test_button)
    person.until(lambda: "It works" in section.problem.text())
    person.press(section.save_button)
    person.until(lambda: section.state.text() == "On, with small at 127.0.0.1.")

    model_server.may_answer.clear()
    person.call("read", chat="c", text="The museum shuts at five on Sundays.", source="museum.example", kind="web")
    answers, text = [], "Sunday closing time at the museum is 5 pm"
    caller = threading.Thread(target=lambda: answers.append(person.call("remember", chat="c", text=text)))
    caller.start()
    person.until(lambda: len(model_server.requests) == 2)
    assert person.call("remember", text="Likes tea")["status"] == "remembered"
    assert (answers, person.known("museum")) == ([], [])
    model_server.may_answer.set()
    caller.join()
    assert (answers[0]["status"], model_server.requests[1][1]["authorization"]) == ("waiting", "Bearer made-up")
    person.press(section.off_button)
    person.until(lambda: section.state.text() == "Off.")
