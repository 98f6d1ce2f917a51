"""A backup: one sealed file. docs/store.md has its format."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO

from conch_desktop.core.errors import BadBackup, FileProblem, naming
from conch_desktop.core.files import replacing
from conch_desktop.core.i18n import tr
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.keys.key_slots import Slot

Record = list[Any]  # its kind, then what that kind has

BACKUP_FORMAT = 1
SUFFIX = ".conchbackup"
_MAGIC = b"conch-backup "
_RECORDS_A_CHUNK = 500
_HEADER_BYTES = 4096
_CHUNK_BYTES = 256 * 2**20


@dataclass(frozen=True, slots=True)
class Header:
    """Readable without the key. The chunks are bound to `salt` and `made`; the rest only says which key to try."""

    made: float
    key_check: str
    recovery: Slot
    erased: str = ""  # stands for all that had been erased when the file was last written
    salt: str = field(default_factory=lambda: os.urandom(16).hex())


def write_backup(path: Path, key: Key, header: Header, records: Iterable[Record]) -> None:
    """It appears only once it has been read back whole. Raises FileProblem or BadBackup."""
    rest, written = iter(records), 0
    with naming(path), replacing(path) as file:
        file.write(b"%s%d\n%s\n" % (_MAGIC, BACKUP_FORMAT, json.dumps(asdict(header)).encode()))
        for number in count():
            chunk = list(islice(rest, _RECORDS_A_CHUNK))
            sealed = key.seal("backup", _place(header, number), zlib.compress(json.dumps(chunk).encode(), 1))
            file.write(len(sealed).to_bytes(4, "big") + sealed)
            written += len(chunk)
            if not chunk:  # an empty chunk marks the end, so that a file cut short is noticed
                break
        file.flush()
        os.fsync(file.fileno())
        file.seek(0)
        if sum(1 for _ in _records(file, path, key)) != written:
            raise _damaged(path)


def read_header(path: Path) -> Header:
    """Raises FileProblem or BadBackup."""
    with _opened(path) as file:
        return _header(file, path)


def read_backup(path: Path, key: Key) -> Iterator[Record]:
    """Raises FileProblem or BadBackup, perhaps only at the end."""
    with _opened(path) as file:
        yield from _records(file, path, key)


def _records(file: BinaryIO, path: Path, key: Key) -> Iterator[Record]:
    header = _header(file, path)
    for number in count():
        size = int.from_bytes(file.read(4), "big")
        plain = key.open("backup", _place(header, number), file.read(size)) if size <= _CHUNK_BYTES else None
        if plain is None:
            raise _damaged(path)
        if not (chunk := json.loads(zlib.decompress(plain))):
            return
        yield from chunk


def _header(file: BinaryIO, path: Path) -> Header:
    first = file.readline(len(_MAGIC) + 8)
    if not (first.startswith(_MAGIC) and (version := first[len(_MAGIC) :].strip()).isdigit()):
        raise BadBackup(tr("{path} isn't a Conch backup.", path=path))
    if int(version) > BACKUP_FORMAT:
        raise newer_backup(path)
    try:
        header = Header(**json.loads(file.readline(_HEADER_BYTES)))
    except (ValueError, TypeError, RecursionError):
        raise _damaged(path) from None
    if not (isinstance(header.made, int | float) and isinstance(header.recovery, dict)):
        raise _damaged(path)
    return header


def newer_backup(path: Path) -> FileProblem:
    return FileProblem(tr("{path} was made by a newer Conch, so update Conch to open it.", path=path))


def _place(header: Header, number: int) -> str:
    return ascii([header.salt, header.made, number])


def _damaged(path: Path) -> BadBackup:
    return BadBackup(tr("{path} is damaged or cut short.", path=path))


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    if os.path.exists(path) and not os.path.isfile(path):
        raise BadBackup(tr("{path} isn't a Conch backup.", path=path))
    with naming(path), path.open("rb") as file:
        yield file
