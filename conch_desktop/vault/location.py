"""What is needed to open the journal and the backups when the database can't be read. None of it is secret."""

import os
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from conch_desktop.core.files import read_bounded, write_whole

LOCATION_FILE = "backups.json"
USUAL_BACKUP_FOLDER = "backups"


class Location(msgspec.Struct, frozen=True):
    """Where the backups are, a copy of the key slots, and this computer's id."""

    folder: str = ""  # empty for the usual one
    slots: dict[str, dict[str, Any]] = {}
    # A restored copy on another computer has the same key, and may share the folder.
    installation: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]*$")] = ""


def backup_folder(home: Path, chosen: str) -> Path:
    return Path(chosen) if chosen else home / USUAL_BACKUP_FOLDER


def read_location(home: Path) -> Location:
    """Empty if the file is missing or damaged."""
    try:
        return msgspec.json.decode(read_bounded(home / LOCATION_FILE, 2**20) or b"", type=Location)
    except (OSError, ValueError, RecursionError):
        return Location()


def write_location(home: Path, location: Location) -> Location:
    """It is given an id for this computer if it has none. Raises OSError."""
    location = replace(location, installation=location.installation or os.urandom(8).hex())
    if location != read_location(home):
        write_whole(home / LOCATION_FILE, msgspec.json.encode(location))
    return location
