"""Owns the socket's path, and accepts this user's connections."""

import os
import sys
import tempfile
from contextlib import suppress

from PySide6.QtCore import QObject, Slot
from PySide6.QtNetwork import QLocalServer

from conch_desktop.bridge.address import SOCKET_FILE, is_too_long, socket_address
from conch_desktop.server.connection import Answer, Connection
from conch_desktop.server.peers import is_this_user
from conch_desktop.server.rpc import PAST_LIMIT, error_line

MOST_CONNECTIONS = 512
_SHORT_FOLDER_PREFIX = "conch-"


class Listener(QObject):
    def __init__(self, home: str, answer: Answer, parent: QObject | None = None) -> None:
        """Call only while holding the instance lock, since it takes over the path. Raises OSError."""
        super().__init__(parent)
        self._answer = answer
        self._address = socket_address(home)
        self._connections: set[Connection] = set()
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.setListenBacklogSize(MOST_CONNECTIONS)
        self._server.newConnection.connect(self._accept)
        _allow_enough_files()
        _remove_socket(self._address)
        path = _short_path() if is_too_long(self._address) else self._address
        if not self._server.listen(path):
            raise OSError(self._server.errorString())
        if path != self._address:
            os.symlink(path, self._address)

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
        self._server.close()
        _remove_socket(self._address)

    @Slot()
    def _accept(self) -> None:
        while self._server.hasPendingConnections():
            socket = self._server.nextPendingConnection()
            if is_this_user(socket.socketDescriptor()):
                if len(self._connections) < MOST_CONNECTIONS:
                    self._connections.add(Connection(socket, self._answer, self._connections.discard, self))
                    continue
                socket.write(error_line(None, PAST_LIMIT, f"Conch takes {MOST_CONNECTIONS} connections at once."))
                socket.flush()
            socket.abort()
            socket.deleteLater()


def _allow_enough_files() -> None:
    """Each connection takes two, and macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4 * MOST_CONNECTIONS), hard))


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
