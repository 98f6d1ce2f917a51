"""Conch's server in a TOML file. Each way of editing is believed only if the result parses to what was meant."""

import re
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomlkit

from conch_desktop.assistants.settings.edits import Edit, require_ours
from conch_desktop.core.identity import NAMES_CONCH, SERVER
from conch_desktop.core.untrusted import Fields


@dataclass(frozen=True)
class TomlServer(Edit):
    section: str
    entry: dict[str, Any]

    def add(self, text: str) -> str:
        meant = tomllib.loads(text)
        servers = meant.setdefault(self.section, {})
        if not isinstance(servers, dict):
            raise ValueError(f'"{self.section}" isn\'t a table')
        require_ours(servers.setdefault(SERVER, {**self.entry}))
        servers[SERVER] |= self.entry
        return self._first_that_means(meant, text, (str, self._appended, self._set_by_tomlkit))

    def remove(self, text: str) -> str:
        meant = tomllib.loads(text)
        servers = meant.get(self.section)
        if not isinstance(servers, dict) or not NAMES_CONCH.search(str(servers.pop(SERVER, ""))):
            return text
        return self._first_that_means(meant, text, (self._without_tables, self._deleted_by_tomlkit))

    def entries(self, text: str) -> object:
        """With the person's trust in the hooks, and the switch for them all."""
        settings = Fields(tomllib.loads(text))
        trust = settings.part("hooks").raw("state")
        return settings.part(self.section).raw(SERVER), trust, settings.part("features").raw("hooks")

    def _first_that_means(self, meant: dict[str, Any], text: str, ways: Iterable[Callable[[str], str]]) -> str:
        for way in ways:
            with suppress(ValueError):
                edited = way(text)
                if {self.section: {}} | tomllib.loads(edited) == meant:
                    return re.sub(r"(?<!\r)\n", "\r\n", edited) if "\r\n" in text else edited
        raise ValueError(f'Conch can\'t change "{self.section}" as it is laid out without disturbing the rest')

    def _appended(self, text: str) -> str:
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        return f"{text}{gap}[{self.section}.{SERVER}]\n{tomlkit.dumps(self.entry)}"

    def _without_tables(self, text: str) -> str:
        """Comments stay, wherever they stand."""
        kept: list[str] = []
        is_ours = False
        for line in text.splitlines(keepends=True):
            if line.lstrip().startswith("["):
                is_ours = bool(re.match(rf'\s*\[\s*{self.section}\s*\.\s*"?{SERVER}"?\s*[\].]', line))
                if is_ours and kept and not kept[-1].strip():
                    kept.pop()
            if not is_ours or line.lstrip().startswith("#") or not line.strip():
                kept.append(line)
        return "".join(kept)

    def _set_by_tomlkit(self, text: str) -> str:
        document: Any = tomlkit.parse(text)
        servers = document[self.section]
        if SERVER not in servers:
            servers[SERVER] = tomlkit.inline_table()
        servers[SERVER].update(self.entry)
        return tomlkit.dumps(document)

    def _deleted_by_tomlkit(self, text: str) -> str:
        document: Any = tomlkit.parse(text)
        del document[self.section][SERVER]
        return tomlkit.dumps(document)
