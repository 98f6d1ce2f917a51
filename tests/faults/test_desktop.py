"""The tray and the notification service coming and going. tests/journeys/test_keyring.py does the keyring."""

import json
import shutil
import subprocess

import pytest

from conch_desktop.bridge.client import CallError
from tests.support import story
from tests.support.isolation import IN_CI
from tests.support.model import real_model
from tests.support.process import COMMAND, PATIENCE, wait_for


def test_with_no_tray_and_no_notifications_the_card_comes_by_itself_and_the_tray_may_return(desk, desk_app):
    for part in ("trayer", "dunst"):
        desk.stop(part)
    app = desk_app.start("--background")
    story.play(app.call)
    desk.window("Conch asks")
    assert not desk.find_window("Conch")
    for _ in range(2):
        app.call("remember", text=f"Pot {_} is blue")
        desk.start_tray()
        desk.undo_in_the_tray(until=lambda: not app.recalled("pot"))
        desk.stop("trayer")


def test_with_no_keyring_at_the_first_run_a_passphrase_is_chosen(desk, desk_app):
    desk.stop_keyring()
    app = desk_app.start("--background", state="locked")
    desk.focus("Conch")
    with pytest.raises(CallError, match="passphrase"):
        app.call("remember", text="Likes tea")
    desk.type("a long phrase\ta long phrase")
    desk.keys("Return")
    app.wait_until("ready")


def test_a_whole_journey_opens_no_network_connection_and_logs_no_words(make_app, tmp_path):
    if not shutil.which("strace"):
        (pytest.fail if IN_CI else pytest.skip)("watching for connections takes strace")
    app, traces = make_app(), tmp_path / "traces"
    traces.mkdir()
    app.command = str(tmp_path / "traced")
    with open(app.command, "w") as script:
        script.write(f'#!/bin/sh\nexec strace -D -f --seccomp-bpf -e trace=socket -o {traces}/$$ {COMMAND} "$@"\n')
    subprocess.run(["chmod", "+x", app.command], env=app.env, check=True, timeout=PATIENCE)
    app.start()
    app.run("model", "use", str(real_model()))
    hook = {"session_id": "a", "hook_event_name": "UserPromptSubmit", "prompt": story.TYPED}
    call = {"id": 1, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": "meat"}}}
    story.play(app.call)
    (app.folder / "CLAUDE.md").write_text(story.PLANT)
    assert "vegetarian" in app.run("hook", "claude-code", stdin=json.dumps(hook)).stdout
    wait_for(lambda: "vegetarian" in app.run("mcp", stdin=json.dumps(call)).stdout, "search by meaning")
    for arguments in (
        "connect codex -y",
        "review",
        "export",
        "doctor --repair",
        "scan {0}",
        "import {0}",
        "backup {0}x",
    ):
        assert app.run(*arguments.format(app.folder / "CLAUDE.md").split()).returncode == 0
    assert app.stop() == 0
    opened = "".join(trace.read_text() for trace in traces.iterdir())
    assert ("AF_UNIX" in opened, "AF_INET" in opened) == (True, False)
    # onnxruntime would queue reports for its maker there, and send them later than this test looks.
    assert not list(app.folder.rglob("Microsoft"))
    logged = (app.home / "conch.log").read_text() + app.output
    assert not any(word in logged for word in ("vegetarian", "nvoices", "Markets", "news"))
