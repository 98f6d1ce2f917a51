"""`conch-desktop mcp`: a stdio MCP server that answers the handshake itself and hands tool calls to the app.

The official SDK takes over a second to start, and Codex doesn't wait that long for a server.
"""

from __future__ import annotations

import json
import os
import sys
import time

from conch_desktop import __version__
from conch_desktop.bridge.client import CallError, Client, NotRunning, Unreachable
from conch_desktop.bridge.tools import INSTRUCTIONS, TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen
    from typing import Any

VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
START_SECONDS = 20
LINE_BYTES = 1024 * 1024
_NOT_DONE = {"remember": "Nothing was saved.", "recall": "Nothing was recalled.", "forget": "Nothing was forgotten."}


class _Server:
    def __init__(self, home: str) -> None:
        self._home = home
        self._client_name = ""
        self._connection_id = os.urandom(8).hex()
        self._started: Popen[bytes] | None = None

    def answer(self, request: Any) -> dict[str, Any] | None:
        if not isinstance(request, dict):
            return _error(None, -32600, "Send one JSON object a line.")
        method, params = request.get("method"), request.get("params")
        params = params if isinstance(params, dict) else {}
        if method == "notifications/initialized":
            self._start_if_absent()  # now, so that the chat's hooks find it
        if method is None or "id" not in request:
            return None
        if method == "tools/call" and str(params.get("name")) not in _NOT_DONE:
            return _error(request["id"], -32602, "There is no such tool.")
        if (result := self._result(method, params)) is None:
            return _error(request["id"], -32601, "There is no such method.")
        return {"jsonrpc": "2.0", "id": request["id"], "result": result}

    def _result(self, method: object, params: dict[str, Any]) -> dict[str, Any] | None:
        if method == "initialize":
            about, asked = params.get("clientInfo"), params.get("protocolVersion")
            self._client_name = str(about.get("name", ""))[:200] if isinstance(about, dict) else ""
            return {
                "protocolVersion": asked if asked in VERSIONS else VERSIONS[-1],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "conch", "version": __version__},
                "instructions": INSTRUCTIONS,
            }
        if method == "tools/call":
            text, failed = self._call(params)
            return {"content": [{"type": "text", "text": text}], "isError": failed}
        return {"tools": TOOLS} if method == "tools/list" else {} if method == "ping" else None

    def _call(self, params: dict[str, Any]) -> tuple[str, bool]:
        """Each call has its own connection, so a restart of the app goes unnoticed."""
        tool = params["name"]
        try:
            app = self._connect()
        except Unreachable:
            return f"{_NOT_DONE[tool]} Conch isn't running and couldn't be started; tell the user.", True
        try:
            with app:
                call = {"tool": tool, "arguments": params.get("arguments"), "meta": params.get("_meta")}
                caller = {"client": self._client_name, "connection": self._connection_id, "folder": _folder()}
                return app.call("internal.tool", **call, **caller), False
        except CallError as error:
            return f"{_NOT_DONE[tool]} {error}", True
        except Unreachable as error:
            return f"{error} The call may not have been carried out; it is safe to repeat.", True

    def _connect(self) -> Client:
        self._start_if_absent()
        deadline = time.monotonic() + START_SECONDS
        while True:
            has_ended = self._started is None or self._started.poll() is not None
            try:
                return Client(self._home)
            except NotRunning:
                if has_ended or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _start_if_absent(self) -> None:
        if self._started and self._started.poll() is None:
            return
        try:
            Client(self._home, 1).close()
        except Unreachable:
            from conch_desktop.bridge.launcher import launch

            try:
                self._started = launch(self._home)
            except OSError:
                self._started = None


def run(home: str) -> None:
    """Returns when the client closes standard input, or goes away."""
    server = _Server(home)
    try:
        while line := sys.stdin.buffer.readline(LINE_BYTES):
            if reply := _reply(server, line):
                sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
                sys.stdout.buffer.flush()
    except (BrokenPipeError, KeyboardInterrupt):
        os._exit(0)


def _reply(server: _Server, line: bytes) -> object:
    if len(line) == LINE_BYTES and not line.endswith(b"\n"):
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(LINE_BYTES)
        return _error(None, -32600, "A message can have at most 1 MiB. Nothing was saved.")
    try:
        request = json.loads(line) if line.strip() else {}
    except (ValueError, RecursionError):
        return _error(None, -32700, "The line isn't JSON.")
    if request and isinstance(request, list):  # revision 2025-03-26 has batches
        return list(filter(None, map(server.answer, request)))
    return server.answer(request)


def _error(request_id: object, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}


def _folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return ""
