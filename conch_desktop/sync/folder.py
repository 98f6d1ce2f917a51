"""The folder itself. It may be on a network or be filled on demand, so every call has a thread and a deadline."""

import asyncio
import errno
import os
import re
import shutil
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from conch_desktop.core.background import in_background
from conch_desktop.core.files import read_bounded, sync_folder
from conch_desktop.core.i18n import tr
from conch_desktop.sync.sealing import LONGEST_HEADER

DEADLINE_SECONDS = 10.0
LARGEST_FILE = 32 * 2**20
OUR_NAME = re.compile("[0-9a-f]{32}")
_MOST_STALLED = 16
Result = TypeVar("Result")


class Stamp(NamedTuple):
    """Changes whenever a file does."""

    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, found: os.stat_result) -> "Stamp":
        return cls(found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def new_name() -> str:
    return os.urandom(16).hex()


class Folder:
    """Each method raises OSError, which is a TimeoutError if the folder doesn't answer."""

    def __init__(self, path: Path, home: Path) -> None:
        self.path, self._home = path, home
        self._stalled: dict[str, Future[Any]] = {}

    async def make(self) -> None:
        """Only its last part: a missing parent is more likely a drive that isn't there."""
        await self._call("list", partial(self.path.mkdir, exist_ok=True))

    async def listing(self) -> dict[str, Stamp]:
        return await self._call("list", self._listing)

    async def beginning_of(self, name: str) -> bytes:
        return await self._call(name, partial(self._beginning_of, name))

    async def read(self, name: str) -> bytes:
        return await self._call(name, partial(read_bounded, self.path / name, LARGEST_FILE)) or b""

    async def write(self, name: str, data: bytes) -> Stamp:
        """It has been read back when this returns."""
        return await self._call("write", partial(self._write, name, data))

    async def remove(self, name: str) -> None:
        await self._call(name, partial((self.path / name).unlink, missing_ok=True))

    async def _call(self, subject: str, work: Callable[[], Result]) -> Result:
        """A call that never came back keeps its thread, so no other is started for the same thing."""
        self._stalled = {other: call for other, call in self._stalled.items() if not call.done()}
        if subject not in self._stalled and (len(self._stalled) < _MOST_STALLED or subject in ("list", "write")):
            self._stalled[subject] = call = in_background(work)
            with suppress(TimeoutError):
                async with asyncio.timeout(DEADLINE_SECONDS):
                    return await asyncio.wrap_future(call)
        raise TimeoutError(errno.ETIMEDOUT, tr("it doesn't answer"))

    def _listing(self) -> dict[str, Stamp]:
        found = {}
        with os.scandir(self.path) as entries:
            for entry in entries:
                # Services keep half-fetched files under such names. iCloud's stand for files that it hasn't fetched.
                if not entry.name.startswith((".", "~")) or entry.name.endswith(".icloud"):
                    with suppress(FileNotFoundError):
                        if entry.is_file(follow_symlinks=False):
                            found[entry.name] = Stamp.of(entry.stat())
        return found

    def _beginning_of(self, name: str) -> bytes:
        with (self.path / name).open("rb") as file:
            return file.read(LONGEST_HEADER)

    def _write(self, name: str, data: bytes) -> Stamp:
        draft, path = self._home / "sync.draft", self.path / name
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.chmod(0o644)  # the program that carries the folder may run as another user
            shutil.move(draft, path, copy_function=shutil.copyfile)
            if path.read_bytes() != data:
                raise OSError(errno.EIO, tr("a file didn't read back as it was written"))
        except OSError:
            for leftover in (draft, path):
                with suppress(OSError):
                    leftover.unlink()
            raise
        with suppress(OSError):  # some network drives can't
            sync_folder(self.path)
        return Stamp.of(path.stat())
