"""JSON-RPC 2.0: one line in, at most one line out."""

import json
import logging
import math
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

import msgspec

from conch_desktop.core import errors

LINE_BYTES = 4 * 1024 * 1024

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, INTERNAL = -32700, -32600, -32601, -32602, -32603
LOCKED, NO_SUCH_MEMORY, PAST_LIMIT, BLOCKED, COULD_NOT_SAVE = -32001, -32002, -32003, -32004, -32005
PAUSED = -32006
_CODES: dict[type[Exception], int] = {
    errors.CannotOpen: LOCKED,
    errors.NoSuchMemory: NO_SUCH_MEMORY,
    errors.PastLimit: PAST_LIMIT,
    errors.Blocked: BLOCKED,
    errors.SwitchedOff: BLOCKED,
    errors.Paused: PAUSED,
    errors.OffTheRecord: PAUSED,
    errors.CouldNotSave: COULD_NOT_SAVE,
    **dict.fromkeys((errors.ConchError, errors.FileProblem, errors.BadBackup), COULD_NOT_SAVE),
    errors.Corrupt: LOCKED,
    errors.NoConsent: BLOCKED,
    **dict.fromkeys((errors.WordsChanged, errors.AlreadyKnown, errors.Cancelled), COULD_NOT_SAVE),
    errors.AwaitsDamageReport: LOCKED,
    errors.EmptyMemory: INVALID_PARAMS,
    errors.BadParameter: INVALID_PARAMS,
}
_log = logging.getLogger(__name__)


class RpcError(Exception):
    """A request that the protocol itself refuses."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


Method = Callable[[dict[str, Any]], object]  # one that must wait for something returns a coroutine
PendingReply = bytes | Coroutine[None, None, bytes]


def answer(line: bytes, methods: Mapping[str, Method]) -> PendingReply:
    """The reply to one line; empty for a notification. Never raises."""
    try:
        request = _parse(line)
    except RpcError as error:
        return error_line(None, error.code, str(error))
    try:
        result = _call(request, methods)
        return _answer_later(request, result) if isinstance(result, Coroutine) else _result_line(request, result)
    except Exception as error:
        return _failure_line(request, error)


async def _answer_later(request: dict[str, Any], result: Coroutine[None, None, object]) -> bytes:
    try:
        return _result_line(request, await result)
    except Exception as error:
        return _failure_line(request, error)


def _result_line(request: dict[str, Any], result: object) -> bytes:
    return _line({"id": request["id"], "result": msgspec.to_builtins(result)}) if "id" in request else b""


def _failure_line(request: dict[str, Any], error: Exception) -> bytes:
    code = error.code if isinstance(error, RpcError) else _CODES.get(type(error))
    if code is None:
        _log.error("A call failed", exc_info=error)
    message = str(error) if code else "Conch failed on this call; its log file has the place."
    is_answered = "id" in request or code == INVALID_REQUEST
    return error_line(request.get("id"), code or INTERNAL, message) if is_answered else b""


def error_line(request_id: object, code: int, message: str) -> bytes:
    return _line({"id": request_id, "error": {"code": code, "message": message}})


def _line(reply: dict[str, object]) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **reply}).encode() + b"\n"


def _parse(line: bytes) -> dict[str, Any]:
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RpcError(PARSE_ERROR, "The line isn't UTF-8.") from None
    except (ValueError, RecursionError):
        raise RpcError(PARSE_ERROR, "The line isn't JSON that Conch can read.") from None
    if not isinstance(request, dict):
        raise RpcError(INVALID_REQUEST, "Send one JSON object a line.")
    request_id = request.get("id")
    if not (type(request_id) in (str, int, type(None)) or (type(request_id) is float and math.isfinite(request_id))):
        raise RpcError(INVALID_REQUEST, '"id" must be text or a number.')
    return request


def _call(request: dict[str, Any], methods: Mapping[str, Method]) -> object:
    name, params = request.get("method"), request.get("params")
    if request.get("jsonrpc") != "2.0" or not isinstance(name, str):
        raise RpcError(INVALID_REQUEST, 'A request needs "jsonrpc": "2.0" and a "method".')
    if name not in methods:
        raise RpcError(NO_METHOD, "There is no such method.")
    if not isinstance(params, dict | None) and params != []:
        raise RpcError(INVALID_PARAMS, '"params" must be an object: parameters go by name.')
    return methods[name](params or {})
