"""The quick panel, and the two ways across to an assistant in a browser."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.support import story

ALLERGY = "Is allergic to peanuts"


@pytest.fixture
def panel(person):
    for text in (
        "Always answer briefly",
        ALLERGY,
        "Owns a sea kayak",
        "Sold a river kayak",
        "Has a cat called Biscuit",
    ):
        person.call("said", chat="c", text=text), person.call("remember", chat="c", text=text)
    QApplication.clipboard().clear()
    person.call("internal.quick")
    panel = person.desktop.quick_panel
    person.until(lambda: panel.isVisible() and len(panel.list.items) == 5)
    return panel


def copied(person):
    person.until(QApplication.clipboard().text)
    text = QApplication.clipboard().text()
    QApplication.clipboard().clear()
    return text


def test_enter_copies_the_best_match_even_before_it_is_shown(person, panel):
    person.qtbot.keyClicks(panel.search, "sea kay"), person.key(panel.search, Qt.Key.Key_Return)
    assert (copied(person), panel.isVisible(), panel.search.text()) == ("Owns a sea kayak", False, "")


def test_the_arrows_choose_another_and_escape_closes(person, panel):
    panel.search.setText("kayak")
    person.until(lambda: len(panel.list.items) == 2)
    second = panel.list.items[1].text
    person.key(panel.search, Qt.Key.Key_Down), person.key(panel.search, Qt.Key.Key_Return)
    assert copied(person) == second
    person.tray.quick_action.trigger()
    person.until(panel.isVisible)
    person.key(panel.search, Qt.Key.Key_Escape)
    assert not panel.isVisible()


def test_adding_asks_twice_about_a_secret_and_only_the_button_says_anyway(person, panel):
    def add(text):
        panel.search.setText(text)
        person.qtbot.keyClick(panel.search, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
        person.settle()

    add("Plays the oboe")
    assert (person.known("oboe"), panel.note.text()) == ([("Plays the oboe", "person")], "Added “Plays the oboe”.")
    add("The wifi password is narwhal77"), add("The wifi password is narwhal77")
    assert (person.known("wifi"), panel.add_button.text()) == ([], "Add anyway")
    person.press(panel.add_button)
    person.until(lambda: person.known("wifi"))


def test_copy_for_a_chat_has_the_profile_and_the_matches_and_private_ones_only_if_ticked(person, panel):
    story.play(person.call)
    for query in ("sea kayak", "allergic peanuts", "invoices"):
        panel.search.setText(query)
        person.press(panel.chat_button)
        text = copied(person)
        assert ("answer briefly" in text, "sea kayak" in text) == (True, query == "sea kayak")
        assert not any(word in text for word in ("peanuts", "Biscuit", "billing", "recall"))
    panel.search.setText("allergic peanuts"), panel.with_private.click()
    person.press(panel.chat_button)
    assert ALLERGY in copied(person)
    panel.close()
    assert not panel.with_private.isChecked()


def test_with_no_search_a_chat_gets_the_facts_too_and_the_panel_shows_what_went(person, panel):
    person.call("read", chat="web", text="The museum shuts at five on Sundays.", source="museum.example", kind="web")
    person.call("remember", chat="web", text="The museum shuts at five on Sundays")
    person.press(panel.chat_button)
    text = copied(person)
    assert [word in text for word in ("briefly", "Biscuit", "peanuts", "museum")] == [True, True, False, False]
    assert [memory.text in text for memory in panel.list.items] == [True] * 4
    assert panel.note.text().endswith("1 private memory was left out.")


def test_a_projects_name_alone_copies_its_notes_and_no_other_facts(person, panel):
    person.call("remember", text="The build needs Node 22", project="/code/zephyr")
    panel.search.setText("zephyr")
    person.press(panel.chat_button)
    text = copied(person)
    assert ("Node 22" in text, "Biscuit" in text) == (True, False)


def test_the_window_leads_to_it_and_offers_to_undo_what_was_added_there(person, panel):
    panel.close()
    person.press(person.open("assistants").list.browser_button)
    person.until(panel.isVisible)
    panel.search.setText("Plays the oboe")
    person.press(panel.add_button)
    person.until(lambda: person.window.undo_bar.message.text() == "Added “Plays the oboe”.")
    person.press(person.window.undo_bar.undo_button)
    person.until(lambda: not person.known("oboe"))


def test_pasting_an_assistants_reply_to_the_prompt_opens_the_plan(person, panel):
    person.press(panel.ask_button)
    dialog = person.dialog()
    assert "everything that you remember about me" in copied(person)
    QApplication.clipboard().setText("Here you go:\n\n```\n- [2025-03-04] Keeps bees\n- Grew up in Hull\n```\n")
    assert not dialog.go_button.isVisible()
    dialog.pasted.paste()
    person.until(dialog.plan.isVisible)
    assert (sorted(memory.text for memory in dialog.plan.ticked()), person.known("bees")) == (
        ["Grew up in Hull", "Keeps bees"],
        [],
    )


def test_while_locked_it_opens_the_window_instead(launch):
    launch().settle()
    person = launch("a guess")
    person.until(person.window.isVisible)
    person.window.close(), person.call("internal.quick")
    person.until(person.window.locked_page.isVisible)
    assert "quick_panel" not in vars(person.desktop)
