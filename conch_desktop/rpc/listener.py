"""Owns the socket's path, and accepts this user's connections."""

import asyncio
import os
import socket
import sys
import tempfile
from contextlib import suppress
from functools import partial
from typing import Any

from conch_desktop.bridge.address import SOCKET_FILE, is_too_long, socket_address
from conch_desktop.rpc.connection import MOST_CONNECTIONS, Answerer, Connection

_SHORT_FOLDER_PREFIX = "conch-"


class Listener:
    """The listening socket, or the named pipe on Windows."""

    def __init__(self, home: str, answer: Answerer) -> None:
        """Call only while holding the instance lock, since it takes over the path. Raises OSError.

        Callers can connect from now on, and are answered once `accept` has run.
        """
        self._address = socket_address(home)
        self._connections: set[Connection] = set()
        self._connect = partial(Connection, answer, self._connections)
        self._servers: list[Any] = []
        if sys.platform != "win32":
            _allow_enough_files()
            _remove_socket(self._address)
            path = _short_path() if is_too_long(self._address) else self._address
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.bind(path)
            os.chmod(path, 0o600)  # nobody can connect before `listen`
            self._socket.listen(MOST_CONNECTIONS)
            if path != self._address:
                os.symlink(path, self._address)

    async def accept(self) -> None:
        loop: Any = asyncio.get_running_loop()
        if sys.platform == "win32":
            self._servers = await loop.start_serving_pipe(self._connect, self._address)
        else:
            self._servers = [await loop.create_unix_server(self._connect, sock=self._socket, backlog=MOST_CONNECTIONS)]

    def close(self) -> None:
        _remove_socket(self._address)
        for closable in (*self._servers, *self._connections):
            closable.close()


def _allow_enough_files() -> None:
    """Each connection takes one, and macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * MOST_CONNECTIONS), hard))


def _short_path() -> str:
    room = os.path.join(f"{_SHORT_FOLDER_PREFIX}12345678", SOCKET_FILE)
    for base in (os.environ.get("XDG_RUNTIME_DIR", ""), tempfile.gettempdir(), "/tmp"):
        if os.path.isdir(base) and not is_too_long(os.path.join(base, room)):
            return os.path.join(tempfile.mkdtemp(prefix=_SHORT_FOLDER_PREFIX, dir=base), SOCKET_FILE)
    raise OSError("no folder has a path short enough for a socket")


def _remove_socket(address: str) -> None:
    if sys.platform == "win32":
        return
    if os.path.islink(address):
        target = os.readlink(address)
        folder, name = os.path.split(target)
        if name == SOCKET_FILE and os.path.basename(folder).startswith(_SHORT_FOLDER_PREFIX):
            with suppress(OSError):
                os.unlink(target)
            with suppress(OSError):
                os.rmdir(folder)
    with suppress(FileNotFoundError):
        os.unlink(address)
