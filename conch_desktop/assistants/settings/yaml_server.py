"""Conch's server in a YAML file. ruamel.yaml keeps the comments and the order of the rest."""

import io
from dataclasses import dataclass
from typing import Any

from conch_desktop.assistants.settings.edits import Edit, require_ours
from conch_desktop.core.identity import NAMES_CONCH, SERVER


@dataclass(frozen=True)
class YamlServer(Edit):
    """An entry in a mapping of MCP servers."""

    section: str
    entry: dict[str, Any]

    def add(self, text: str) -> str:
        document = self._load(text)
        if document.get(self.section) is None:
            document[self.section] = {}
        require_ours(ours := document[self.section].setdefault(SERVER, dict(self.entry)))
        ours.update({key: self.entry[key] for key in ("cmd", "args")})  # the person's own changes stay
        return text if document == self._load(text) else _dumped(document, text)

    def remove(self, text: str) -> str:
        document = self._load(text)
        if not NAMES_CONCH.search(str(self.entries(text))):
            return text
        del document[self.section][SERVER]
        if not document[self.section]:
            del document[self.section]
        return _dumped(document, text)

    def entries(self, text: str) -> object:
        return (self._load(text).get(self.section) or {}).get(SERVER)

    def _load(self, text: str) -> Any:
        from ruamel.yaml.error import YAMLError

        try:
            document = _yaml().load(text)
        except YAMLError as error:
            line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
            raise ValueError(f"line {line} isn't YAML") from None
        if not isinstance(document, dict | None) or not isinstance((document or {}).get(self.section), dict | None):
            raise ValueError(f'"{self.section}" isn\'t a mapping')
        return {} if document is None else document


def _dumped(document: Any, original: str) -> str:
    is_all_comments = _yaml().load(original) is None
    _yaml().dump(document, stream := io.StringIO())
    text = (f"{original.rstrip()}\n".lstrip() if is_all_comments else "") + stream.getvalue()
    return text.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in original else text


def _yaml() -> Any:
    from ruamel.yaml import YAML  # only this one client needs it

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    return yaml
