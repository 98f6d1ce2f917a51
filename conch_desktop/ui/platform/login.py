"""Starting Conch when the person logs in. The system's own entry is the setting, so it is never out of step."""

import os
import plistlib
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from conch_desktop.core.i18n import tr
from conch_desktop.service.display import is_in_a_passing_place

_NAME = "conch-desktop"
# Task Manager turns an entry off here, with a first byte that is odd.
_APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def starts_at_login() -> bool:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError, IndexError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _APPROVED_KEY) as key:
            if winreg.QueryValueEx(key, _NAME)[0][0] % 2:
                return False
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, _NAME))
        return False
    with suppress(OSError):
        # A desktop's own settings turn an entry off with these.
        return {b"Hidden=true", b"X-GNOME-Autostart-enabled=false"}.isdisjoint(_entry().read_bytes().splitlines())
    return False


def start_at_login(command: Sequence[str] | None) -> None:
    """None turns it off. Raises OSError."""
    if sys.platform == "win32":
        import winreg

        with suppress(FileNotFoundError), winreg.CreateKey(winreg.HKEY_CURRENT_USER, _APPROVED_KEY) as key:
            winreg.DeleteValue(key, _NAME)
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            if command:
                winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))
            else:
                with suppress(FileNotFoundError):
                    winreg.DeleteValue(key, _NAME)
    elif command:
        if is_in_a_passing_place():
            raise OSError(0, tr("move Conch to your Applications folder first"))
        _entry().parent.mkdir(parents=True, exist_ok=True)
        _entry().write_bytes(_launch_agent(command) if sys.platform == "darwin" else _desktop_entry(command))
    else:
        _entry().unlink(missing_ok=True)


def _entry() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{_NAME}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "autostart", f"{_NAME}.desktop")


def _launch_agent(command: Sequence[str]) -> bytes:
    return plistlib.dumps({"Label": _NAME, "ProgramArguments": list(command), "RunAtLoad": True})


def _desktop_entry(command: Sequence[str]) -> bytes:
    """An argument is escaped twice: once as an argument, and once as the key's value."""
    as_argument = str.maketrans({'"': '\\"', "`": "\\`", "$": "\\$", "\\": "\\\\", "%": "%%"})
    as_value = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
    line = " ".join(f'"{argument.translate(as_argument)}"' for argument in command).translate(as_value)
    return os.fsencode(f"[Desktop Entry]\nType=Application\nName=Conch\nIcon={_NAME}\nExec={line}\nTerminal=false\n")
