"""All that a store holds, opened. Backups are written from this, and new stores are built from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from conch_desktop.vault.database import Database
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.ledger.audit import Audit
from conch_desktop.vault.ledger.chain import Json

EPOCHS_ROW = "epochs"


class LoggedEntry(Struct, frozen=True, gc=False):
    """An entry of the log, about the row called "table/id"."""

    name: str
    entry: Json


class LoggedRow(Struct, frozen=True, gc=False):
    """A memory or a setting. `digest` is that of its sealed form, or empty if it has been changed since."""

    table: str
    id: str
    digest: str
    row: Json


class SideRow(Struct, frozen=True, gc=False):
    """A row of a side table."""

    table: str
    id: str
    plain: bytes


Part = LoggedEntry | LoggedRow | SideRow


@dataclass(slots=True)
class Contents:
    """The parts of a store, gathered."""

    entries: list[LoggedEntry] = field(default_factory=list)
    rows: dict[str, LoggedRow] = field(default_factory=dict)  # by "table/id"
    side_rows: list[SideRow] = field(default_factory=list)

    @classmethod
    def of(cls, parts: Iterable[Part]) -> "Contents":
        contents = cls()
        for part in parts:
            match part:
                case LoggedEntry():
                    contents.entries.append(part)
                case LoggedRow():
                    contents.put(part)
                case SideRow():
                    contents.side_rows.append(part)
        return contents

    def __iter__(self) -> Iterator[Part]:
        yield from self.entries
        yield from self.rows.values()
        yield from self.side_rows

    def put(self, row: LoggedRow) -> None:
        self.rows[f"{row.table}/{row.id}"] = row

    def table(self, table: str) -> dict[str, Json]:
        return {each.id: each.row for each in self.rows.values() if each.table == table}

    def change(self, table: str, rows: Mapping[str, Json]) -> None:
        for row_id, row in rows.items():
            self.put(LoggedRow(table, row_id, "", row))


def parts_of(db: Database, key: DataKey, audit: Audit, side_tables: Sequence[str]) -> Iterator[Part]:
    """All that is sound in `db`. What isn't is noted in `audit`."""
    yield from entries_since(db, key, 0)
    for table, row_id, digest, plain in audit.sound_rows():
        yield LoggedRow(table, row_id, digest.hex(), plain)
    for table in side_tables:
        for row_id, sealed in db.execute(f"SELECT CAST(id AS TEXT), CAST(sealed AS BLOB) FROM {table} ORDER BY rowid"):
            if (opened := key.open(table, row_id, sealed or b"")) is not None:
                yield SideRow(table, row_id, opened)


def entries_since(db: Database, key: DataKey, after: int) -> Iterator[LoggedEntry]:
    query = "SELECT seq, CAST(row AS TEXT), CAST(sealed AS BLOB) FROM activity WHERE seq > ? ORDER BY seq"
    for seq, name, sealed in db.execute(query, [after]):
        if entry := key.open("activity", str(seq), sealed or b""):
            yield LoggedEntry(name or "", entry)
