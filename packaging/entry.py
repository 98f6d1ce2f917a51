"""Starts the bundle. PyInstaller's start-up hooks load Qt, so they run here, and not for `hook` and `mcp`."""

import os
import sys

if sys.argv[1:2] not in (["hook"], ["mcp"]):
    with open(os.path.join(sys._MEIPASS, "startup-hooks.txt"), encoding="utf-8") as names:
        for name in names.read().split():
            __import__(name)

from conch_desktop.cli import main

main()
