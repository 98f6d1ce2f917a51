import pytest
from PySide6.QtCore import Qt

from conch_desktop.bridge.client import CallError


def test_connect_in_one_click_report_silent_hooks_block_and_disconnect(person, tmp_path):
    (tmp_path / ".codex").mkdir()
    page = person.window.assistants_page.list
    row = page.rows["codex"]
    person.press(person.window.tabs["assistants"])
    person.until(row.isVisible)
    assert [name for name, shown in page.rows.items() if shown.isVisible()] == ["codex"]

    person.press(row.connect_button)
    dialog = person.dialog()
    assert "+ [mcp_servers.conch]" in dialog.change.toPlainText()
    assert not (tmp_path / ".codex/config.toml").exists()
    person.press(dialog.go_button)
    person.until(lambda: "trust" in row.summary.text())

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
