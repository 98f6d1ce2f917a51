import json

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from conch_desktop.ui.pages.settings.level import LoweringDialog
from conch_desktop.ui.pages.transfer.restore import RestoreDialog
from tests.store.test_formats import SMALL_BACKUP, SMALL_CODE
from tests.support.process import PASSPHRASE
from tests.support.story import PLANT


def plan_shown(person):
    dialog = person.dialog()
    person.until(dialog.plan.isVisible)
    return dialog, dialog.plan


def test_a_dropped_file_gives_a_plan_and_one_undo_takes_it_all_back(person, tmp_path):
    (file := tmp_path / "list.txt").write_text(f"- Likes tea\n- {PLANT}\n- Has a cat\n- " + "Bees hum. " * 250)
    (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(str(file))])
    no_keys = Qt.KeyboardModifier.NoModifier
    person.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, no_keys)
    )
    dialog, plan = plan_shown(person)
    assert ("where invoices go" in plan.why.text(), dialog.go_button.text()) == (True, "Import 2 memories")
    plan.list.selectRow(1)
    person.key(plan.list, Qt.Key.Key_Space)
    person.press(plan.split_button)
    person.until(lambda: dialog.go_button.text() == "Import 4 memories")
    plan.list.selectRow(3)
    person.key(plan.list, Qt.Key.Key_Space)
    plan.list.selectRow(4)
    person.press(plan.edit_button)
    plan.box.setPlainText("Has a dog")
    person.press(plan.edit_button)
    person.until(lambda: plan.list.items[4].offer.text == "Has a dog")
    assert person.call("status")["memories"] == 0
    person.press(dialog.go_button)
    person.until(lambda: person.window.undo_bar.message.text() == "Imported 3 memories.")
    assert person.known("dog tea invoices") == [("Has a dog", "unverified")]
    person.press(person.window.undo_bar.undo_button)
    person.until(lambda: person.call("status")["memories"] == 0)


def test_what_is_found_and_what_is_pasted_share_a_plan_and_a_broken_paste_is_named(person, tmp_path):
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/CLAUDE.md").write_text("- Always run the tests\n")
    person.press(person.window.known_page.import_button)
    dialog = person.dialog()
    person.until(lambda: dialog.found.ticks)
    next(iter(dialog.found.ticks.values())).click()
    dialog.pasted.setPlainText('{"results": [')
    person.press(dialog.go_button)
    person.until(lambda: "Pasted text, line 1" in dialog.problem.text())
    dialog.pasted.setPlainText("Likes tea")
    person.press(dialog.go_button)
    assert [item.offer.text for item in plan_shown(person)[1].list.items] == ["Always run the tests", "Likes tea"]


def test_the_command_opens_the_plan_and_imports_nothing(person, tmp_path):
    (tmp_path / "list.txt").write_text("Likes tea")
    person.call("internal.import", path=str(tmp_path / "list.txt"))
    assert (len(plan_shown(person)[1].list.items), person.call("status")["memories"]) == (1, 0)


def restore(person, path):
    dialog = RestoreDialog(path, person.desktop.actions, person.window)
    dialog.open()
    person.until(lambda: dialog.about.text() != "Reading it…")
    return dialog


def test_a_restore_is_previewed_and_turning_the_check_down_takes_the_passphrase(person, tmp_path):
    actions, settings = person.desktop.actions, person.settings("backups")
    person.call("remember", text="Likes tea")
    actions.set_option("level", "watch", person.no_reply)
    (tmp_path / "drive").mkdir()
    settings.backups.use_folder(str(tmp_path / "drive"))
    person.until(lambda: "Backed up" in settings.backups.problem.text())
    actions.set_option("level", "standard", person.no_reply)
    person.call("remember", text="Has a cat")
    settings.export.export("json", tmp_path / "out.json")
    person.until(lambda: "Exported" in settings.export.problem.text())
    assert len(json.loads((tmp_path / "out.json").read_text())["memories"]) == 2

    dialog = restore(person, next((tmp_path / "drive").iterdir()))
    assert "1 memory that you have now isn't in it" in dialog.about.text()
    assert "turn the check down to Watch" in dialog.about.text()
    person.press(dialog.go_button)
    lowering = next(d for d in person.window.findChildren(LoweringDialog) if d.isVisible())
    lowering.proof.setText(PASSPHRASE)
    person.press(lowering.go_button)
    person.until(lambda: actions.overview.options.level == "watch")
    assert person.known("tea cat") == [("Likes tea", "unverified")]
    assert len(list(person.home.parent.rglob("*before-restor*"))) == 1


def test_another_computers_backup_takes_its_code(person):
    dialog = restore(person, SMALL_BACKUP)
    for code, outcome in (
        ("WRONG", dialog.problem.isVisible),
        (SMALL_CODE, lambda: "It has" in dialog.about.text()),
    ):
        dialog.code.setText(code)
        person.press(dialog.go_button)
        person.until(outcome)
    person.press(dialog.go_button)
    person.until(lambda: person.known("vegetarian"))
