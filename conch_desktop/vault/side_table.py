"""Sealed rows that aren't logged, for what changes often or is derived, and decides nothing by its absence."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from conch_desktop.vault.database import Database, saving
from conch_desktop.vault.keys.key import Epochs

SIDE_TABLES = (
    "chats",
    "chat_states",
    "chat_texts",
    "contacts",
    "showings",
    "memory_files",
    "upkeep",
    "heard",
    "vectors",
)
_READ_AT_ONCE = 500


@dataclass(slots=True)
class OpenDatabase:
    """The open database and its keys. Both are replaced when a new epoch begins."""

    db: Database
    epochs: Epochs
    # While the next epoch's store is being built: the side rows that have changed since, as their tables and ids.
    changed: set[tuple[str, str]] | None = None


class SideTable:
    """One of `SIDE_TABLES`. Each row is under a keyed hash of its name. With `most`, only the newest are kept."""

    def __init__(self, connection: OpenDatabase, table: str, most: int | None = None) -> None:
        if table not in SIDE_TABLES:
            raise ValueError(f"{table} isn't a side table")
        self._connection = connection
        self._table = table
        self._most = most

    def load(self, name: str) -> Any:
        """A JSON value; None if there is no such row."""
        return json.loads(self.load_many([name]).get(name, b"null"))

    def load_all(self) -> list[Any]:
        """Every row's JSON value, oldest first."""
        return list(map(json.loads, self.all_rows()))

    def newest_first(self) -> Iterator[Any]:
        """Every row's JSON value, read a few at a time."""
        for skipped in count(0, _READ_AT_ONCE):
            if not (rows := self._opened(f"ORDER BY rowid DESC LIMIT {_READ_AT_ONCE} OFFSET {skipped}", [])):
                return
            yield from map(json.loads, rows.values())

    def all_rows(self) -> list[bytes]:
        return list(self._opened("ORDER BY rowid", []).values())

    def load_many(self, names: Sequence[str]) -> dict[str, bytes]:
        """At most 900 names. A row that is damaged counts as absent."""
        named = {self._row_id(name): name for name in names}
        rows = self._opened(f"WHERE id IN ({','.join('?' * len(named))})", list(named))
        return {named[row_id]: plain for row_id, plain in rows.items()}

    def save(self, name: str, value: object) -> None:
        self.save_many({name: json.dumps(value).encode()})

    def save_many(self, rows: Mapping[str, bytes | None]) -> None:
        """None removes a row. Raises CouldNotSave."""
        db, key = self._connection.db, self._connection.epochs.key
        with saving(db):
            for name, plain in rows.items():
                row_id = self._row_id(name)
                self._note_changed(row_id)
                if plain is None:
                    db.execute(f"DELETE FROM {self._table} WHERE id = ?", [row_id])
                else:
                    sealed = key.seal(self._table, row_id, plain)
                    db.execute(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)", [row_id, sealed])
            if self._most:
                oldest_kept = f"SELECT rowid FROM {self._table} ORDER BY rowid DESC LIMIT 1 OFFSET {self._most - 1}"
                db.execute(f"DELETE FROM {self._table} WHERE rowid < ({oldest_kept})")

    def clear(self) -> None:
        db = self._connection.db
        with saving(db):
            for (row_id,) in db.execute(f"SELECT id FROM {self._table}").fetchall():
                self._note_changed(row_id)
            db.execute(f"DELETE FROM {self._table}")

    def _opened(self, clause: str, values: list[str]) -> dict[str, bytes]:
        query = f"SELECT CAST(id AS TEXT), CAST(sealed AS BLOB) FROM {self._table} {clause}"
        try:
            rows = self._connection.db.execute(query, values).fetchall()
        except sqlite3.DatabaseError:
            return {}
        key = self._connection.epochs.key
        opened = ((row_id, key.open(self._table, row_id, sealed or b"")) for row_id, sealed in rows)
        return {row_id: plain for row_id, plain in opened if plain is not None}

    def _note_changed(self, row_id: str) -> None:
        if self._connection.changed is not None:
            self._connection.changed.add((self._table, row_id))

    def _row_id(self, name: str) -> str:
        return self._connection.epochs.marks.hash(b"side row", name.encode()).hex()
