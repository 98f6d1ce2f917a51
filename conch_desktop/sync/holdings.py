"""Which file has each record as it is now. From that follows what to write, and which files can go."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

RECORDS_A_FILE = 1000
MOST_LEAN_FILES = 32
_COMPACTED_AT_ONCE = 8
_LARGE_BYTES = 256 * 1024


@dataclass(slots=True, eq=False)
class File:
    """One of our files that has been read or written."""

    name: str
    generation: int
    size: int
    keys: frozenset[str]
    is_a_copy: bool = False  # a service made it, and may never upload it, so it is no record's home
    homed: int = 0  # how many records have their home here
    has_erased_words: bool = False

    @property
    def is_lean(self) -> bool:
        is_small = 2 * len(self.keys) < RECORDS_A_FILE and self.size < _LARGE_BYTES
        return is_small or 2 * self.homed < len(self.keys)


class Holdings:
    """A record's home is the latest file with its present form. Every computer agrees, so none removes another's."""

    def __init__(self, keys: Iterable[str]) -> None:
        """`keys` are those of all that this computer has."""
        self.files: dict[str, File] = {}
        self.unwritten = dict.fromkeys(keys)
        self.vanished: set[str] = set()  # their home has gone, perhaps ahead of the file that takes its place
        self._homes: dict[str, File] = {}

    def note_change(self, key: str, *, erased_words: bool = False) -> None:
        if home := self._homes.pop(key, None):
            home.homed -= 1
        self.vanished.discard(key)
        self.unwritten[key] = None
        for file in self.files.values() if erased_words else ():
            file.has_erased_words |= key in file.keys

    def note_present_form(self, key: str, file: File) -> None:
        home = self._homes.get(key)
        if file.is_a_copy:
            return
        if home is None or (home.generation, home.name) < (file.generation, file.name):
            if home:
                home.homed -= 1
            self._homes[key] = file
            file.homed += 1
            self.unwritten.pop(key, None)
            self.vanished.discard(key)

    def drop(self, name: str) -> None:
        if file := self.files.pop(name, None):
            for key in self._homed_in(file):
                del self._homes[key]
                self.vanished.add(key)

    def write_again_what_vanished(self) -> None:
        self.unwritten |= dict.fromkeys(self.vanished)
        self.vanished.clear()

    def next_to_write(self) -> list[str]:
        return list(islice(self.unwritten, RECORDS_A_FILE))

    def plan_compaction(self) -> None:
        """Has the records of some files written again, so that those files can go."""
        going = [file for file in self.files.values() if file.has_erased_words]
        if going:
            self.write_again_what_vanished()
        lean = [file for file in self.files.values() if file.is_lean and file.homed]
        if len(lean) > MOST_LEAN_FILES:
            going += sorted(lean, key=lambda file: (file.homed, file.generation, file.name))[:_COMPACTED_AT_ONCE]
        for file in going:
            for key in self._homed_in(file):
                self.note_change(key)

    def removable(self) -> list[File]:
        """Small files go a few at a time, since rclone stops when it finds half of a folder gone."""
        spent = [file for file in self.files.values() if not file.homed]
        urgent = [file for file in spent if file.has_erased_words or file.size >= _LARGE_BYTES]
        surplus = sum(file.is_lean for file in self.files.values()) - len(urgent) - MOST_LEAN_FILES
        rest = sorted((file for file in spent if file not in urgent), key=lambda file: (file.generation, file.name))
        going = urgent + rest[: max(0, min(surplus, len(self.files) // 4))]
        return [file for file in going if all(key in self._homes for key in file.keys)]

    def _homed_in(self, file: File) -> list[str]:
        return [key for key in file.keys if self._homes.get(key) is file] if file.homed else []
