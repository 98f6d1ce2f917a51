"""What is needed to find and open the backups when the store itself can't be read. None of it is secret."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from conch_desktop.files import read_bounded, write_whole
from conch_desktop.store.key_slots import Slot

FILE = "backups.json"


@dataclass(frozen=True, slots=True)
class Whereabouts:
    folder: str = ""
    slots: dict[str, Slot] = field(default_factory=dict)


def read_whereabouts(home: Path) -> Whereabouts:
    try:
        found = json.loads(read_bounded(home / FILE, 2**20) or b"")
        return Whereabouts(str(found["folder"]), {name: dict(slot) for name, slot in found["slots"].items()})
    except (OSError, ValueError, TypeError, LookupError, AttributeError):
        return Whereabouts()


def note_whereabouts(home: Path, whereabouts: Whereabouts) -> None:
    """Raises OSError."""
    if whereabouts != read_whereabouts(home):
        write_whole(home / FILE, json.dumps(asdict(whereabouts)).encode())
