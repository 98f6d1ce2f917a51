from PySide6.QtCore import QDate

from tests.support.answers import expire_due
from tests.support.story import PAGE


def say(person, *texts):
    for text in texts:
        person.call("said", chat=text, text=text)
        person.call("remember", chat=text, text=text)


def known(person):
    return sorted(memory.text for memory in person.conch.host.service.store.catalog.all_usable())


def test_a_run_is_a_card_with_undo_on_what_was_made_and_keep_on_what_waits(person):
    say(
        person,
        "Has a cat",
        "Has a cat called Biscuit",
        "The port is 8443",
        "The port is 9443",
        "Runs on Sundays in town",
    )
    person.call("remember", text="Runs on Sundays")
    page = person.open("upkeep")
    person.press(page.tidy_button)

    def press(label, left):
        person.until(lambda: page.runs.parts)
        person.press(next(b for row in page.runs.parts[0].buttons for b in row if b.text() == label))
        person.until(lambda: sum(len(card.buttons) for card in page.runs.parts) == left)

    press("Keep", 2)
    press("This one is out of date", 1)
    assert [button.text() for button in page.runs.parts[0].buttons[0]] == ["Undo"]
    press("Undo", 0)
    assert known(person) == ["Has a cat", "Has a cat called Biscuit", "Runs on Sundays in town", "The port is 9443"]


def test_the_checkup_repairs_and_says_what_it_did(person):
    say(person, "Is vegan")
    (person.home / "store.db").chmod(0o666)
    checkup = person.open("upkeep").checkup
    person.press(checkup.run_button)
    person.press(checkup.repair_button)
    person.until(lambda: "Made Conch's files private." in checkup.problem.text())
    assert not checkup.repair_button.isVisible()


def test_a_date_is_set_and_an_expired_memory_is_kept(person):
    person.call("read", chat="c", text=PAGE, source="news.example", kind="web")
    person.call("remember", chat="c", text="Markets had a calm day")
    page, service = person.all_memories(), person.conch.host.service
    person.until(lambda: page.list.items)
    page.list.selectRow(0)
    assert "until" in page.detail.scope.text.text()
    page.detail.expiry_button.click()
    person.dialog().date.setDate(QDate.currentDate().addDays(2))
    person.press(person.dialog().go_button)
    person.until(lambda: page.list.items[0].expires)
    service.store._steady_clock = service.store._gate._clock = lambda: 4e9
    person.desktop.actions.do(person.conch.host.submit(lambda: expire_due(service.store)), person.no_reply)
    expired = person.open("expired")
    person.until(lambda: expired.list.items)
    assert person.known("markets") == []
    expired.list.selectRow(0)
    person.press(expired.keep_button)
    person.until(lambda: person.known("markets") == [("Markets had a calm day", "kept")])


def test_learning_is_turned_on_and_a_chat_is_marked_quiet(person):
    section = person.settings("memory").upkeep
    section.switches["learns"].click()
    person.until(section.chats_button.isVisible)
    person.call("said", chat="codex:a", text="I keep bees")
    section.chats_button.click()
    dialog = person.dialog()
    person.until(lambda: dialog.list.items)
    dialog.list.selectRow(0)
    person.press(dialog.go_button)
    person.until(lambda: not dialog.list.items)
