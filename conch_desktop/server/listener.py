"""Accepts connections and cuts what they send into lines. No client can hold up or starve another."""

import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Slot
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from conch_desktop.bridge.address import SOCKET_FILE, is_too_long, socket_address
from conch_desktop.server.peers import is_this_user
from conch_desktop.server.rpc import LINE_BYTES, PAST_LIMIT, error_line

MOST_CONNECTIONS = 512
LINE_MS = 30_000  # to begin the first line, and to finish any
IDLE_MS = 600_000  # between requests
UNREAD_REPLY_BYTES = 32 * 1024 * 1024
# A connection gives way to the others after this much.
_TURN_BYTES = 8192
_SHORT_FOLDER_PREFIX = "conch-"


class Listener(QObject):
    def __init__(self, home: str, answer: Callable[[bytes], bytes], parent: QObject | None = None) -> None:
        """Call only while holding the instance lock, since it takes over the path. Raises OSError."""
        super().__init__(parent)
        self._answer = answer
        self._address = socket_address(home)
        self._connections: set[_Connection] = set()
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.setListenBacklogSize(MOST_CONNECTIONS)
        self._server.newConnection.connect(self._accept)
        _remove_socket(self._address)
        path = _short_path() if is_too_long(self._address) else self._address
        if not self._server.listen(path):
            raise OSError(self._server.errorString())
        if path != self._address:
            os.symlink(path, self._address)

    def close(self) -> None:
        for connection in list(self._connections):
            connection.socket.abort()
        self._server.close()
        _remove_socket(self._address)

    @Slot()
    def _accept(self) -> None:
        while self._server.hasPendingConnections():
            socket = self._server.nextPendingConnection()
            socket.disconnected.connect(socket.deleteLater)
            if not is_this_user(socket.socketDescriptor()):
                socket.abort()
            elif len(self._connections) >= MOST_CONNECTIONS:
                socket.write(error_line(None, PAST_LIMIT, f"Conch takes {MOST_CONNECTIONS} connections at once."))
                socket.disconnectFromServer()
            else:
                self._connections.add(_Connection(socket, self._answer, self._connections.discard))


class _Connection(QObject):
    def __init__(
        self, socket: QLocalSocket, answer: Callable[[bytes], bytes], gone: Callable[["_Connection"], None]
    ) -> None:
        super().__init__(socket)
        self.socket = socket
        self._answer = answer
        self._gone = gone
        self._line = bytearray()
        self._is_skipping = False
        self._deadline = QTimer(self, singleShot=True)
        self._deadline.timeout.connect(self._give_up)
        self._deadline.start(LINE_MS)
        socket.setReadBufferSize(_TURN_BYTES)
        socket.readyRead.connect(self._read)
        socket.disconnected.connect(self._forget)

    @Slot()
    def _give_up(self) -> None:
        self.socket.abort()

    @Slot()
    def _forget(self) -> None:
        self._gone(self)

    @Slot()
    def _read(self) -> None:
        was_between_lines = not (self._line or self._is_skipping)
        *endings, rest = bytes(self.socket.readAll().data()).split(b"\n")
        for ending in endings:
            self._extend(ending)
            line, self._line, self._is_skipping = bytes(self._line), bytearray(), False
            if line.strip():
                self._send(self._answer(line))
        self._extend(rest)
        if endings or was_between_lines:
            self._deadline.start(LINE_MS if rest else IDLE_MS)

    def _extend(self, data: bytes) -> None:
        """Past the limit the error goes out at once, and the rest of the line is dropped as it comes."""
        if not self._is_skipping:
            self._line += data
        if len(self._line) > LINE_BYTES:
            self._line, self._is_skipping = bytearray(), True
            self._send(error_line(None, PAST_LIMIT, f"A line can have at most {LINE_BYTES // 2**20} MiB."))

    def _send(self, reply: bytes) -> None:
        if self.socket.bytesToWrite() > UNREAD_REPLY_BYTES:
            self.socket.abort()
        elif reply and self.socket.state() == QLocalSocket.LocalSocketState.ConnectedState:
            self.socket.write(reply)
            self.socket.flush()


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
