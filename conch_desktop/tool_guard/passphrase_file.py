"""Notices a tool call that would read the passphrase file, or change it."""

import re
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from conch_desktop.bridge.launcher import PASSPHRASE_VARIABLE
from conch_desktop.memory_files.places import real_path
from conch_desktop.tool_guard.calls import PATH_FIELDS
from conch_desktop.tool_guard.intent import Intent
from conch_desktop.tool_guard.paths import resolve, spelled_path
from conch_desktop.tool_guard.shell.grammar import Run

_WORDS = re.compile(r"""[^\s"'`<>|;&=(),@]+""")
_MOST_WORDS = 2000
# These read all that is in a folder.
_SWEEPERS = frozenset({"rg", "ag", "ack", "tar", "zip", "rsync", "7z"})
_SWEEPERS_WHEN_TOLD = frozenset({"grep", "egrep", "fgrep", "cp", "scp"})
_TOLD_TO = re.compile(r"-[a-zA-Z]*[rRa][a-zA-Z]*|--recursive")


class PassphraseFile:
    """Whoever has what is in it can answer cards."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def is_reached_by(self, intent: Intent) -> bool:
        if intent.command:
            return self._by_command(intent)
        arguments = intent.tool.arguments
        named = [arguments.text(name) for name in PATH_FIELDS]
        named += [str(each.untrusted) for name in ("paths", "include") for each in arguments.parts(name)]
        named += [target.change.path for target in intent.targets]
        is_a_search = bool(re.search("grep|search.?file|^rg$", intent.tool.name, re.IGNORECASE))
        is_above = is_a_search and self._is_under(list(filter(None, named)) or ["."], intent.folder)
        return is_above or any(self._is(word, intent.folder) for word in filter(None, named))

    def _by_command(self, intent: Intent) -> bool:
        if re.search(rf"[$%]\W?(?:env:)?{PASSPHRASE_VARIABLE}|printenv\s+{PASSPHRASE_VARIABLE}", intent.command):
            return True
        runs = intent.effects.runs
        words = {*_WORDS.findall(intent.command)[:_MOST_WORDS], *(word for run in runs for word in run.arguments)}
        folders = {intent.folder, *(run.folder for run in runs)}
        is_named = any(self._is(word, folder) for word in words for folder in folders)
        is_harmed = any(self._path.is_relative_to(real_path(path)) for path in intent.effects.harms)
        return is_named or is_harmed or any(map(self._sweeps_it_up, runs))

    def _sweeps_it_up(self, run: Run) -> bool:
        is_told = run.program in _SWEEPERS_WHEN_TOLD and any(map(_TOLD_TO.fullmatch, run.arguments))
        if not (is_told or run.program in _SWEEPERS):
            return False
        operands = [word for word in run.arguments if not word.startswith("-")]
        operands = operands[:-1] if run.program in ("cp", "scp", "rsync") else operands[1:] or ["."]
        return self._is_under(operands, run.folder)

    def _is(self, word: str, folder: str) -> bool:
        spelled = spelled_path(word, folder)
        if not {"*", "?", "["}.isdisjoint(spelled.name):
            is_hidden_from_it = self._path.name.startswith(".") and not spelled.name.startswith(".")
            is_beside_it = resolve(str(spelled.parent), folder) == self._path.parent
            return is_beside_it and not is_hidden_from_it and fnmatch(self._path.name, spelled.name)
        return resolve(word, folder) == self._path

    def _is_under(self, words: Iterable[str], folder: str) -> bool:
        return any(self._path.is_relative_to(resolve(word, folder)) for word in words)
