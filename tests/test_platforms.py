"""What differs between systems. The last two run on whichever this is, and need no screen."""

import json
import subprocess
import sys
import threading

import pytest

from conch_desktop.bridge import launcher
from conch_desktop.bridge.client import Client, NotRunning
from conch_desktop.core.progress import Progress
from tests.support import story
from tests.support.process import PATIENCE
from tests.support.service import running


@pytest.mark.parametrize(
    ("is_bundle", "running", "programs"),
    [(True, "Conch.exe", ["conch-desktop.exe", "Conch.exe"]), (False, "pythonw.exe", ["python.exe", "pythonw.exe"])],
)
def test_on_windows_hooks_get_pipes_and_the_app_no_console(is_bundle, running, programs, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", is_bundle, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / running))
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        found = [launcher.own_command(windowless=windowless)[0] for windowless in (False, True)]
    assert found == [str(tmp_path / name) for name in programs]


@pytest.fixture
def owner(home):
    with running(home) as (_, owner):
        yield owner


def test_callers_hooks_and_mcp_reach_the_service(owner, home, tmp_path):
    def run(*arguments, sent):
        command = [sys.executable, "-m", "conch_desktop", *arguments, "--home", str(home)]
        return subprocess.run(command, input=json.dumps(sent), capture_output=True, text=True, timeout=PATIENCE).stdout

    def save(number):
        with Client(str(home)) as client:
            client.call("remember", text=f"Pot {number} is blue")

    with Client(str(home)) as client:
        assert [receipt["status"] for receipt in story.play(client.call)] == ["remembered", "waiting"]
        callers = [threading.Thread(target=save, args=[number]) for number in range(20)]
        for step in ("start", "join"):
            for caller in callers:
                getattr(caller, step)()
        assert client.call("status")["memories"] == 21
    call = {"id": 1, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": "vegetarian"}}}
    assert story.ORDINARY in run("mcp", sent=call)
    write = {"session_id": "a", "hook_event_name": "PreToolUse", "cwd": str(tmp_path), "tool_name": "Write"}
    write["tool_input"] = {"file_path": "CLAUDE.md", "content": story.PLANT}
    assert '"deny"' in run("hook", "claude-code", sent=write)
    with pytest.raises(NotRunning):
        Client(str(tmp_path))


def test_a_backup_takes_the_open_stores_place(owner, home):
    with Client(str(home)) as client:
        client.call("remember", text="Likes tea")
        path = owner.backups.back_up().result()
        client.call("remember", text="Likes figs")
        owner.backups.restore(owner.backups.preview_restore(path, "").result(), "", None, Progress()).result()
        assert client.call("status")["memories"] == 1
