import json
import plistlib
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from conch_desktop.ui.platform import login
from tests.support.isolation import move_home
from tests.support.process import wait_for

AWKWARD = 'my "conch" $HOME `x` \\ 100% é'


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)


def test_a_real_launcher_starts_the_linux_entry_with_the_same_arguments(tmp_path):
    seen, entry = tmp_path / "seen", tmp_path / ".config/autostart/conch-desktop.desktop"
    script = f"import json, sys, pathlib; pathlib.Path({str(seen)!r}).write_text(json.dumps(sys.argv[1:]))"
    login.start_at_login([sys.executable, "-c", script, "--home", AWKWARD])
    assert login.starts_at_login()
    subprocess.run(["gio", "launch", entry], check=True)
    assert json.loads(wait_for(lambda: seen.exists() and seen.read_text())) == ["--home", AWKWARD]
    entry.write_text(entry.read_text() + "Hidden=true\n")
    assert not login.starts_at_login()
    login.start_at_login(None)
    assert not entry.exists()


def test_the_macos_entry_is_a_launch_agent(tmp_path, monkeypatch):
    monkeypatch.setattr(login, "sys", SimpleNamespace(platform="darwin"))
    login.start_at_login(["/bin/conch", AWKWARD])
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/conch-desktop.plist").read_bytes())
    assert (agent["ProgramArguments"], agent["RunAtLoad"], login.starts_at_login()) == (
        ["/bin/conch", AWKWARD],
        True,
        True,
    )


def test_the_windows_entry_is_a_quoted_run_value(monkeypatch):
    monkeypatch.setattr(login, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "winreg", registry := MagicMock())
    login.start_at_login([r"C:\Program Files\conch.exe", "--background"])
    assert registry.SetValueEx.call_args.args[-1] == r'"C:\Program Files\conch.exe" --background'


def test_the_entrys_command_starts_the_app_in_that_folder(make_app):
    app = make_app()
    del app.env["CONCH_HOME"]
    assert app.start("--background", "--home", str(app.home)).call("status")["state"] == "ready"
