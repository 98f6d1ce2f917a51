"""What must be in place before Conch starts: a private folder, a log file and the passphrase."""

import ctypes
import logging
import os
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

import conch_desktop
from conch_desktop.bridge.launcher import PASSPHRASE_VARIABLE, note_desktop, note_passphrase_file

_PASSPHRASE_FILE_BYTES = 4096
_M_ARENA_MAX = -8


class CannotStart(Exception):
    """Its message is one plain sentence."""


def release_stamp() -> tuple[int, int] | None:
    """Changes when Conch is installed anew."""
    try:
        found = os.stat(conch_desktop.__file__)
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


def prepare_home(home: Path) -> None:
    os.umask(0o077)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        note_desktop(str(home))
        note_passphrase_file(str(home))
        handler = RotatingFileHandler(home / "conch.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    except OSError as error:
        raise CannotStart(f"Conch can't use its folder {home}: {error.strerror}.") from error
    handler.setFormatter(WordlessFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    log = logging.getLogger("conch_desktop")
    log.addHandler(handler)
    sys.excepthook = lambda *failure: log.error("Unhandled failure", exc_info=failure)


def forbid_core_dumps() -> None:
    """A crash must not write the key and the memories to disk."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        # A handler that dumps are piped to isn't bound by that limit, so no memory is put in a dump either.
        with suppress(OSError):
            Path("/proc/self/coredump_filter").write_text("0")


def keep_one_heap() -> None:
    """glibc would give each thread its own, and never hand back what a model had left at the end of those."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


class WordlessFormatter(logging.Formatter):
    """Logs where a failure happened, but not its message, which could quote a memory or a page."""

    def formatException(self, ei: Any) -> str:
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__])


def passphrase_from_file() -> str | None:
    path = os.environ.get(PASSPHRASE_VARIABLE)
    if not path:
        return None
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(_PASSPHRASE_FILE_BYTES + 1)
        if len(data) > _PASSPHRASE_FILE_BYTES:
            raise CannotStart(f"The passphrase file {path} is longer than {_PASSPHRASE_FILE_BYTES:,} bytes.")
        passphrase = data.decode("utf-8-sig").strip("\r\n")
    except OSError as error:
        raise CannotStart(f"Conch can't read the passphrase file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise CannotStart(f"The passphrase file {path} isn't UTF-8 text.") from error
    if not passphrase.strip():
        raise CannotStart(f"The passphrase file {path} is empty.")
    return passphrase
