"""What is needed to find and open the backups when the store itself can't be read. None of it is secret."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from conch_desktop.core.files import read_bounded, write_whole
from conch_desktop.vault.keys.key_slots import Slot

FILE = "backups.json"


@dataclass(frozen=True, slots=True)
class Location:
    folder: str = ""
    slots: dict[str, Slot] = field(default_factory=dict)
    installation: str = ""  # a restored copy on another computer has the same key, and may share the folder


def read_location(home: Path) -> Location:
    try:
        found = json.loads(read_bounded(home / FILE, 2**20) or b"")
        slots = {name: dict(slot) for name, slot in found["slots"].items()}
        return Location(str(found["folder"]), slots, "".join(filter(str.isalnum, found["installation"])))
    except (OSError, ValueError, TypeError, LookupError, AttributeError):
        return Location()


def note_location(home: Path, folder: str, slots: dict[str, Slot]) -> Location:
    """Raises OSError."""
    noted = read_location(home)
    whereabouts = Location(folder, slots, noted.installation or os.urandom(3).hex())
    if whereabouts != noted:
        write_whole(home / FILE, json.dumps(asdict(whereabouts)).encode())
    return whereabouts
