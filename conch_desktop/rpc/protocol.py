"""JSON-RPC 2.0: one line in, at most one line out."""

import json
import logging
import math
from collections.abc import Callable, Collection, Coroutine, Mapping
from typing import Any

from conch_desktop.core import errors
from conch_desktop.core.untrusted import Fields

LINE_BYTES = 4 * 1024 * 1024

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, INTERNAL = -32700, -32600, -32601, -32602, -32603
LOCKED, NO_SUCH_MEMORY, PAST_LIMIT, BLOCKED, COULD_NOT_SAVE = -32001, -32002, -32003, -32004, -32005
PAUSED = -32006
_STORE_CODES: dict[type[Exception], int] = {
    errors.CannotOpen: LOCKED,
    errors.NoSuchMemory: NO_SUCH_MEMORY,
    errors.PastLimit: PAST_LIMIT,
    errors.Blocked: BLOCKED,
    errors.Paused: PAUSED,
    errors.CouldNotSave: COULD_NOT_SAVE,
    **dict.fromkeys((errors.ConchError, errors.FileProblem, errors.BadBackup), COULD_NOT_SAVE),
    errors.Corrupt: LOCKED,
    errors.EmptyMemory: INVALID_PARAMS,
}
_log = logging.getLogger(__name__)


class RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Params:
    """A call's named parameters. Null counts as absent. Errors name the parameter, never its value."""

    def __init__(self, untrusted: dict[str, Any]) -> None:
        self._untrusted = untrusted

    def text(self, name: str, default: str | None = None, *, longest: int = LINE_BYTES) -> str:
        value: str = self._typed(name, default, str, "text")
        if len(value) > longest:
            raise RpcError(PAST_LIMIT, f'"{name}" can have at most {longest:,} characters.')
        try:
            value.encode()
        except UnicodeEncodeError:
            raise RpcError(INVALID_PARAMS, f'"{name}" has a lone surrogate, which isn\'t text.') from None
        return value

    @property
    def fields(self) -> Fields:
        """For what a client sent, which is taken as it comes."""
        return Fields(self._untrusted)

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        value = self.text(name, default)
        if value not in choices:
            raise RpcError(INVALID_PARAMS, f'"{name}" must be one of {", ".join(choices)}.')
        return value

    def flag(self, name: str, default: bool) -> bool:
        return bool(self._typed(name, default, bool, "true or false"))

    def count(self, name: str, default: int, *, most: int) -> int:
        value: int = self._typed(name, default, int, "a whole number")
        if value < 1:
            raise RpcError(INVALID_PARAMS, f'"{name}" must be at least 1.')
        if value > most:
            raise RpcError(PAST_LIMIT, f'"{name}" can be at most {most}.')
        return value

    def _typed(self, name: str, default: object, wanted: type, described: str) -> Any:
        value = self._untrusted.get(name)
        if value is None and default is None:
            raise RpcError(INVALID_PARAMS, f'"{name}" is missing.')
        if value is not None and type(value) is not wanted:
            raise RpcError(INVALID_PARAMS, f'"{name}" must be {described}.')
        return default if value is None else value


Method = Callable[[Params], object]  # one that must wait for something returns a coroutine
Answer = bytes | Coroutine[None, None, bytes]


def answer(line: bytes, methods: Mapping[str, Method]) -> Answer:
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
    return _line({"id": request["id"], "result": result}) if "id" in request else b""


def _failure_line(request: dict[str, Any], error: Exception) -> bytes:
    code = error.code if isinstance(error, RpcError) else _STORE_CODES.get(type(error))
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
    return methods[name](Params(params or {}))
