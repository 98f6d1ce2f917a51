from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from conch_desktop.app.parts import Conch
from conch_desktop.store.store import Store
from conch_desktop.ui.pages.settings.model import GET_IT
from conch_desktop.ui.platform import login
from conch_desktop.ui.shell import notices
from conch_desktop.ui.widgets.recovery import RecoveryCode
from conch_desktop.vault.keys.unlock import unlock
from tests.support.answers import add_own, set_option
from tests.support.process import PASSPHRASE


def test_each_step_does_its_job_and_it_is_shown_once(launch, tmp_path, monkeypatch):
    (tmp_path / ".codex").mkdir()
    (tmp_path / ".codex/AGENTS.md").write_text("- Keep commits small\n")
    person = launch(first_run=True)
    person.until(lambda: person.window.currentWidget() is not person.window.locked_page)
    welcome = person.window.welcome
    person.press(welcome.next_button)
    assert not welcome.next_button.isEnabled()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "code.txt"), ""))
    person.press(welcome.findChild(RecoveryCode).file_button)
    assert (tmp_path / "code.txt").read_text().strip() == person.desktop.actions.overview.unsaved_recovery_code
    welcome.code_is_saved.click()
    person.press(welcome.next_button)
    person.until(lambda: welcome.next_button.text() == GET_IT)
    assert "misses more planted" in welcome.model.state.text()
    person.press(welcome.next_button)  # the tests have no hub to fetch it from
    person.until(lambda: "check that you are online" in welcome.model.problem.text())
    assert welcome.next_button.text() == "Continue"
    person.press(welcome.next_button)
    person.until(lambda: welcome.assistants.rows)
    person.press(welcome.assistants.rows["codex"].connect_button)
    person.press(person.dialog().go_button)
    person.until((tmp_path / ".codex/config.toml").exists)
    person.press(welcome.next_button)
    assert welcome.scanner.scan_button.isVisible()
    person.press(welcome.next_button)
    person.press(welcome.found_button)
    person.until(lambda: person.dialog().go_button.text() == "Import 1 memory")
    person.press(person.dialog().go_button)
    bar = person.window.undo_bar
    person.until(lambda: bar.undo_button.isVisible() and bar.message.text() == "Imported 1 memory.")
    assert person.known("commits") == [("Keep commits small", "unverified")]
    person.press(welcome.next_button)
    welcome.login.click()
    assert login.starts_at_login()
    person.press(welcome.next_button)
    person.until(person.window.known_page.isVisible)

    person = launch(first_run=True)
    person.until(person.window.known_page.isVisible)
    assert not person.window.recovery_banner.isVisible()
    assert not person.desktop._reminder.isActive()


def test_pressing_enter_throughout_only_asks_for_the_model_and_the_reminders_stay(launch, monkeypatch):
    person = launch(first_run=True)
    window = person.window
    person.until(lambda: window.currentWidget() is not window.locked_page)
    for _ in range(8):
        person.key(window.focusWidget(), Qt.Key.Key_Return)
    person.until(window.recovery_banner.isVisible)
    assert not login.starts_at_login()
    assert person.tray.recovery_action.isVisible()
    topics = []
    monkeypatch.setattr(notices.Notices, "_show", lambda _, topic: topics.append(topic))
    person.desktop._reminder.setInterval(1)
    person.until(lambda: "recovery" in topics)


def test_after_a_restore_it_goes_on_and_never_shows_the_code_of_the_store_that_was_replaced(
    launch, tmp_path, monkeypatch
):
    (other := tmp_path / "other").mkdir()
    store = Store(other, unlock(other, PASSPHRASE))
    code = store.vault.unsaved_recovery_code
    add_own(store, "Likes tea"), set_option(store, "welcomed", True), store.vault.note_recovery_code_saved()
    store.close()
    elsewhere = Conch(other, PASSPHRASE, background=True)
    backup = elsewhere.desktop.actions.owner.backups.back_up().result()
    elsewhere.stop()

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(backup), ""))
    person = launch(first_run=True)
    person.until(lambda: person.window.currentWidget() is not person.window.locked_page)
    welcome = person.window.welcome
    person.press(welcome.restore_button)
    dialog = person.dialog()
    person.until(dialog.code.isVisible)
    dialog.code.setText(code)
    person.press(dialog.go_button)
    person.until(lambda: dialog.go_button.text() == "Restore")
    person.press(dialog.go_button)
    person.until(lambda: welcome.place.text() == "2 of 6")
    assert (welcome.isVisible(), welcome.model.isVisible(), bool(person.known("tea"))) == (True, True, True)
    person.press(welcome.skip_all_button)
    person.until(person.window.known_page.isVisible)
