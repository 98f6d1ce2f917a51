"""The activity log's keyed hash chain. Each entry names the row that it changed, and that row's digest."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from conch_desktop.vault.database import Database
from conch_desktop.vault.keys.key import DataKey

MEMORIES, SETTINGS = "memories", "settings"
LOGGED_TABLES = (MEMORIES, SETTINGS)
ENTRY_COLUMNS = "CAST(seq AS INTEGER), row, digest, sealed, previous, link"

Row = dict[str, Any]
Entry = dict[str, Any]
# A JSON object, encoded. Rows travel in this form, since a large store's objects would stall the garbage collector.
Json = bytes


class Head(NamedTuple):
    """The end of the log."""

    seq: int = 0
    link: bytes = b""


@dataclass(frozen=True, slots=True)
class Write:
    """One row as it becomes, and the entry that logs it."""

    table: str
    id: str
    row: Json | None  # None removes the row
    entry: Json

    @classmethod
    def of(cls, table: str, row_id: str, row: object, entry: Entry) -> "Write":
        return cls(table, row_id, None if row is None else msgspec.json.encode(row), msgspec.json.encode(entry))


@dataclass(slots=True)
class Chain:
    """What the log's sound entries say."""

    head: Head = field(default_factory=Head)
    latest: dict[str, tuple[int, bytes]] = field(default_factory=dict)  # by "table/id": its last entry and digest
    breaks: list[tuple[int, int]] = field(default_factory=list)  # sound entries with something wrong between
    unsound: list[int] = field(default_factory=list)

    def lacks(self, seq: int) -> bool:
        return seq > self.head.seq or any(before < seq < after for before, after in self.breaks)


def table_and_id(name: str) -> tuple[str, str]:
    """Of a row that an entry names."""
    table, _, row_id = name.partition("/")
    return MEMORIES if table == MEMORIES else SETTINGS, row_id


def row_digest(sealed: bytes | None) -> bytes:
    """Empty for a row that was removed."""
    return b"" if sealed is None else hashlib.blake2b(sealed, digest_size=16).digest()


def append(db: Database, key: DataKey, head: Head, writes: Iterable[Write]) -> Head:
    """Call it inside a transaction."""
    for write in writes:
        seq, name, sealed = head.seq + 1, f"{write.table}/{write.id}", None
        if write.row is not None:
            sealed = key.seal(write.table, write.id, _with_seq(write.row, seq))
        put_row(db, write.table, write.id, sealed)
        entry = key.seal("activity", str(seq), write.entry)
        digest = row_digest(sealed)
        link = _link(key, seq, name, digest, entry, head.link)
        db.execute("INSERT INTO activity VALUES (?, ?, ?, ?, ?, ?)", [seq, name, digest, entry, head.link, link])
        head = Head(seq, link)
    return head


def put_row(db: Database, table: str, row_id: str, sealed: bytes | None) -> None:
    if sealed is None:
        db.execute(f"DELETE FROM {table} WHERE id = ?", [row_id])
    else:
        db.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", [row_id, sealed])


def sealed_row(db: Database, table: str, row_id: str) -> bytes | None:
    found = db.execute(f"SELECT CAST(sealed AS BLOB) FROM {table} WHERE id = ?", [row_id]).fetchone()
    return found[0] if found else None


def opened_entry(key: DataKey, seq: int, sealed: bytes | None) -> Entry | None:
    plain = key.open("activity", str(seq), sealed or b"")
    return None if plain is None else dict(msgspec.json.decode(plain))


def without_seq(plain: bytes) -> Json:
    """An opened row begins with the number of the entry that logged it."""
    return b"{" + (plain.partition(b",")[2] or b"}")


def _with_seq(row: Json, seq: int) -> bytes:
    return b'{"seq":%d%s%s' % (seq, b"" if row == b"{}" else b",", row[1:])


def is_sound(key: DataKey, entry: tuple[Any, ...]) -> bool:
    """`entry` has the `ENTRY_COLUMNS`."""
    try:
        return bool(_link(key, *entry[:-1]) == entry[-1])
    except (TypeError, AttributeError):  # damage can change a column's type
        return False


def walk(db: Database, key: DataKey) -> Chain:
    """Each entry names the link before it, so one bad entry leaves the others provable."""
    chain, last_seq, last_link = Chain(), 0, b""
    for entry in db.execute(f"SELECT {ENTRY_COLUMNS} FROM activity ORDER BY seq"):
        seq, name, digest, _, previous, link = entry
        if not is_sound(key, entry):
            chain.unsound.append(seq)
            continue
        if seq != last_seq + 1 or previous != last_link:
            chain.breaks.append((last_seq, seq))
        chain.latest[name] = (seq, digest)
        last_seq, last_link = seq, link
    chain.head = Head(last_seq, last_link)
    return chain


def _link(key: DataKey, seq: int, name: str, digest: bytes, sealed: bytes, previous: bytes) -> bytes:
    return key.hasher.hash(b"activity", f"{seq} {name} {digest.hex()} {previous.hex()} ".encode() + sealed)
