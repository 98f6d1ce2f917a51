import pytest
from PySide6.QtCore import Qt

from conch_desktop.bridge.client import CallError
from conch_desktop.ui.assistants_page import ChangeDialog


def test_connect_in_one_click_report_silent_hooks_block_and_disconnect(person, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    (tmp_path / ".codex").mkdir()
    page = person.window.assistants_page
    row = page.rows["codex"]
    person.press(person.window.assistants_tab)
    assert [name for name, shown in page.rows.items() if shown.isVisible()] == ["codex"]

    person.press(row.connect_button)
    dialog = row.findChild(ChangeDialog)
    assert "+ [mcp_servers.conch]" in dialog.change.toPlainText()
    assert not (tmp_path / ".codex/config.toml").exists()
    person.press(dialog.go_button)
    assert "trust" in row.summary.text()

    person.call("internal.tool", tool="recall", arguments={"query": "a"}, client="codex-mcp-client", connection="c")
    person.until(lambda: "hooks don't fire" in row.summary.text())
    assert row.times.text() == "Last read just now"

    person.key(row.access, Qt.Key.Key_End)
    person.settle()
    with pytest.raises(CallError, match="blocked"):
        person.call("recall", query="a", client="codex")

    person.press(row.connect_button)
    person.press(row.findChildren(ChangeDialog)[-1].go_button)
    assert list((tmp_path / ".codex").iterdir()) == []
