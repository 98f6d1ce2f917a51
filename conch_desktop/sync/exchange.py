"""One round with the folder: read what is new, write what it lacks, and remove what is spent.

Theory of operation
-------------------
A file is written once, under a random name, and holds whole records. A record that is read is merged with ours, and
merging gives the same result in any order and any number of times. So files may come late, twice or never.

A file is removed only when every record in it is in another, as it is now. A file that vanishes says nothing about
the memories in it: they are written again. All that is lost when the folder is lost is time.
"""

import time
from pathlib import Path

import msgspec

from conch_desktop.core.progress import Progress
from conch_desktop.memory.projects import Projects
from conch_desktop.store.store import Store
from conch_desktop.sync.batch import Batch
from conch_desktop.sync.computers import Computers
from conch_desktop.sync.folder import OUR_NAME, Folder, new_name
from conch_desktop.sync.holdings import File
from conch_desktop.sync.records import Records
from conch_desktop.sync.sealing import Kind, SyncKey
from conch_desktop.sync.survey import Survey

# A service may carry a removal before the file that replaces it, and a file's beginning before its end.
PATIENCE_SECONDS = 600.0
SILENCE_SECONDS = 6 * 3600  # then a computer with nothing to send says that it is still there
_USUAL_FILE_BYTES = 2**20


class KeyRetired(Exception):
    """A computer was removed elsewhere, so nothing more may be written under this key."""


class Exchange:
    """It lasts as long as the folder and the key stay the same. Only one round may run at a time."""

    def __init__(self, home: Path, store: Store, projects: Projects, computers: Computers) -> None:
        self._store, self._computers = store, computers
        self._key, self.folder = SyncKey(store.sync.link.code), Folder(Path(store.sync.link.folder), home)
        self.survey, self.records = Survey(self.folder, self._key), Records(store, projects, computers)
        self._holdings = self.records.holdings
        self._vanished_at = self._spoke_at = 0.0

    async def run(self, progress: Progress, *, is_asked_for: bool = False) -> None:
        """Raises OSError, CouldNotSave or KeyRetired. The next round takes up whatever was left."""
        await self._read(progress)
        await self.records.unite_doubles(progress)
        if is_asked_for or time.monotonic() - self._vanished_at > PATIENCE_SECONDS:
            self._holdings.write_again_what_vanished()
        self._holdings.plan_compaction()
        if self._is_time_to_speak() or self._has_something_to_write():
            self.records.speak()
            self._spoke_at = self._store.clock()
        await self.write(progress)
        await self._remove_what_is_spent()

    async def write(self, progress: Progress) -> None:
        while keys := self._holdings.next_to_write():
            while len(body := msgspec.json.encode(batch := self.records.batch_of(keys))) > _USUAL_FILE_BYTES:
                if len(keys := list(batch.record_keys())) == 1:
                    break
                keys = keys[: len(keys) // 2]
            if batch != Batch():
                await self._write_file(batch, body)
            await progress.yield_to_loop()

    async def _read(self, progress: Progress) -> None:
        had_vanished = bool(self._holdings.vanished)
        for name in await self.survey.look():
            self._holdings.drop(name)
        self._vanished_at = self._vanished_at if had_vanished else time.monotonic()
        if self.survey.key_is_retired:
            raise KeyRetired
        new = [name for name in self.survey.ours() if name not in self._holdings.files]
        progress.total += len(new)
        for name in new:
            if batch := await self.survey.batch_in(name):
                sighting = self.survey.seen[name]
                file = self._add(name, batch, sighting.header.generation, sighting.stamp.size)
                try:
                    await self.records.receive(batch, file, progress)
                except BaseException:
                    self._holdings.drop(name)
                    raise
            await progress.yield_to_loop(1)

    def _is_time_to_speak(self) -> bool:
        """A clone of this store has its id, and perhaps another clock, so its records can't be gone by for long."""
        own = self._computers.get(self._computers.own_id)
        if own is None or own.is_gone or own.era < self._computers.era:
            return True
        self._spoke_at = self._spoke_at or own.heard
        return abs(self._store.clock() - self._spoke_at) > SILENCE_SECONDS

    def _has_something_to_write(self) -> bool:
        while keys := self._holdings.next_to_write():
            if self.records.batch_of(keys) != Batch():
                return True
        return False

    async def _write_file(self, batch: Batch, body: bytes) -> None:
        generation = 1 + max((file.generation for file in self._holdings.files.values()), default=0)
        data = self._key.seal(body, generation, sorted(proof for _, proof in self._store.sync.link.group.retired))
        # It is noted first, so that a change made while it is being written counts against it.
        file = self._add(new_name(), batch, generation, len(data))
        for key in file.keys:
            self._holdings.note_present_form(key, file)
        try:
            self.survey.note(file.name, await self.folder.write(file.name, data), self._key.header_of(data))
        except BaseException:
            self._holdings.drop(file.name)
            self._holdings.write_again_what_vanished()
            raise

    def _add(self, name: str, batch: Batch, generation: int, size: int) -> File:
        file = File(name, generation, size, frozenset(batch.record_keys()), is_a_copy=not OUR_NAME.fullmatch(name))
        self._holdings.files[name] = file
        return file

    async def _remove_what_is_spent(self) -> None:
        """A damaged file goes too, in the end. Whoever has its records sees it vanish, and writes them again."""
        retired, now = {tag for tag, _ in self._store.sync.link.group.retired}, time.monotonic()
        useless = [
            name
            for name, sighting in self.survey.seen.items()
            if (sighting.header.kind is Kind.OTHER_KEY and sighting.header.tag in retired)
            or (sighting.is_damaged and now - sighting.since > PATIENCE_SECONDS)
        ]
        for name in [*(file.name for file in self._holdings.removable()), *useless]:
            await self.folder.remove(name)
            self._holdings.drop(name)
            del self.survey.seen[name]
