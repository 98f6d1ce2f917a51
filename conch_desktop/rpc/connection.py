"""One client: what it sends is cut into lines, and each is answered in order."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import cast

from conch_desktop.rpc.peers import is_this_user, process_of
from conch_desktop.rpc.protocol import LINE_BYTES, PAST_LIMIT, PendingReply, error_line

MOST_CONNECTIONS = 512
LINE_SECONDS = 30.0  # to begin the first line, and to finish any
IDLE_SECONDS = 600.0  # between requests
# A client may send this far ahead of what it has read; then Conch stops reading until it catches up.
UNREAD_REPLY_BYTES = 8 * 1024 * 1024
_TOO_LONG = error_line(None, PAST_LIMIT, f"A line can have at most {LINE_BYTES // 2**20} MiB.")

Answerer = Callable[[bytes, int], PendingReply]  # given a line, and the id of the process that sent it


class Connection(asyncio.Protocol):
    """Answers one line a turn, so that no client can starve another."""

    def __init__(self, answer: Answerer, open_connections: set["Connection"]) -> None:
        self._loop = asyncio.get_running_loop()
        self._answer = answer
        self._open = open_connections
        self._line = bytearray()
        self._unanswered: deque[bytes | None] = deque()  # None stands for a line that was too long
        self._is_skipping = self._has_ended = self._is_backed_up = False
        self._deadline: asyncio.Handle | None = None
        self._next_turn: asyncio.Handle | None = None
        self._awaited: asyncio.Task[bytes] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if not is_this_user(transport.get_extra_info("socket"), transport.get_extra_info("pipe")):
            self._transport.abort()
        elif len(self._open) >= MOST_CONNECTIONS:
            self._transport.write(error_line(None, PAST_LIMIT, f"Conch takes {MOST_CONNECTIONS} connections at once."))
            self._transport.close()
        else:
            self._open.add(self)
            self._process = process_of(transport.get_extra_info("socket"))
            self._transport.set_write_buffer_limits(UNREAD_REPLY_BYTES)
            self._close_in(LINE_SECONDS)

    def data_received(self, data: bytes) -> None:
        was_between_lines = not (self._line or self._is_skipping)
        *endings, rest = data.split(b"\n")
        for ending in endings:
            self._extend(ending)
            if self._line.strip():
                self._unanswered.append(bytes(self._line))
            self._line, self._is_skipping = bytearray(), False
        self._extend(rest)
        if endings or was_between_lines:
            self._close_in(LINE_SECONDS if rest and not self._unanswered else IDLE_SECONDS)
        if self._next_turn is None:
            self._take_turn()

    def eof_received(self) -> bool:
        """A client that has finished sending, as `nc -N` does, still gets its replies."""
        self._has_ended = True
        return bool(self._unanswered)

    def pause_writing(self) -> None:
        self._is_backed_up = True

    def resume_writing(self) -> None:
        self._is_backed_up = False
        self._next_turn = self._next_turn or self._loop.call_soon(self._take_turn)

    def connection_lost(self, exc: Exception | None) -> None:
        self._open.discard(self)
        for handle in filter(None, (self._deadline, self._next_turn)):
            handle.cancel()

    def close(self) -> None:
        self._transport.abort()

    def _take_turn(self) -> None:
        self._next_turn = None
        if self._unanswered and not (self._is_backed_up or self._awaited):
            line = self._unanswered[0]
            reply = _TOO_LONG if line is None else self._answer(line, self._process)
            if isinstance(reply, bytes):
                self._reply(reply)
            else:
                # It runs to its end even if the client leaves, as any other call does.
                self._awaited = self._loop.create_task(reply)
                self._awaited.add_done_callback(self._finish_awaited)
        self._plan_turn()

    def _finish_awaited(self, task: asyncio.Task[bytes]) -> None:
        self._awaited = None
        if not (task.cancelled() or self._transport.is_closing()):
            self._reply(task.result())
            self._plan_turn()

    def _reply(self, reply: bytes) -> None:
        self._unanswered.popleft()
        self._transport.write(reply)
        if not self._unanswered and (self._line or self._is_skipping):
            self._close_in(LINE_SECONDS)

    def _plan_turn(self) -> None:
        if self._transport.is_closing():
            return
        if self._unanswered:
            self._transport.pause_reading()
            if not (self._is_backed_up or self._awaited or self._next_turn):
                self._next_turn = self._loop.call_soon(self._take_turn)
        elif self._has_ended:
            self._transport.close()
        else:
            self._transport.resume_reading()

    def _extend(self, data: bytes) -> None:
        """Past the limit the error goes out at once, and the rest of the line is dropped as it comes."""
        if not self._is_skipping:
            self._line += data
        if len(self._line) > LINE_BYTES:
            self._line, self._is_skipping = bytearray(), True
            self._unanswered.append(None)

    def _close_in(self, seconds: float) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self._loop.call_later(seconds, self.close)
