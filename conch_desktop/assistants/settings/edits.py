"""The kinds of entry that Conch adds to a settings file. Each works on the file's text, and can be taken out."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conch_desktop.assistants.settings import jsonc
from conch_desktop.core.identity import NAMES_CONCH, SERVER

_RUNS_CONCHS_HOOK = re.compile(r"""conch[-_]desktop(?:\.exe)?['"]? hook """)


@dataclass(frozen=True)
class Edit(ABC):
    """`add` and `remove` raise ValueError, naming the cause, for a file that they don't understand."""

    path: Path

    @abstractmethod
    def add(self, text: str) -> str:
        """Empty `text` is a file that isn't there yet. Adding twice is the same as once."""

    @abstractmethod
    def remove(self, text: str) -> str: ...

    @abstractmethod
    def entries(self, text: str) -> object:
        """All that decides whether Conch works there, to compare before and after someone else's change."""


@dataclass(frozen=True)
class JsonServer(Edit):
    """Conch's entry among the MCP servers of a JSON settings file, or with no `section` at its top."""

    section: str
    entry: dict[str, Any]

    def add(self, text: str) -> str:
        text = _with_root(text)
        existing = _section(text, self.section).get(SERVER)
        if existing is None:
            return jsonc.put(text, self._place, self.entry)
        require_ours(existing)
        for key in self.entry.keys() & {"command", "args"} or self.entry:  # the person's own additions stay
            text = jsonc.put(text, [*self._place, key], self.entry[key])
        return text

    def remove(self, text: str) -> str:
        if not NAMES_CONCH.search(str(self.entries(text))):
            return text
        text = jsonc.remove(text, self._place)
        return _pruned(text, [self.section]) if self.section else text

    @property
    def _place(self) -> jsonc.Path:
        return [self.section, SERVER] if self.section else [SERVER]

    def entries(self, text: str) -> object:
        return _section(text, self.section).get(SERVER)


@dataclass(frozen=True)
class JsonHooks(Edit):
    """A layout that several clients share: hooks.<Event> is a list of groups of hooks."""

    events: tuple[str, ...]
    hook: dict[str, Any]

    def add(self, text: str) -> str:
        text = _with_root(text)
        for event in self.events:
            groups = _section(text, "hooks").get(event, [])
            if not isinstance(groups, list):
                raise ValueError(f'"hooks.{event}" isn\'t a list')
            # Updated where it stands: a client may file the person's trust in a hook under its position.
            if ours := next((place for place in _our_hooks(text) if place[1] == event), None):
                for key in self.hook.keys() & {"command", "shell"}:
                    text = jsonc.put(text, [*ours, key], self.hook[key])
            else:
                text = jsonc.put(text, ["hooks", event, len(groups)], {"hooks": [self.hook]})
        return text

    def remove(self, text: str) -> str:
        while place := next(_our_hooks(text), None):
            is_alone = len(_at(text, place[:-1])) == 1
            text = jsonc.remove(text, place[:3] if is_alone else place)
            text = _pruned(_pruned(text, place[:2]), place[:1])
        return text

    def entries(self, text: str) -> object:
        return [(place[1], _at(text, place[:3]).get("matcher"), _at(text, place)) for place in _our_hooks(text)]


@dataclass(frozen=True)
class JsonHookList(Edit):
    """A layout with no groups: hooks.<event> is a list of hooks, beside a `version`."""

    events: tuple[str, ...]
    hook: dict[str, Any]

    def add(self, text: str) -> str:
        text = _with_root(text)
        if "version" not in _section(text, ""):
            text = jsonc.put(text, ["version"], 1)
        for event in self.events:
            if not isinstance(hooks := _section(text, "hooks").get(event, []), list):
                raise ValueError(f'"hooks.{event}" isn\'t a list')
            if ours := next((place for place in self._ours(text) if place[1] == event), None):
                text = jsonc.put(text, [*ours, "command"], self.hook["command"])
            else:
                text = jsonc.put(text, ["hooks", event, len(hooks)], self.hook)
        return text

    def remove(self, text: str) -> str:
        before = text
        while place := next(self._ours(text), None):
            text = _pruned(jsonc.remove(text, place), place[:2])
        is_all_that_is_left = text != before and jsonc.load(text) == {"version": 1, "hooks": {}} and "/" not in text
        return "" if is_all_that_is_left else text

    def entries(self, text: str) -> object:
        return [(place[1], _at(text, place)) for place in self._ours(text)]

    def _ours(self, text: str) -> Iterator[jsonc.Path]:
        for event, hooks in _section(text, "hooks").items():
            for number, hook in enumerate(hooks if isinstance(hooks, list) else []):
                if _is_our_hook(hook):
                    yield ["hooks", event, number]


@dataclass(frozen=True)
class OwnFile(Edit):
    """A file in the client's folder that is wholly Conch's."""

    content: str

    def add(self, text: str) -> str:
        if text.strip() and not NAMES_CONCH.search(text):
            raise ValueError("it is there already, and isn't Conch's")
        return self.content

    def remove(self, text: str) -> str:
        return "" if NAMES_CONCH.search(text) else text

    def entries(self, text: str) -> object:
        return text


def require_ours(entry: object) -> None:
    if not isinstance(entry, dict) or not NAMES_CONCH.search(str(entry)):
        raise ValueError(f'it has another server named "{SERVER}"')


def _with_root(text: str) -> str:
    """A file may be empty, or all comments."""
    try:
        jsonc.load(f"{text}\n0")
    except ValueError:
        return text
    return f"{text.rstrip()}\n{{}}\n".lstrip()


def _section(text: str, name: str) -> dict[str, Any]:
    root = jsonc.load(_with_root(text))
    if not isinstance(root, dict):
        raise ValueError("it doesn't hold a JSON object")
    if not isinstance(section := root.get(name, {}) if name else root, dict):
        raise ValueError(f'"{name}" isn\'t an object')
    return section


def _at(text: str, path: jsonc.Path) -> Any:
    value = jsonc.load(text)
    for key in path:
        value = value[key]
    return value


def _pruned(text: str, path: jsonc.Path) -> str:
    """Without the container at `path` if that is empty, unless a comment would go with it."""
    if _at(text, path):
        return text
    pruned = jsonc.remove(text, path)
    return pruned if pruned.count("/") == text.count("/") else text


def _our_hooks(text: str) -> Iterator[jsonc.Path]:
    for event, groups in _section(text, "hooks").items():
        for group_number, group in enumerate(groups if isinstance(groups, list) else []):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for number, hook in enumerate(hooks if isinstance(hooks, list) else []):
                if _is_our_hook(hook):
                    yield ["hooks", event, group_number, "hooks", number]


def _is_our_hook(hook: object) -> bool:
    return isinstance(hook, dict) and bool(_RUNS_CONCHS_HOOK.search(str(hook.get("command"))))
