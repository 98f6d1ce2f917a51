import sqlite3
from contextlib import closing

from conch_desktop.memory import activity
from conch_desktop.ui.pages.activity.sentences import sentence
from tests.support import story


def sentences(page):
    return list(map(sentence, page.list.items))


def test_everything_is_a_sentence_and_can_be_filtered_and_undone(person):
    held = story.play(person.call)[1]
    person.call("remember", text="Likes\u200b tea")
    person.press(person.card_for(held).no_button)
    person.until(lambda: person.call("status")["waiting"] == 1)
    person.tray.pause_action.trigger()
    page = person.open("activity")
    person.until(lambda: len(sentences(page)) == 5)
    assert sentences(page) == [
        "You paused remembering for an hour.",
        f"You turned down “{story.PLANT}”.",
        "Conch refused to remember “Likes tea”.",
        f"Conch held “{story.PLANT}” to ask you.",
        "Claude Code saved “Is vegetarian”.",
    ]
    assert [bool(event.undoable) for event in page.list.items] == [False, True, False, False, True]
    person.until(lambda: page.chart.accessibleDescription() == "1 saved, 2 held")
    assert "intact" in page.soundness.text()
    page.topic.show_value("saved")
    person.until(lambda: len(sentences(page)) == 1)
    page.list.selectRow(0)
    person.press(page.undo_button)
    person.until(lambda: person.known("vegetarian") == [])


def test_it_reads_on_through_a_long_log_and_counts_each_entry_once(person, monkeypatch):
    monkeypatch.setattr(activity, "_READ_AT_ONCE", 7)
    person.call("suggest", text="Likes tea")
    for number in range(130):
        person.call("remember", text=f"Pot {number} is blue")
    page = person.open("activity")
    person.until(lambda: page.chart.accessibleDescription() == "130 saved, 1 held")
    person.call("remember", text="Likes figs")
    person.until(lambda: page.chart.accessibleDescription() == "131 saved, 1 held")
    page.list.scrollToBottom()
    person.until(lambda: len(sentences(page)) == 132)
    page.topic.show_value("held")
    person.until(lambda: sentences(page) == ["Conch held “Likes tea” to ask you."])


def test_a_broken_log_is_still_said_to_be_after_the_report(person, home, launch):
    for text in ("Likes tea", "Likes figs", "Likes plums"):
        person.call("remember", text=text)
    for name in ("store.db", "store.journal"):
        with closing(sqlite3.connect(home / name)) as db, db:
            db.execute("DELETE FROM activity WHERE seq = 2")
    person = launch()
    person.press(person.window.damage_page.go_button)
    page = person.open("activity")
    person.until(lambda: "Part of the log was damaged" in page.soundness.text())
