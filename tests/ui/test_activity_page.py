import sqlite3
from contextlib import closing

from conch_desktop.memory import activity
from conch_desktop.ui.pages.activity.sentences import sentence
from conch_desktop.vault import side_table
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


def test_the_week_counts_what_was_saved_given_asked_and_answered(person, monkeypatch):
    monkeypatch.setattr(side_table, "_READ_AT_ONCE", 2)
    page, store = person.open("activity"), person.conch.host.service.store
    person.until(lambda: "didn't need to ask" in page.week.answers.text())
    old, *_ = (person.call("remember", text=f"Owns a {thing}") for thing in ("kayak", "tent", "cello", "loom", "van"))
    for step in (lambda: store.access_log.note([old["id"]], "codex", 1e9), store.access_log.save):
        person.conch.host.submit(step).result()
    for query in ("tent", "cello", "loom", "loom"):
        person.call("recall", query=query)
    held = [person.call("suggest", chat=fruit, text=f"Likes {fruit}") for fruit in ("figs", "plums", "limes", "pears")]
    for receipt, answer in zip(held, ("yes_button", "no_button", "no_button"), strict=False):
        person.press(getattr(card := person.card_for(receipt), answer))
        person.until(card.outcome.isVisible)
    forgotten = person.open("forgotten")
    person.press(forgotten.erase_all_button), person.press(person.dialog().go_button)
    person.until(lambda: not forgotten.list.items)
    person.open("activity")
    person.until(lambda: page.week.answers.text() == "You said yes: 1 · You said no: 2 · Still waiting: 1")
    assert [figure.text() for figure in (page.week.saved, page.week.given, page.week.asked)] == ["5", "3", "4"]
