"""What there is to import on this computer, and which project it belongs to."""

import os
from contextlib import suppress
from pathlib import Path

from conch_desktop.assistants.hooks.session import project_folder
from conch_desktop.assistants.registry import known_projects, memory_places
from conch_desktop.memory.checkouts import main_folder
from conch_desktop.memory_files.places import real_path

_IN_THE_HOME_FOLDER = (".openclaw/workspace/MEMORY.md", ".openclaw/workspace/memory", "basic-memory")


def find_sources() -> list[Path]:
    """Files, and folders that hold nothing else. Blocks."""
    found: list[Path] = []
    with suppress(OSError):
        for path in memory_places().files(known_projects()):
            found += [path.parent if path.parent.name in ("memory", "memories", "rules") else path] * bool(
                path.stat().st_size
            )
    found += filter(os.path.exists, (Path.home() / name for name in _IN_THE_HOME_FOLDER))
    return list({real_path(path): path for path in reversed(found)}.values())[::-1]


def project_of(file: Path) -> str:
    """Rules that one project's chats read shouldn't begin to apply everywhere."""
    places, file = memory_places(), file.absolute()
    if file.parent.name == "memory" and (own := [r for r in known_projects() if places.is_projects_own(file, r)]):
        return main_folder(max(own, key=len))
    root = project_folder(str(file.parent))
    if not (root and Path(root, ".git").exists()):
        return ""
    return main_folder(root) if places.holds(file, root) and places.is_projects_own(real_path(file), root) else ""
