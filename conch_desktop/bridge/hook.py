"""`conch-desktop hook CLIENT`: hands a client's payload to the app, and prints the app's reply.

Whatever happens it exits 0, and soon: in most clients any other status blocks the person's work.
"""

from __future__ import annotations

import _thread
import json
import os
import sys
import time

from conch_desktop.bridge.client import Client

DEADLINE_SECONDS = 1.5
# A whole rule file takes longer to check. Clients wait five seconds.
LARGE_PAYLOAD_BYTES, LARGE_DEADLINE_SECONDS = 4000, 4.0
PAYLOAD_BYTES = 600_000  # even escaped, this fits in one line on the socket
_READ_BYTES = 64 * 1024 * 1024
_VARIABLES = ("CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_PROJECT_DIR", "COPILOT_CLI", "CURSOR_VERSION", "VSCODE_PID")
# These don't tell a hook whether a person is present, so their command line has to.
_TOLD_BY_COMMAND_LINE = ("codex", "gemini-cli", "copilot-cli", "opencode")
_ANCESTORS = 3
_BEFORE_A_TOOL = (b'"PreToolUse"', b'"BeforeTool"', b'"tool.execute.before"')


def run(home: str, client: str) -> None:
    deadline = [DEADLINE_SECONDS]
    _thread.start_new_thread(_give_up_later, (deadline,))
    try:
        data = sys.stdin.buffer.read(_READ_BYTES)
        if len(data) > LARGE_PAYLOAD_BYTES and any(event in data for event in _BEFORE_A_TOOL):
            deadline[0] = LARGE_DEADLINE_SECONDS
        variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        callers = _callers() if client in _TOLD_BY_COMMAND_LINE else []
        with Client(home, deadline[0]) as app:
            about = {"variables": variables, "callers": callers, "shortened": len(data) > PAYLOAD_BYTES}
            reply = app.call("internal.hook", client=client, payload=_bounded_payload(data), **about)
        if reply:
            sys.stdout.write(json.dumps(reply) + "\n")
            sys.stdout.flush()
    finally:
        os._exit(0)


def _give_up_later(deadline: list[float]) -> None:
    time.sleep(DEADLINE_SECONDS)
    time.sleep(deadline[0] - DEADLINE_SECONDS)
    os._exit(0)


def _bounded_payload(data: bytes) -> object:
    payload = json.loads(data.decode("utf-8-sig", errors="replace"))
    room = PAYLOAD_BYTES // 2
    size = len(data)
    while size > PAYLOAD_BYTES and room > 1000:
        payload = _shortened(payload, room)
        size, room = len(json.dumps(payload, ensure_ascii=False).encode(errors="replace")), room // 2
    return payload


def _shortened(value: object, room: int) -> object:
    """Keeps both ends of what is long, since that is where plants are usually put."""
    if isinstance(value, str) and len(value) > room:
        return f"{value[: room // 2]}\n…\n{value[-room // 2 :]}"
    if isinstance(value, list | dict):
        most = max(16, room // 200)
        items = list(value.items() if isinstance(value, dict) else enumerate(value))
        kept = items if len(items) <= 2 * most else items[:most] + items[-most:]
        shortened = {key: _shortened(item, room) for key, item in kept}
        return shortened if isinstance(value, dict) else list(shortened.values())
    return value


def _callers() -> list[dict[str, object]]:
    """The command line of each process above this one, and whether it reads a terminal. Linux only."""
    callers: list[dict[str, object]] = []
    pid = os.getppid()
    try:
        for _ in range(_ANCESTORS):
            with open(f"/proc/{pid}/cmdline", "rb") as file:
                command = file.read(20_000).decode(errors="replace").rstrip("\0").split("\0")
            at_terminal = os.readlink(f"/proc/{pid}/fd/0").startswith(("/dev/pts/", "/dev/tty"))
            callers.append({"command": command, "at_terminal": at_terminal})
            with open(f"/proc/{pid}/stat", "rb") as file:
                pid = int(file.read().rpartition(b")")[2].split()[1])
    except OSError:
        return callers
    return callers
