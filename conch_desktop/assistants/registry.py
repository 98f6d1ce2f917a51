"""Every assistant that has a file in `clients`."""

import inspect
import os
import pkgutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path

from conch_desktop.assistants import clients
from conch_desktop.assistants.assistant import Assistant
from conch_desktop.assistants.settings.files import has_conch
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.memory_files.places import Places
from conch_desktop.tool_guard.own_files import SettingsEntry


@cache
def assistants() -> dict[str, Assistant]:
    modules = [import_module(f"{clients.__name__}.{found.name}") for found in pkgutil.iter_modules(clients.__path__)]
    return {
        adapter.name: adapter()
        for module in modules
        for _, adapter in inspect.getmembers(module, inspect.isclass)
        if issubclass(adapter, Assistant) and adapter.__module__ == module.__name__
    }


@lru_cache(maxsize=64)
def assistant_called(name: str) -> Assistant | None:
    """By its name in Conch, its title, or the name it gives in an MCP handshake."""
    name = name.casefold()
    known = assistants().values()
    return next((a for a in known if name in (a.name, a.title.casefold()) or name.startswith(a.mcp_names)), None)


def memory_places(extra: Sequence[str] = ()) -> Places:
    own = (place for assistant in assistants().values() for place in assistant.memory_places())
    in_projects = [place for assistant in assistants().values() for place in assistant.project_places]
    return Places([*own, *map(Path, extra)], in_projects)


def settings_entries(home: Path) -> list[SettingsEntry]:
    """Every place in which the Conch at `home` may be connected."""
    wiring = Wiring.of_this_conch(str(home))
    edits = (edit for assistant in assistants().values() for edit in assistant.edits(wiring))
    return [SettingsEntry(edit.path, partial(has_conch, edit), edit.entries) for edit in edits]


def known_projects() -> list[str]:
    """Reads the assistants' settings."""
    found: list[str] = []
    for assistant in assistants().values():
        with suppress(OSError, ValueError, RecursionError):
            found += assistant.known_projects()
    return [folder for folder in dict.fromkeys(found) if os.path.isabs(folder) and "\0" not in folder]


def title_of(name: str) -> str:
    return assistant.title if (assistant := assistant_called(name)) else name
