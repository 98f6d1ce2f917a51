"""Who is at the other end of a connection."""

import os
import socket
import struct
import sys
from typing import Any

_MACOS_SOL_LOCAL, _MACOS_LOCAL_PEERCRED, _MACOS_XUCRED_BYTES = 0, 1, 76


def is_this_user(peer: socket.socket | None, pipe: Any = None) -> bool:
    if sys.platform == "win32":
        from conch_desktop.bridge.windows_pipe import is_this_users

        return pipe is not None and is_this_users(pipe.fileno(), "GetNamedPipeClientProcessId")
    if peer is None:
        return False
    try:
        if sys.platform == "linux":
            credentials = peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        else:
            credentials = peer.getsockopt(_MACOS_SOL_LOCAL, _MACOS_LOCAL_PEERCRED, _MACOS_XUCRED_BYTES)
    except OSError:
        return False
    # The user id is the second field of both ucred and xucred.
    return bool(struct.unpack_from("II", credentials)[1] == os.getuid())


def process_of(peer: socket.socket | None) -> int:
    """Its id as Conch sees it, or 0. Only on Linux can that differ from the id that the process knows: in a sandbox."""
    if sys.platform == "linux" and peer is not None:
        return int(struct.unpack_from("I", peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0])
    return 0
