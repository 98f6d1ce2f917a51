import sqlite3
from contextlib import closing

from PySide6.QtCore import Qt

from conch_desktop.ui.shell import notices as notices_module
from tests.support import story


def listed(person):
    return [memory.text for memory in person.window.known_page.list.items]


def write(person, text):
    editor = person.window.known_page.editor
    editor.box.setPlainText(text)
    person.key(editor.box, Qt.Key.Key_Return)


def test_add_search_edit_forget_and_undo(person):
    page, bar = person.all_memories(), person.window.undo_bar
    person.until(page.empty_note.isVisible)
    for text in ("Owns a kayak", "Likes green tea"):
        person.press(page.add_button)
        write(person, text)
        person.until(lambda text=text: text in listed(person))
    person.qtbot.keyClicks(page.search, "kay")
    person.until(lambda: listed(person) == ["Owns a kayak"])
    page.list.selectRow(0)
    person.press(page.detail.edit_button)
    write(person, "Owns two kayaks")
    person.until(lambda: listed(person) == ["Owns two kayaks"])
    person.press(bar.undo_button)
    person.until(lambda: listed(person) == ["Owns a kayak"])
    page.list.selectRow(0)
    person.press(page.detail.forget_button)
    person.until(lambda: listed(person) == [])
    assert person.known("kayak") == []
    person.press(bar.undo_button)
    person.until(lambda: person.known("kayak") == [("Owns a kayak", "person")])


def test_a_finding_stands_beside_the_box_with_save_anyway(person):
    editor = person.window.known_page.editor
    person.press(person.window.known_page.add_button)
    write(person, "x" * 2001)
    person.until(lambda: "2,000" in editor.problem.text())
    assert len(editor.box.toPlainText()) == 2001
    write(person, "My PIN is 4821")
    person.until(lambda: editor.save_button.text() == "Save anyway")
    person.key(editor.box, Qt.Key.Key_Return)
    person.settle()
    assert person.known("pin") == []
    person.press(editor.save_button)
    person.until(lambda: person.known("pin"))


def test_what_waits_can_be_answered_in_the_window(person):
    held = story.play(person.call)[1]
    person.all_memories()
    person.until(lambda: person.window.tabs["waiting"].text() == "Waiting (1)" and listed(person))
    assert story.PLANT not in listed(person)
    person.press(person.window.tabs["waiting"])
    person.press(person.window.waiting_page.cards[held["id"]].yes_button)
    person.until(lambda: person.window.tabs["waiting"].text() == "Waiting")
    assert person.known("invoices")


def test_the_tray_has_a_badge_and_undo(person):
    def picture():
        return person.tray.icon().pixmap(22).toImage()

    person.settle()
    plain = picture()
    story.play(person.call)
    person.call("remember", text="Likes fish & chips")
    person.until(lambda: person.tray.review_action.text() == "1 waiting for your OK")
    assert picture() != plain
    person.until(lambda: person.tray.undo_action.text() == "Undo remembering “Likes fish && chips”")
    person.tray.undo_action.trigger()
    person.until(lambda: not person.tray.undo_action.isEnabled())
    assert person.known("chips") == []


def test_what_an_assistant_forgot_can_be_undone(person):
    person.call("forget", id=person.call("remember", text="Likes tea")["id"])
    person.until(lambda: person.tray.undo_action.text() == "Undo forgetting “Likes tea”")
    person.press(person.window.undo_bar.undo_button)
    person.until(lambda: person.known("tea"))


def test_an_edit_cannot_make_a_second_copy(person):
    person.call("remember", text="Likes tea")
    card = person.card_for(person.call("suggest", text="Likes figs"))
    person.press(card.edit_button)
    card.editor.box.setPlainText("Likes tea")
    person.press(card.editor.save_button)
    person.until(lambda: "already" in card.editor.problem.text())


def test_with_no_tray_and_no_notifications_the_card_itself_appears(person):
    story.play(person.call)
    person.until(person.popup.isVisible)


def test_only_a_save_in_other_words_gets_a_notice(person, monkeypatch):
    saves = []
    monkeypatch.setattr(notices_module.Notices, "note_saved", lambda _: saves.append(True))
    story.play(person.call)
    person.settle()
    assert saves == []
    person.call("remember", text="Likes tea")
    person.until(lambda: saves)


def test_the_recovery_code_is_offered_until_it_is_saved(person, launch):
    person.press(person.window.recovery_button)
    dialog = person.dialog()
    code = dialog.code.field.text()
    person.press(dialog.go_button)
    person.until(person.window.recovery_banner.isHidden)
    person.call("remember", text="Likes tea")

    person = launch(passphrase=None)
    page = person.window.locked_page
    person.press(page.code_button)
    page.code.setText("nonsense")
    person.press(page.go_button)
    person.until(lambda: "doesn't open" in page.problem.text())
    page.code.setText(code)
    person.press(page.go_button)
    person.until(page.repeated.isVisible)
    page.passphrase.setText("a new passphrase")
    page.repeated.setText("a new passphrase")
    person.press(page.go_button)
    person.until(person.window.known_page.isVisible)
    assert person.known("tea")


def test_with_no_keyring_a_passphrase_is_chosen_and_then_asked_for(launch):
    person = launch(passphrase=None)
    page = person.window.locked_page
    person.until(page.repeated.isVisible)
    for first, second, problem in (("short", "short", "at least"), ("long enough", "long enuff", "aren't the same")):
        page.passphrase.setText(first)
        page.repeated.setText(second)
        person.press(page.go_button)
        assert problem in page.problem.text()
    page.repeated.setText("long enough")
    person.press(page.go_button)
    person.until(person.window.known_page.isVisible)

    person = launch(passphrase=None)
    page = person.window.locked_page
    person.until(page.passphrase.isVisible)
    person.call("read", chat="c", text=story.PAGE, source="news.example", kind="web")
    page.passphrase.setText("long enough")
    person.key(page.passphrase, Qt.Key.Key_Return)
    person.until(person.window.known_page.isVisible)
    person.call("remember", chat="c", text="Markets were calm today")
    assert person.known("markets") == [("Markets were calm today", "outside")]


def test_an_unreadable_store_can_be_set_aside(home, launch):
    (home / "store.db").write_bytes(b"junk" * 999)
    person = launch()
    person.press(person.window.locked_page.aside_button)
    person.press(person.window.locked_page.go_button)
    person.until(person.window.known_page.isVisible)
    assert [path.read_bytes() for path in home.glob("set-aside-*/store.db")] == [b"junk" * 999]


def test_damage_is_reported(person, home, launch):
    person.call("remember", text="Likes tea")
    with closing(sqlite3.connect(home / "store.db")) as db, db:
        db.execute("DELETE FROM memories")
    person = launch()
    page = person.window.damage_page
    person.until(lambda: "1 record was damaged" in page.report.text())
    person.press(page.go_button)
    person.until(person.window.known_page.isVisible)
