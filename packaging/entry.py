"""Starts the bundle. PyInstaller's start-up hooks are slow, and one loads Qt, so each runs only where it is needed."""

import os
import sys

from conch_desktop.cli import main


def _opens_a_window(command: str) -> bool:
    from conch_desktop.bridge.launcher import has_screen

    return command == "demo" or (command[:1] in ("", "-") and has_screen())


command = "".join(sys.argv[1:2])
if command not in ("hook", "mcp"):
    with open(os.path.join(sys._MEIPASS, "startup-hooks.txt"), encoding="utf-8") as names:
        for name in names.read().split():
            if name != "pyi_rth_pyside6" or _opens_a_window(command):
                __import__(name)
main()
