"""Connecting and disconnecting one assistant, for the command and the window alike."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from conch_desktop.assistants.assistant import Assistant, Package
from conch_desktop.assistants.settings import files
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.bridge.launcher import is_in_a_passing_place
from conch_desktop.core.errors import naming
from conch_desktop.core.files import write_whole
from conch_desktop.core.i18n import tr
from conch_desktop.core.identity import SERVER


class Told(NamedTuple):
    """What to tell the person afterwards."""

    backups: list[Path]
    notes: list[str]


def describe(assistant: Assistant, wiring: Wiring, *, connect: bool) -> str:
    """What would change; empty if nothing would. Raises ConchError."""
    changes = files.describe(files.plan(assistant.edits(wiring), connect=connect))
    package = assistant.package(wiring)
    if connect and package and not (package.is_installed or (_is_written(package) and assistant.edits(wiring))):
        return f"{changes}\n\nCreate {package.path}, an extension for {assistant.title}".strip()
    if not connect and package and package.is_installed:
        return f"{changes}\n\n{package.how_to_remove}".strip()
    return changes


def carry_out(assistant: Assistant, wiring: Wiring, *, connect: bool) -> Told:
    """Raises ConchError."""
    if connect and is_in_a_passing_place():
        raise files.SettingsError(tr("Move Conch to your Applications folder and open it from there, then try again."))
    edits, package, title = assistant.edits(wiring), assistant.package(wiring), assistant.title
    backups = [change.backup for change in files.apply(edits, connect=connect) if change.makes_backup]
    if connect:
        notes = [tr("Added Conch to {assistant}.", assistant=title), assistant.left_to_do]
        return Told(backups, [*notes, *(_hand_over(package, is_in_its_settings=bool(edits)) if package else [])])
    if package:
        with naming(package.path):
            package.path.unlink(missing_ok=True)
    is_left = package is not None and package.is_installed
    return Told(
        backups, [package.how_to_remove if package and is_left else tr("Disconnected {assistant}.", assistant=title)]
    )


def _hand_over(package: Package, *, is_in_its_settings: bool) -> list[str]:
    with naming(package.path):
        package.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(package.path, package.content)
    if is_in_its_settings:
        return [
            tr(
                "If it was running it may undo this: quit it and connect again, or open {path} in it.",
                path=package.path,
            )
        ]
    return [] if _open_with_its_app(package.path) else [tr("Open {path} in it.", path=package.path)]


def snippet(wiring: Wiring) -> str:
    """For a client that Conch doesn't know. Most take their MCP servers in this form."""
    return json.dumps({"mcpServers": {SERVER: wiring.server()}}, indent=2, ensure_ascii=False)


def _is_written(package: Package) -> bool:
    try:
        return package.path.read_bytes() == package.content
    except OSError:
        return False


def _open_with_its_app(path: Path) -> bool:
    try:
        if sys.platform == "win32":
            os.startfile(path)
        else:
            subprocess.run(["open", path], check=True, capture_output=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
