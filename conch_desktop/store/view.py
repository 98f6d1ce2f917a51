"""The open store at one moment, for work on another thread."""

from dataclasses import dataclass
from pathlib import Path

from conch_desktop.store.key_slots import Slot
from conch_desktop.store.options import Options
from conch_desktop.store.records import Memory
from conch_desktop.store.sealing import Key


@dataclass(frozen=True, slots=True)
class View:
    home: Path
    key: Key
    slots: dict[str, Slot]
    memories: dict[str, Memory]  # in any state
    options: Options
