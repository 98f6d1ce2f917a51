"""What differs between systems. The last two run on whichever this is, and need no screen."""

import json
import subprocess
import sys
import threading

import pytest

from conch_desktop.bridge import launcher
from conch_desktop.bridge.client import Client, NotRunning
from conch_desktop.gate import restoring
from conch_desktop.rpc.host import Host
from conch_desktop.vault.keys.unlock import unlock_with_passphrase
from tests.support import story
from tests.support.process import PASSPHRASE, PATIENCE, wait_for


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
def host(home):
    results = []
    host = Host(home, lambda news, *details: results.append(details[1]) if news == "finished" else None)
    host.start(None)
    host.offer(unlock_with_passphrase(home, PASSPHRASE))

    def do(job):
        host.post(job, None)
        return wait_for(lambda: results).pop()

    host.do = do
    host.has_tried_to_open.wait(PATIENCE)  # a named pipe is there only from then on
    yield host
    host.stop()


def test_callers_hooks_and_mcp_reach_the_service(host, home, tmp_path):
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


def test_a_backup_takes_the_open_stores_place(host, home):
    with Client(str(home)) as client:
        client.call("remember", text="Likes tea")
        path, view = host.do(lambda service: service.backups.back_up()), host.do(lambda service: service.store.view())
        client.call("remember", text="Likes figs")
        host.replace_store(
            restoring.stage(home, restoring.preview(path, view.key, view), view.slots, view, 2e9), view.key
        )
        wait_for(lambda: client.call("status")["memories"] == 1)
