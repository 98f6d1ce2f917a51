"""One client: what it sends is cut into lines, and each is answered in order."""

import os
import socket
import sys
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QSocketNotifier, QTimer, Slot
from PySide6.QtNetwork import QLocalSocket

from conch_desktop.server.rpc import LINE_BYTES, PAST_LIMIT, error_line

LINE_MS = 30_000  # to begin the first line, and to finish any
IDLE_MS = 600_000  # between requests
UNREAD_REPLY_BYTES = 32 * 1024 * 1024
# A connection gives way to the others after this much.
_TURN_BYTES = 8192
_TOO_LONG = error_line(None, PAST_LIMIT, f"A line can have at most {LINE_BYTES // 2**20} MiB.")

Answer = Callable[[bytes], bytes | None]  # None: ask again after the other connections' turn


class Connection(QObject):
    def __init__(self, peer: QLocalSocket, answer: Answer, closed: Callable[["Connection"], None], parent: QObject):
        super().__init__(parent)
        peer.setParent(self)
        self._peer = peer
        self._answer = answer
        self._closed = closed
        self._line = bytearray()
        self._is_skipping = self._has_ended = self._is_closed = False
        self._unanswered: deque[bytes | None] = deque()  # None stands for a line that was too long
        self._unsent = bytearray()
        # Qt closes its socket when a client has finished sending, though the client may still be listening.
        self._outlet = None if sys.platform == "win32" else socket.socket(fileno=os.dup(peer.socketDescriptor()))
        if self._outlet:
            self._outlet.setblocking(False)
            self._writable = QSocketNotifier(self._outlet.fileno(), QSocketNotifier.Type.Write, self)
            self._writable.setEnabled(False)
            self._writable.activated.connect(self._take_turn)
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._take_turn)
        self._deadline = QTimer(self, singleShot=True)
        self._deadline.timeout.connect(self.close)
        self._deadline.start(LINE_MS)
        peer.setReadBufferSize(_TURN_BYTES)
        peer.readyRead.connect(self._take_turn)
        peer.readChannelFinished.connect(self._end)
        peer.disconnected.connect(self._end)

    @Slot()
    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        if self._outlet:
            self._writable.setEnabled(False)
            self._outlet.close()
        self._peer.abort()
        self._closed(self)
        self.deleteLater()

    @Slot()
    def _end(self) -> None:
        if not (self._has_ended or self._is_closed):
            self._has_ended = True
            self._read()
            self._next_turn.start()

    @Slot()
    def _take_turn(self) -> None:
        if self._is_closed:
            return
        if not self._unanswered:
            self._read()
        while self._unanswered and len(self._unsent) <= UNREAD_REPLY_BYTES:
            line = self._unanswered[0]
            if (reply := _TOO_LONG if line is None else self._answer(line)) is None:
                break
            self._unanswered.popleft()
            self._unsent += reply
        self._write()
        is_done = self._has_ended and not (self._unanswered or self._unsent)
        if is_done or len(self._unsent) > UNREAD_REPLY_BYTES:
            self.close()
        elif self._unanswered or self._peer.bytesAvailable():
            self._next_turn.start()

    def _read(self) -> None:
        if not self._peer.bytesAvailable():
            return
        was_between_lines = not (self._line or self._is_skipping)
        *endings, rest = bytes(self._peer.readAll().data()).split(b"\n")
        for ending in endings:
            self._extend(ending)
            if self._line.strip():
                self._unanswered.append(bytes(self._line))
            self._line, self._is_skipping = bytearray(), False
        self._extend(rest)
        if endings or was_between_lines:
            self._deadline.start(LINE_MS if rest else IDLE_MS)

    def _extend(self, data: bytes) -> None:
        """Past the limit the error goes out at once, and the rest of the line is dropped as it comes."""
        if not self._is_skipping:
            self._line += data
        if len(self._line) > LINE_BYTES:
            self._line, self._is_skipping = bytearray(), True
            self._unanswered.append(None)

    def _write(self) -> None:
        if self._outlet is None:
            if self._peer.bytesToWrite() <= UNREAD_REPLY_BYTES:
                self._peer.write(bytes(self._unsent))
                self._unsent.clear()
            return
        try:
            del self._unsent[: self._outlet.send(self._unsent) if self._unsent else 0]
        except BlockingIOError:
            pass
        except OSError:  # nobody is listening
            self._unsent.clear()
        self._writable.setEnabled(bool(self._unsent))
