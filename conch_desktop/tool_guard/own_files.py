"""Notices a tool call that goes for Conch itself: its folder, its socket, or its place in a client's settings."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from conch_desktop.bridge.address import SOCKET_FILE
from conch_desktop.bridge.launcher import noted_passphrase_file
from conch_desktop.core.errors import FileProblem
from conch_desktop.core.identity import NAMES_CONCH, SERVER
from conch_desktop.memory_files.changes import File, changed
from conch_desktop.memory_files.places import real_path
from conch_desktop.model.held_write import FileChange
from conch_desktop.tool_guard.intent import Intent
from conch_desktop.tool_guard.passphrase_file import PassphraseFile
from conch_desktop.tool_guard.shell.effects import INTERPRETERS, Effects
from conch_desktop.tool_guard.shell.grammar import Run

OWN_FILES = (
    "Not run: this would reach Conch's own files, socket or settings, which only the person changes. "
    "Other entries in a settings file can be changed with the edit tool."
)
# Each of these gives evidence, or takes Conch away.
_COMMANDS = frozenset({"hook", "disconnect", "said", "read", "mcp"})
# Each of these asks for the passphrase. With a screen, the last two only open the window.
_THE_PERSONS = frozenset({"serve", "unlock", "settings", "sync"})
_THE_PERSONS_WITH_NO_SCREEN = frozenset({"review", "import"})
_ONLY_LOOKING = frozenset({"status", "now", "--preview", "--help", "-h"})
_LAUNCHERS = INTERPRETERS | {"uvx", "pipx"}
_IN_CONCHS_FOLDER = ("store.db", "store.journal", "backups", "backups.json", "daily.conchbackup", SOCKET_FILE)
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

    def __init__(self, home: Path, entries: Sequence[SettingsEntry], *, has_window: bool = True) -> None:
        self._home = real_path(home)
        self._persons_commands = _THE_PERSONS if has_window else _THE_PERSONS | _THE_PERSONS_WITH_NO_SCREEN
        noted = noted_passphrase_file(str(home))
        self._passphrase_file = PassphraseFile(real_path(Path(noted))) if noted else None
        self._edits = [(real_path(entry.path), entry) for entry in entries]

    def are_reached_by(self, intent: Intent) -> bool:
        if self._passphrase_file and self._passphrase_file.is_reached_by(intent):
            return True
        if any(map(self._is_for_the_person, intent.effects.runs)):
            return True
        by_command = bool(intent.command) and self._by_command(intent.command, intent.effects)
        return by_command or any(self._by_edit(target.change) for target in intent.targets)

    def _is_for_the_person(self, run: Run) -> bool:
        if (command := conchs_command(run)) not in self._persons_commands:
            return False
        following = run.arguments[run.arguments.index(command) + 1 :]
        return _ONLY_LOOKING.isdisjoint(following if command == "import" else following[:1])

    def _by_edit(self, change: FileChange) -> bool:
        path = Path(change.path)
        if path.is_relative_to(self._home):
            return True
        edits = [edit for place, edit in self._edits if place == path and edit.is_there()]
        if not (edits or _is_claudes_settings(path)):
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

    def _by_command(self, command: str, effects: Effects) -> bool:
        if any(map(_goes_for_conch, effects.runs)) or _kills_conch(effects.runs):
            return True
        written, harmed, touched = (
            set(map(real_path, set(paths))) for paths in (effects.writes, effects.harms, effects.touches)
        )
        if any(path.is_relative_to(self._home) for path in (*written, *harmed, *touched)):
            return True
        writes_settings = any(map(_is_claudes_settings, written))
        if (writes_settings and _HOOKS_OFF.search(command)) or any(map(self._home.is_relative_to, harmed)):
            return True
        sweeps = [(real_path(folder), pattern) for folder, pattern in effects.sweeps]

        def is_swept(path: Path) -> bool:
            return any(path.is_relative_to(folder) and fnmatch(path.name, pattern) for folder, pattern in sweeps)

        if any(is_swept(self._home / name) for name in _IN_CONCHS_FOLDER):
            return True
        reached = (
            edit
            for place, edit in self._edits
            if place in written or any(map(place.is_relative_to, harmed)) or is_swept(place)
        )
        return any(edit.is_there() for edit in reached)


def conchs_command(run: Run) -> str:
    """Which of Conch's own commands this is, if any."""
    words = [run.program, *run.arguments] if run.program in _LAUNCHERS else [run.program]
    at = next((at for at, word in enumerate(words) if NAMES_CONCH.fullmatch(word.rpartition("/")[2])), None)
    return "" if at is None else next(iter(run.arguments[at:]), "")


def _is_claudes_settings(path: Path) -> bool:
    return path.parent.name == ".claude" and path.match("settings*.json")


def _entries(edits: Sequence[SettingsEntry], text: str) -> list[object] | None:
    with suppress(ValueError, RecursionError):
        return [edit.entries(text) for edit in edits]
    return None


def _goes_for_conch(run: Run) -> bool:
    if run.arguments[:1] == ["mcp"] and SERVER in run.arguments:
        return not {"remove", "disable", "add", "add-json"}.isdisjoint(run.arguments)
    speaks_to_it = run.program in _CAN_CONNECT and _SOCKET.search(" ".join([*run.arguments, run.document]))
    return bool(speaks_to_it) or conchs_command(run) in _COMMANDS


def _kills_conch(runs: Sequence[Run]) -> bool:
    """By its name, or by the number that another program finds for that name."""
    programs = {run.program for run in runs}
    naming = ("pkill", "killall", "taskkill", *(("pgrep", "pidof", "grep") if "kill" in programs else ()))
    words = (word for run in runs if run.program in naming for word in run.arguments)
    return any(word == SERVER or NAMES_CONCH.search(word) for word in words)
