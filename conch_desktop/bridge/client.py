"""A blocking JSON-RPC client for Conch's socket."""

from __future__ import annotations

import json
import os
import socket
import sys
import time

from conch_desktop.bridge.address import is_too_long, socket_address

TYPE_CHECKING = False  # importing typing costs 10 ms
if TYPE_CHECKING:
    from collections.abc import Callable
    from io import BufferedIOBase
    from typing import Any, Self

_PIPE_IS_BUSY = 231


class Unreachable(Exception):
    """The app didn't answer. The message is one plain sentence."""


class NotRunning(Unreachable):
    """Nothing is listening on the socket."""

    def __init__(self) -> None:
        super().__init__("Conch isn't running; start it with conch-desktop.")


class CallError(Exception):
    """The app answered with an error."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Client:
    """One connection to the running app."""

    def __init__(self, home: str, timeout: float = 15.0) -> None:
        """Raises Unreachable."""
        self._stream = _open(socket_address(home), timeout)
        self._calls = 0

    def call(self, method: str, /, **params: Any) -> Any:
        """The call's result. Raises CallError or Unreachable."""
        self._calls += 1
        request = {"jsonrpc": "2.0", "id": self._calls, "method": method, "params": params}
        try:
            self._stream.write(json.dumps(request).encode() + b"\n")
            self._stream.flush()
            reply = json.loads(self._stream.readline())
        except TimeoutError as error:
            raise Unreachable("Conch didn't answer in time.") from error
        except (OSError, ValueError) as error:
            raise Unreachable("Conch closed the connection before it answered.") from error
        if "error" in reply:
            raise CallError(reply["error"]["code"], reply["error"]["message"])
        return reply["result"]

    def close(self) -> None:
        try:
            self._stream.close()
        except OSError:
            return  # only unsent bytes of a call that already failed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_pipe(home: str, timeout: float) -> tuple[Callable[[bytes], None], Callable[[int], bytes]]:
    """How to send and how to receive, for the hook on Windows. Raises OSError."""
    try:
        stream = _open(socket_address(home), timeout)
    except Unreachable as error:
        raise error.__cause__ or OSError() from None

    def send(data: bytes) -> None:
        stream.write(data)
        stream.flush()

    return send, stream.read1


def _open(address: str, timeout: float) -> BufferedIOBase:
    deadline = time.monotonic() + timeout
    while True:
        try:
            return _connect(address, timeout)
        except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError) as error:
            raise NotRunning from error
        except OSError as error:
            is_busy = isinstance(error, BlockingIOError) or getattr(error, "winerror", 0) == _PIPE_IS_BUSY
            if not is_busy or time.monotonic() > deadline:
                raise Unreachable(f"Conch's socket can't be reached: {error.strerror or error}.") from error
            time.sleep(0.01)


def _connect(address: str, timeout: float) -> BufferedIOBase:
    if sys.platform == "win32":
        import io

        from conch_desktop.bridge.windows_pipe import Pipe

        pipe = Pipe(address, timeout)
        return io.BufferedRWPair(pipe, pipe)
    if is_too_long(address):
        address = os.path.realpath(address)
    if os.stat(address).st_uid != os.getuid():
        raise PermissionError("it belongs to another user")
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        connection.connect(address)
        return connection.makefile("rwb")  # keeps the socket open until it is closed itself
