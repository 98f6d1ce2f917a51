"""The open store at one moment, for work on another thread."""

from dataclasses import dataclass
from pathlib import Path

from conch_desktop.gate.options import Options
from conch_desktop.model.memory import Memory
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.keys.key_slots import Slot


@dataclass(frozen=True, slots=True)
class Snapshot:
    home: Path
    key: Key
    slots: dict[str, Slot]
    memories: dict[str, Memory]  # in any state
    options: Options
