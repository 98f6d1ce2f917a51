"""`conch-desktop mcp`: a stdio MCP server that answers the handshake itself and hands tool calls to the app.

The official SDK takes over a second to start, and not every client waits that long for a server.
"""

from __future__ import annotations

import json
import os
import sys

from conch_desktop import __version__
from conch_desktop.bridge.app_link import NOT_DONE, AppLink
from conch_desktop.bridge.tools import INSTRUCTIONS, TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Message = dict[str, Any]

WITH_A_HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
WITHOUT_A_HANDSHAKE = ("2026-07-28",)  # each request says who sends it
LINE_BYTES = 1024 * 1024
_META = "io.modelcontextprotocol/"
_ABOUT = {"capabilities": {"tools": {}}, "instructions": INSTRUCTIONS}
_SERVER = {"name": "conch", "version": __version__}
_CACHED = {"cacheScope": "private", "ttlMs": 0}
_ROOTS = "conch-roots"  # the id of the request for them


class _Server:
    def __init__(self, home: str, named_in_settings: str, folder: str) -> None:
        self._app, self._named_in_settings, self._folder = AppLink(home), named_in_settings, folder
        self._client_name, self._has_roots = "", False
        self._roots: list[str] = []
        self._connection_id = os.urandom(8).hex()

    def answer(self, request: Any) -> Iterator[Message]:
        """What to send for one message: a reply, a request for the client's roots, or nothing."""
        if not isinstance(request, dict):
            yield _error(None, -32600, "Send one JSON object a line.")
            return
        method, params = request.get("method"), _object(request.get("params"))
        if method in ("notifications/initialized", "server/discover"):
            self._app.start_if_absent()  # now, so that the chat's hooks find it
        if method in ("notifications/initialized", "notifications/roots/list_changed") and self._has_roots:
            yield {"jsonrpc": "2.0", "id": f"{_ROOTS}-{os.urandom(4).hex()}", "method": "roots/list"}
        elif method is None and str(request.get("id")).startswith(_ROOTS):
            self._roots = _folders_in(request.get("result"))
        elif method is not None and "id" in request:
            yield self._reply(request["id"], method, params)

    def _reply(self, request_id: object, method: object, params: Message) -> Message:
        version = _object(params.get("_meta")).get(f"{_META}protocolVersion")
        if version is not None and version not in WITH_A_HANDSHAKE + WITHOUT_A_HANDSHAKE:
            reply = _error(request_id, -32022, "Conch doesn't speak that version of the protocol.")
            reply["error"]["data"] = {"requested": str(version), "supported": WITHOUT_A_HANDSHAKE + WITH_A_HANDSHAKE}
            return reply
        if method == "tools/call" and str(params.get("name")) not in NOT_DONE:
            return _error(request_id, -32602, "There is no such tool.")
        is_stateless = version in WITHOUT_A_HANDSHAKE or method == "server/discover"
        if (result := self._stateless(method, params) if is_stateless else self._result(method, params)) is None:
            return _error(request_id, -32601, "There is no such method.")
        return {"jsonrpc": "2.0", "id": request_id, "result": result}

    def _result(self, method: object, params: Message) -> Message | None:
        if method == "initialize":
            self._meet(params.get("clientInfo"), params.get("capabilities"))
            asked = params.get("protocolVersion")
            version = asked if asked in WITH_A_HANDSHAKE else WITH_A_HANDSHAKE[-1]
            return {"protocolVersion": version, "serverInfo": _SERVER, **_ABOUT}
        if method == "tools/call":
            return self._call(params)
        return {"tools": TOOLS} if method == "tools/list" else {} if method == "ping" else None

    def _stateless(self, method: object, params: Message) -> Message | None:
        meta, answers = _object(params.get("_meta")), params.get("inputResponses")
        self._meet(meta.get(f"{_META}clientInfo"), meta.get(f"{_META}clientCapabilities"))
        about = {"resultType": "complete", "_meta": {f"{_META}serverInfo": _SERVER}}
        if method == "server/discover":
            return {"supportedVersions": WITHOUT_A_HANDSHAKE, **_ABOUT, **_CACHED, **about}
        if method == "tools/call" and self._has_roots and answers is None and _is_no_project(_present_folder()):
            return {**about, "resultType": "input_required", "inputRequests": {_ROOTS: {"method": "roots/list"}}}
        self._roots = _folders_in(_object(answers).get(_ROOTS))
        result = self._result(method, params)
        return None if result is None else {**result, **(_CACHED if method == "tools/list" else {}), **about}

    def _meet(self, client: object, capabilities: object) -> None:
        self._client_name = str(_object(client).get("name", self._client_name))[:200]
        self._has_roots = "roots" in _object(capabilities)

    def _call(self, params: Message) -> Message:
        text, failed = self._app.call(
            params["name"],
            arguments=params.get("arguments"),
            meta=params.get("_meta"),
            client=self._client_name,
            named_in_settings=self._named_in_settings,
            connection=self._connection_id,
            folders=[self._folder, *self._roots[:1], _present_folder()],
        )
        return {"content": [{"type": "text", "text": text}], "isError": failed}


def run(home: str, named_in_settings: str = "", folder: str = "") -> None:
    """Returns when the client closes standard input, or goes away."""
    server = _Server(home, named_in_settings, folder)
    try:
        while line := sys.stdin.buffer.readline(LINE_BYTES):
            for message in _replies(server, line):
                sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
                sys.stdout.buffer.flush()
    except (BrokenPipeError, KeyboardInterrupt):
        os._exit(0)


def _replies(server: _Server, line: bytes) -> list[object]:
    if len(line) == LINE_BYTES and not line.endswith(b"\n"):
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(LINE_BYTES)
        return [_error(None, -32600, "A message can have at most 1 MiB. Nothing was saved.")]
    try:
        request = json.loads(line) if line.strip() else {}
    except (ValueError, RecursionError):
        return [_error(None, -32700, "The line isn't JSON.")]
    if request and isinstance(request, list):  # revision 2025-03-26 has batches
        batch = [reply for each in request for reply in server.answer(each)]
        return [batch] if batch else []
    return list(server.answer(request))


def _error(request_id: object, code: int, message: str) -> Message:
    """Unlike JSON-RPC, MCP has no null id."""
    about = {} if request_id is None else {"id": request_id}
    return {"jsonrpc": "2.0", **about, "error": {"code": code, "message": message}}


def _object(value: object) -> Message:
    return value if isinstance(value, dict) else {}


def _folders_in(answer: object) -> list[str]:
    """Of a client's roots."""
    roots = _object(answer).get("roots")
    addresses = [str(_object(root).get("uri")) for root in roots] if isinstance(roots, list) else []
    return [_path_of(address) for address in addresses if address.startswith("file://")]


def _path_of(address: str) -> str:
    from urllib.parse import unquote

    host, slash, path = unquote(address.removeprefix("file://"), errors="surrogateescape").partition("/")
    if sys.platform == "win32":
        return f"//{host}/{path}" if host not in ("", "localhost") else path
    return slash + path


def _is_no_project(folder: str) -> bool:
    return not folder or os.path.join(os.path.realpath(os.path.expanduser("~")), "").startswith(
        os.path.join(folder, "")
    )


def _present_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return ""
