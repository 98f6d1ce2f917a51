import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from conch_desktop.bridge.client import CallError


def test_connect_in_one_click_report_silent_hooks_block_and_disconnect(person, tmp_path):
    (tmp_path / ".codex").mkdir()
    page = person.window.assistants_page.list
    person.press(person.window.tabs["assistants"])
    person.until(lambda: page.rows)
    row = page.rows["codex"]
    person.until(row.isVisible)
    assert [name for name, shown in page.rows.items() if shown.isVisible()] == ["codex"]

    person.press(row.connect_button)
    dialog = person.dialog()
    assert ("what you type and what it reads" in dialog.about.text(), dialog.change.isVisible()) == (True, False)
    person.press(dialog.details_button)
    assert dialog.change.isVisible()
    assert "+ [mcp_servers.conch]" in dialog.change.toPlainText()
    assert not (tmp_path / ".codex/config.toml").exists()
    person.press(dialog.go_button)
    person.until(lambda: "trust" in row.summary.text())
    assert row.summary.text().startswith("Set up, but not heard from yet.")

    person.call("internal.tool", tool="recall", arguments={"query": "a"}, client="codex-mcp-client", connection="c")
    person.until(lambda: "hooks don't fire" in row.summary.text())
    assert row.times.text() == "Last read just now"

    person.key(row.access, Qt.Key.Key_End)
    person.settle()
    with pytest.raises(CallError, match="blocked"):
        person.call("recall", query="a", client="codex")

    person.press(row.connect_button)
    person.press(person.dialog().go_button)
    person.until(lambda: not any((tmp_path / ".codex").iterdir()))


def test_any_other_assistant_gets_a_snippet_and_once_it_calls_a_row_with_permissions(person):
    page = person.open("assistants").list
    person.press(page.other_button)
    person.press(person.dialog().go_button)
    server = json.loads(QApplication.clipboard().text())["mcpServers"]["conch"]
    assert server["args"][-3:] == ["mcp", "--home", str(person.home)]

    person.call("internal.tool", tool="recall", arguments={}, client="Orbit Notes", connection="c")
    person.until(lambda: "Orbit Notes" in page.rows and page.rows["Orbit Notes"].access.isVisible())
    assert not page.rows["Orbit Notes"].connect_button.isVisible()
    person.key(page.rows["Orbit Notes"].access, Qt.Key.Key_End)
    person.settle()
    with pytest.raises(CallError, match="blocked"):
        person.call("recall", client="Orbit Notes")


def test_a_local_server_that_relays_to_a_cloud_is_said_to(person):
    section = person.settings("models").second_look
    person.press(section.set_up_button)
    for model, leaves in (("qwen3:4b", False), ("gpt-oss:120b-cloud", True)):
        section.model.setText(model)
        assert section.leaves.text().startswith("This leaves your computer") is leaves


def test_a_pasted_topic_address_is_taken_apart(person):
    section = person.settings("general").phone
    person.press(section.set_up_button)
    section.url.setText("https://ntfy.example/my-alerts")
    assert section._entered() == {"url": "https://ntfy.example", "topic": "my-alerts"}
