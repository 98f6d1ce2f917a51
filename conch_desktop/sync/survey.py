"""Tells what each file in the folder is. A file is looked at again only when it changes."""

import time
from collections import Counter
from dataclasses import dataclass

from conch_desktop.sync.batch import Batch, decoded
from conch_desktop.sync.folder import OUR_NAME, Folder, Stamp
from conch_desktop.sync.sealing import Header, Kind, SyncKey
from conch_desktop.sync.status import Oddities


@dataclass(slots=True)
class Sighting:
    """One file, as it was when it was looked at."""

    stamp: Stamp
    header: Header
    since: float
    is_damaged: bool = False


class Survey:
    """The files that one key finds in one folder."""

    def __init__(self, folder: Folder, key: SyncKey) -> None:
        self._folder, self._key = folder, key
        self.seen: dict[str, Sighting] = {}
        self._unreadable: set[str] = set()  # tried again each time, since a placeholder's stamp needn't change

    async def look(self) -> list[str]:
        """Returns the names of the files that have gone or changed. Raises OSError."""
        listing = await self._folder.listing()
        gone = [name for name, sighting in self.seen.items() if listing.get(name) != sighting.stamp]
        for name in gone:
            del self.seen[name]
        self._unreadable.clear()
        for name in sorted(listing.keys() - self.seen.keys()):
            try:
                self.note(name, listing[name], await self._header_of(name))
            except OSError:
                self._unreadable.update([name] if OUR_NAME.search(name) else [])
        return gone

    def note(self, name: str, stamp: Stamp, header: Header) -> None:
        self.seen[name] = Sighting(stamp, header, time.monotonic())

    def ours(self) -> list[str]:
        """The latest first, so that a memory's older forms are never in use on the way to its present one."""
        names = (name for name, each in self.seen.items() if each.header.kind is Kind.OURS and not each.is_damaged)
        return sorted(names, key=lambda name: (self.seen[name].header.generation, name), reverse=True)

    def count(self, kind: Kind) -> int:
        return sum(each.header.kind is kind for each in self.seen.values())

    @property
    def key_is_retired(self) -> bool:
        return any(self._key.proof_of_retirement in each.header.proofs for each in self.seen.values())

    async def batch_in(self, name: str) -> Batch | None:
        """None if it can't be read now, or isn't sound."""
        try:
            data = await self._folder.read(name)
        except OSError:
            del self.seen[name]
            self._unreadable.add(name)
            return None
        batch = decoded(self._key.open(data))
        self.seen[name].is_damaged = batch is None
        return batch

    def oddities(self) -> Oddities:
        kinds = Counter(each.header.kind for each in self.seen.values())
        damaged = sum(each.is_damaged for each in self.seen.values())
        not_here = len(self._unreadable) + kinds[Kind.NOT_WHOLE]
        return Oddities(not_here, damaged, kinds[Kind.NEWER], kinds[Kind.OTHER_KEY], kinds[Kind.STRANGER])

    async def _header_of(self, name: str) -> Header:
        is_a_placeholder = name.endswith(".icloud")
        header = self._key.header_of(b"" if is_a_placeholder else await self._folder.beginning_of(name))
        return Header(Kind.STRANGER) if header.kind is Kind.NOT_WHOLE and not OUR_NAME.search(name) else header
