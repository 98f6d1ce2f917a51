"""Where the socket is."""

import os
import sys

SOCKET_FILE = "conch.sock"
# The system's limit is 107 bytes on Linux and 103 on macOS.
LONGEST_PATH = 100


def socket_address(home: str) -> str:
    """`conch.sock` in `home`, which is a link when that path is too long; a named pipe on Windows."""
    if sys.platform == "win32":
        import hashlib

        return rf"\\.\pipe\conch-desktop-{hashlib.sha256(os.fsencode(os.path.normcase(home))).hexdigest()[:24]}"
    return os.path.join(home, SOCKET_FILE)


def is_too_long(path: str) -> bool:
    return sys.platform != "win32" and len(os.fsencode(path)) > LONGEST_PATH
