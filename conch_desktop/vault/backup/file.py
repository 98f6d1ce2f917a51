"""A backup: one sealed file. docs/store.md has its format."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from conch_desktop.core.errors import BadBackup, FileProblem, naming
from conch_desktop.core.files import replacing
from conch_desktop.core.i18n import tr
from conch_desktop.vault.contents import LoggedEntry, LoggedRow, Part, SideRow
from conch_desktop.vault.database import FORMAT
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.keys.key_slots import Slot

BACKUP_FORMAT = 1
# Vectors are made again. What learning heard is left out, so that turning it off erases it everywhere.
BACKED_UP_SIDE_TABLES = ("chats", "contacts", "showings", "memory_files", "upkeep")
_MAGIC = b"conch-backup "
_RECORDS_A_CHUNK = 500
_HEADER_BYTES = 4096
_CHUNK_BYTES = 256 * 2**20

_Record = list[Any]  # its kind, then what that kind has


class Header(msgspec.Struct, frozen=True):
    """What is readable without the key. The chunks are bound to `salt` and `made`; the rest says which key to try."""

    made: float | int
    key_check: str
    recovery: Slot
    erased: str = ""  # stands for all that had been erased when the file was last written
    salt: str = msgspec.field(default_factory=lambda: os.urandom(16).hex())


def write_backup(path: Path, key: DataKey, header: Header, parts: Iterable[Part], store_format: int = FORMAT) -> None:
    """It appears only once it has been read back whole. Raises FileProblem or BadBackup."""
    rest, written = chain([["format", store_format]], (_record(part, key) for part in parts)), 0
    with naming(path), replacing(path) as file:
        file.write(b"%s%d\n%s\n" % (_MAGIC, BACKUP_FORMAT, json.dumps(msgspec.to_builtins(header)).encode()))
        for number in count():
            chunk = list(islice(rest, _RECORDS_A_CHUNK))
            sealed = key.seal("backup", _place(header, number), zlib.compress(msgspec.json.encode(chunk), 1))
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


def read_backup(path: Path, key: DataKey) -> Iterator[Part]:
    """Raises FileProblem or BadBackup, perhaps only at the end."""
    with _opened(path) as file:
        for record in _records(file, path, key):
            kind, *names, last = record
            match [msgspec.json.decode(each) for each in (kind, *names)]:
                case ["format"] if msgspec.json.decode(last) > FORMAT:
                    raise _newer(path)
                case ["entry", name]:
                    yield LoggedEntry(name, bytes(last))
                case ["row", table, row_id, digest]:
                    yield LoggedRow(table, row_id, digest, bytes(last))
                case ["side", table, row_id] if table in BACKED_UP_SIDE_TABLES:
                    if (plain := key.open(table, row_id, bytes.fromhex(msgspec.json.decode(last)))) is not None:
                        yield SideRow(table, row_id, plain)


def _record(part: Part, key: DataKey) -> _Record:
    match part:
        case LoggedEntry():
            return ["entry", part.name, msgspec.Raw(part.entry)]
        case LoggedRow():
            return ["row", part.table, part.id, part.digest, msgspec.Raw(part.row)]
        case SideRow():
            return ["side", part.table, part.id, key.seal(part.table, part.id, part.plain).hex()]


def _records(file: BinaryIO, path: Path, key: DataKey) -> Iterator[_Record]:
    header = _header(file, path)
    for number in count():
        size = int.from_bytes(file.read(4), "big")
        plain = key.open("backup", _place(header, number), file.read(size)) if size <= _CHUNK_BYTES else None
        if plain is None:
            raise _damaged(path)
        if not (chunk := msgspec.json.decode(zlib.decompress(plain), type=list[list[msgspec.Raw]])):
            return
        yield from chunk


def _header(file: BinaryIO, path: Path) -> Header:
    first = file.readline(len(_MAGIC) + 8)
    if not (first.startswith(_MAGIC) and (version := first[len(_MAGIC) :].strip()).isdigit()):
        raise BadBackup(tr("{path} isn't a Conch backup.", path=path))
    if int(version) > BACKUP_FORMAT:
        raise _newer(path)
    try:
        return msgspec.json.decode(file.readline(_HEADER_BYTES), type=Header)
    except (ValueError, RecursionError):
        raise _damaged(path) from None


def _newer(path: Path) -> FileProblem:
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
