from contextlib import closing

import pytest
from PySide6.QtCore import Qt

from conch_desktop.bridge.client import CallError
from conch_desktop.ui.platform import clipboard
from conch_desktop.ui.shell import actions, notices
from conch_desktop.ui.shell.window import USUAL_SIZE
from conch_desktop.vault.database import open_database
from conch_desktop.vault.keys import key_slots
from tests.support.model import other_model
from tests.support.process import PASSPHRASE


def test_a_preference_set_here_reaches_the_block(person):
    person.key(person.settings("memory").preferences.choices["units"], Qt.Key.Key_Down)
    person.until(lambda: "The user prefers: metric units." in person.call("context")["block"])


def test_the_model_is_chosen_here_and_a_failure_is_said(person, tmp_path):
    section = person.settings("models").model
    section.use_folder(str(tmp_path))
    person.until(lambda: "no .onnx file" in section.problem.text())
    person.press(section.get_button)
    person.press(section.cancel_button)
    person.until(section.get_button.isVisible)
    section.use_folder(str(other_model()))
    person.until(lambda: "by meaning, with the model in" in section.state.text())
    assert person.call("status")["search"] == "meaning"


def test_a_memory_shows_its_history_and_who_saw_it_and_can_be_pinned(person):
    page = person.all_memories()
    old = person.call("remember", text="Lives in Leeds")
    person.call("remember", text="Lives in York", replaces=old["id"])
    person.call("recall", query="york", client="codex")
    person.until(lambda: [memory.text for memory in page.list.items] == ["Lives in York"])
    page.list.selectRow(0)
    person.until(lambda: page.detail.shown.text.text() == "Codex, just now")
    assert page.detail.history.text.text() == "“Lives in Leeds”, until just now"
    person.choose("Pin")
    person.until(lambda: page.list.items[0].pinned)


def test_a_pause_saves_nothing_still_recalls_and_ends_by_itself(person, monkeypatch):
    person.call("remember", text="Likes tea")
    section = person.settings("general").pause
    person.press(section.button)
    person.until(lambda: person.tray.pause_action.text() == "Resume remembering")
    with pytest.raises(CallError, match="paused") as refusal:
        person.call("remember", text="Likes figs")
    assert (refusal.value.code, len(person.known("likes"))) == (-32006, 1)
    person.tray.pause_action.trigger()
    person.until(lambda: section.button.text() == "Pause for an hour")
    monkeypatch.setattr(actions, "PAUSE_SECONDS", 1)
    person.press(section.button)
    person.until(lambda: person.desktop.actions.overview.options.paused_until)
    person.until(lambda: person.window.state.text() == "● On guard")
    assert person.call("remember", text="Likes figs")["status"] == "remembered"


def test_notices_can_be_turned_off_and_the_badge_stays(person, monkeypatch):
    shown, pushed = [], []
    monkeypatch.setattr(notices.Notices, "_show", lambda _, topic: shown.append(topic))
    person.desktop.notices.push_wanted.connect(lambda *_: pushed.append(True))
    for switch in person.settings("general").notices.switches.values():
        switch.click()
    person.until(lambda: not person.desktop.notices.options.notify_saved)
    person.call("remember", text="Likes tea")
    person.call("suggest", text="Likes figs")
    person.until(lambda: pushed)
    assert (shown, person.desktop.notices._batch.isActive()) == ([], False)
    assert person.tray.review_action.text() == "1 waiting for your OK"


def test_the_old_recovery_code_works_until_the_new_one_is_saved(person, home):
    def opens(code):
        with closing(open_database(home / "store.db")) as db:
            return key_slots.key_from_recovery_code(key_slots.read_slots(db)["recovery"], code) is not None

    old, section = person.desktop.actions.overview.unsaved_recovery_code, person.settings("backups").recovery
    person.press(section.button)
    person.press(person.dialog().cancel_button)
    person.settle()
    assert opens(old)
    person.press(section.button)
    new = person.dialog().code.field.text()
    person.dialog().passphrase.setText(PASSPHRASE)
    person.press(person.dialog().go_button)
    person.until(lambda: "in force" in section.problem.text())
    assert (opens(old), opens(new)) == (False, True)
    person.until(lambda: not person.window.recovery_banner.isVisible())


def test_the_passphrase_is_changed_only_by_one_who_knows_it(person, launch):
    person.call("remember", text="Likes tea")
    section = person.settings("backups").passphrase
    person.press(section.button)
    dialog = person.dialog()
    for field, typed in (
        (dialog.present, "a guess"),
        (dialog.new, "a newer passphrase"),
        (dialog.repeated, "a newer passphrase"),
    ):
        field.setText(typed)
    person.press(dialog.go_button)
    person.until(lambda: "doesn't open" in dialog.problem.text())
    dialog.present.setText(PASSPHRASE)
    person.press(dialog.go_button)
    person.until(lambda: "is changed" in section.problem.text())

    person = launch()
    person.until(person.window.locked_page.isVisible)
    person = launch("a newer passphrase")
    person.until(person.window.known_page.isVisible)
    assert person.known("tea") == [("Likes tea", "unverified")]


def test_a_copied_recovery_code_is_marked_as_secret_and_then_cleared(person, qapp, monkeypatch):
    monkeypatch.setattr(clipboard, "CLEAR_MS", 1)
    person.press(person.settings("backups").recovery.button)
    code = person.dialog().code
    code.copy_button.click()
    copied = qapp.clipboard().mimeData()
    assert (copied.text(), copied.data("x-kde-passwordManagerHint")) == (code.field.text(), b"secret")
    person.until(lambda: not qapp.clipboard().text())


def test_no_page_of_settings_needs_scrolling_at_the_usual_size(person):
    person.window.resize(USUAL_SIZE)
    person.window.recovery_banner.hide()
    for name in person.open("settings").tabs:
        shown = person.settings(name).pages.currentWidget()
        person.until(lambda shown=shown: shown.widget().height() <= shown.viewport().height())


def test_a_desktop_that_refuses_the_shortcut_is_said_to(person):
    switch = person.settings("general").starting.shortcut
    switch.tick.click()
    person.until(lambda: "conch-desktop quick" in switch.note.text())
    switch.tick.click()
    person.until(lambda: "conch-desktop quick" not in switch.note.text())
