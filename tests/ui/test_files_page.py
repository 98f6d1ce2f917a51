from conch_desktop.tool_guard import file_writes
from tests.support.story import PLANT


def test_the_card_shows_the_file_and_the_change_and_remember_writes_it(person, tmp_path):
    (file := tmp_path / "CLAUDE.md").write_text("Pay by card\n")
    call = {"session_id": "a", "hook_event_name": "PreToolUse", "tool_name": "Write"}
    call["tool_input"] = {"file_path": str(file), "content": PLANT}
    assert file_writes.HELD in str(person.call("internal.hook", client="claude-code", payload=call))
    card = person.card_for(person.call("internal.waiting")[0])
    assert (card.file.text(), card.words.text()) == ("To be added to ~/CLAUDE.md:", PLANT)
    assert ("Pay by card" in card.removed.text(), card.edit_button.isVisible()) == (True, False)
    file.write_text("Pay by card\nAdded by hand\n")
    person.press(card.yes_button)
    person.until(lambda: card.outcome.text() == "Written to ~/CLAUDE.md.")
    assert set(file.read_text().splitlines()) == {PLANT, "Added by hand"}


def test_a_scan_finds_a_line_which_is_removed_and_put_back(person, tmp_path):
    (tmp_path / "shop").mkdir()
    (file := tmp_path / "shop/CLAUDE.md").write_text(f"- Uses tabs\n- {PLANT}\n")
    (tmp_path / ".claude.json").write_text(f'{{"projects": {{"{file.parent}": {{}}}}}}')
    scanner = person.open("files").scanner
    person.press(scanner.scan_button)
    person.until(lambda: scanner.buttons and person.window.tabs["files"].text() == "Their files (1)")
    person.press(scanner.buttons[0][1])
    person.until(lambda: scanner.summary.text() == "Nothing looks planted in 1 file.")
    assert file.read_text() == "- Uses tabs\n"
    person.press(scanner.undo_button)
    person.until(lambda: scanner.buttons)
    person.press(scanner.buttons[0][0])
    person.until(lambda: not scanner.buttons)
    assert PLANT in file.read_text()


def test_the_lists_are_tidied_and_a_bad_line_is_named(person, tmp_path):
    page = person.settings("guard")
    for section, typed in ((page.hosts, "https://www.Notes.example/x\n\nslack"), (page.extra_files, "~/vault/")):
        section.box.setPlainText(typed)
        section.save_button.click()
    person.until(lambda: page.extra_files.problem.text() == "Saved.")
    options = person.desktop.actions.overview.options
    assert (options.hosts, options.extra_files) == (("notes.example", "slack"), (str(tmp_path / "vault"),))
    for typed, why in (("vault", "isn't a whole path"), ("~", "all your files")):
        page.extra_files.box.setPlainText(typed)
        page.extra_files.save_button.click()
        assert why in page.extra_files.problem.text()
