"""Conch's server in a TOML file. tomlkit keeps the rest as it is laid out."""

from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import Comment, InlineTable, Table

from conch_desktop.assistants.settings.edits import Edit, require_ours
from conch_desktop.core.identity import NAMES_CONCH, SERVER
from conch_desktop.core.untrusted import Fields


@dataclass(frozen=True)
class TomlServer(Edit):
    """An entry in the table of MCP servers."""

    section: str
    entry: dict[str, Any]

    def add(self, text: str) -> str:
        document: Any = tomlkit.parse(text)
        meant = document.unwrap()
        servers = meant.setdefault(self.section, {})
        if not isinstance(servers, dict):
            raise ValueError(f'"{self.section}" isn\'t a table')
        require_ours(servers.setdefault(SERVER, {**self.entry}))
        servers[SERVER] |= self.entry
        if meant == document.unwrap():
            return text
        written = document.setdefault(self.section, tomlkit.table(is_super_table=True))
        if SERVER in written:
            written[SERVER].update(self.entry)
        elif isinstance(written, InlineTable) or any(key and key.is_dotted() for key, _ in document.body):
            # A heading among dotted keys would take the keys below it for its own.
            inline = tomlkit.inline_table()
            inline.update(self.entry)
            written[SERVER] = inline
        else:
            written[SERVER] = self.entry
        return self._checked(document, meant, text)

    def remove(self, text: str) -> str:
        document: Any = tomlkit.parse(text)
        meant = document.unwrap()
        servers = meant.get(self.section)
        if not isinstance(servers, dict) or not NAMES_CONCH.search(str(servers.pop(SERVER, ""))):
            return text
        # tomlkit counts the comments that follow a table as part of it, and they are the person's.
        ours = document[self.section][SERVER]
        comments = [item for _, item in ours.value.body if isinstance(item, Comment)] if isinstance(ours, Table) else []
        del document[self.section][SERVER]
        for comment in comments:
            document.add(comment)
        return self._checked(document, meant, text)

    def entries(self, text: str) -> object:
        """With the person's trust in the hooks, and the switch for them all."""
        settings = Fields(tomlkit.parse(text).unwrap())
        trust = settings.part("hooks").raw("state")
        return settings.part(self.section).raw(SERVER), trust, settings.part("features").raw("hooks")

    def _checked(self, document: Any, meant: dict[str, Any], original: str) -> str:
        """The new text is believed only if it parses to what was meant."""
        edited = tomlkit.dumps(document)
        if {self.section: {}} | tomlkit.parse(edited).unwrap() != meant:
            raise ValueError(f'Conch can\'t change "{self.section}" as it is laid out without disturbing the rest')
        return edited.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in original else edited
