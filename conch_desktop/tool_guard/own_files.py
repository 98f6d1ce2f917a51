"""Notices a tool call that goes for Conch itself: its folder, its socket, or its place in a client's settings."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from conch_desktop.bridge.address import SOCKET_FILE
from conch_desktop.core.errors import FileProblem
from conch_desktop.core.identity import NAMES_CONCH, SERVER
from conch_desktop.memory_files.changes import File, changed
from conch_desktop.memory_files.places import real_path
from conch_desktop.model.held_write import FileChange
from conch_desktop.tool_guard.shell import INTERPRETERS, Effects

# Each of these gives evidence, or takes Conch away.
_COMMANDS = frozenset({"hook", "disconnect", "said", "mcp"})
_LAUNCHERS = INTERPRETERS | {"uvx", "pipx"}
_CAN_CONNECT = INTERPRETERS | {"nc", "ncat", "netcat", "socat", "curl"}
_SOCKET = re.compile(rf"{re.escape(SOCKET_FILE)}|pipe.conch-desktop|conch_desktop\.bridge")
_HOOKS_OFF = re.compile(r'disableAllHooks\\?"\s*:\s*true')


@dataclass(frozen=True, slots=True)
class SettingsEntry:
    """Conch's place in one of an assistant's settings files."""

    path: Path
    is_there: Callable[[], bool]
    entries: Callable[[str], object]  # all that decides whether Conch works, in a given text of the file


class OwnFiles:
    """Conch's folder and its entries in assistants' settings, which only the person changes."""

    def __init__(self, home: Path, entries: Sequence[SettingsEntry]) -> None:
        self._home = real_path(home)
        self._edits = [(real_path(entry.path), entry) for entry in entries]

    def are_changed_by(self, change: FileChange) -> bool:
        path = Path(change.path)
        if path.is_relative_to(self._home):
            return True
        edits = [edit for place, edit in self._edits if place == path and edit.is_there()]
        if not (edits or (path.parent.name == ".claude" and path.match("settings*.json"))):
            return False
        try:
            before = File(path).text
            after = changed(before, change)
        except FileProblem:
            # It can't be tried out, so it goes by its words.
            words = json.dumps([change.content, *(each.old + each.new for each in change.replacements)])
            return bool(edits) and (change.content is not None or SERVER in words.lower())
        turns_hooks_off = _HOOKS_OFF.search(after) and not _HOOKS_OFF.search(before)
        return bool(turns_hooks_off) or _entries(edits, after) != _entries(edits, before)

    def are_reached_by(self, command: str, effects: Effects) -> bool:
        if any(map(_runs_conch, effects.runs)):
            return True
        if _SOCKET.search(command) and any(run[0] in _CAN_CONNECT for run in effects.runs):
            return True
        written, harmed, touched = (
            list(map(real_path, paths)) for paths in (effects.writes, effects.harms, effects.touches)
        )
        if any(path.is_relative_to(self._home) for path in (*written, *harmed, *touched)):
            return True
        kills = any(run[0] == "kill" for run in effects.runs) and NAMES_CONCH.search(command)
        if kills or (written and _HOOKS_OFF.search(command)) or any(map(self._home.is_relative_to, harmed)):
            return True
        places = (
            (place, edit) for place, edit in self._edits if place in written or any(map(place.is_relative_to, harmed))
        )
        return any(edit.is_there() for _, edit in places)


def _entries(edits: Sequence[SettingsEntry], text: str) -> list[object] | None:
    with suppress(ValueError, RecursionError):
        return [edit.entries(text) for edit in edits]
    return None


def _runs_conch(run: list[str]) -> bool:
    program, *arguments = run
    if program in ("pkill", "killall", "taskkill"):
        return any(map(NAMES_CONCH.search, arguments)) or SERVER in arguments
    if arguments[:1] == ["mcp"] and SERVER in arguments:
        return not {"remove", "disable", "add", "add-json"}.isdisjoint(arguments)
    words = run if program in _LAUNCHERS else run[:1]
    at = next((at for at, word in enumerate(words) if NAMES_CONCH.fullmatch(word.rpartition("/")[2])), None)
    return at is not None and not _COMMANDS.isdisjoint(run[at + 1 : at + 2])
