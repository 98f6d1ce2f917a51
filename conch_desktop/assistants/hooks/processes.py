"""The processes above a hook. Most clients don't say whether a person is present, so their command line has to."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

import psutil

from conch_desktop.core.untrusted import Fields

_ANCESTORS = 4  # on Windows a program's launcher is a process too


def callers_of(pid: int) -> Iterator[Fields]:
    """Nearest first: each one's command line, and whether it reads a terminal."""
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid) if pid > 0 else None
        for _ in range(_ANCESTORS):
            if process := process and process.parent():
                yield Fields({"command": process.cmdline(), "at_terminal": _reads_a_terminal(process)})


def _reads_a_terminal(process: psutil.Process) -> bool:
    if sys.platform == "linux":
        return os.readlink(f"/proc/{process.pid}/fd/0").startswith(("/dev/pts/", "/dev/tty"))
    if sys.platform == "win32":
        return True  # nothing tells, so there only its options do
    return process.terminal() is not None
