"""Sealed rows that aren't logged, for what changes often or is derived, and decides nothing by its absence."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

from conch_desktop.vault.database import Database, saving
from conch_desktop.vault.keys.key import Key


class SideTable:
    """Each row is under a keyed hash of its name. With `most`, only that many of the newest are kept."""

    def __init__(self, db: Database, key: Key, table: str, most: int | None = None) -> None:
        self._db = db
        self._key = key
        self._table = table
        self._most = most

    def load(self, name: str) -> Any:
        """A JSON value; None if there is no such row."""
        return json.loads(self.load_many([name]).get(name, b"null"))

    def load_all(self) -> list[Any]:
        """Every row's JSON value, oldest first."""
        try:
            rows = self._db.execute(f"SELECT id, CAST(sealed AS BLOB) FROM {self._table} ORDER BY rowid").fetchall()
        except sqlite3.DatabaseError:
            return []
        opened = (self._key.open(self._table, str(row_id), sealed or b"") for row_id, sealed in rows)
        return list(map(json.loads, filter(None, opened)))

    def save(self, name: str, value: object) -> None:
        self.save_many({name: json.dumps(value).encode()})

    def load_many(self, names: Sequence[str]) -> dict[str, bytes]:
        """At most 900 names. A row that is damaged counts as absent."""
        named = {self._row_id(name): name for name in names}
        query = f"SELECT id, CAST(sealed AS BLOB) FROM {self._table} WHERE id IN ({','.join('?' * len(named))})"
        try:
            rows = self._db.execute(query, list(named)).fetchall()
        except sqlite3.DatabaseError:
            return {}
        opened = ((row_id, self._key.open(self._table, str(row_id), sealed or b"")) for row_id, sealed in rows)
        return {named[row_id]: plain for row_id, plain in opened if plain is not None}

    def save_many(self, rows: Mapping[str, bytes | None]) -> None:
        """None removes a row. Raises CouldNotSave."""
        execute = self._db.execute
        with saving(self._db):
            for name, plain in rows.items():
                row_id = self._row_id(name)
                if plain is None:
                    execute(f"DELETE FROM {self._table} WHERE id = ?", [row_id])
                else:
                    sealed = self._key.seal(self._table, row_id, plain)
                    execute(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)", [row_id, sealed])
            if self._most:
                oldest_kept = f"SELECT rowid FROM {self._table} ORDER BY rowid DESC LIMIT 1 OFFSET {self._most - 1}"
                execute(f"DELETE FROM {self._table} WHERE rowid < ({oldest_kept})")

    def clear(self) -> None:
        with saving(self._db):
            self._db.execute(f"DELETE FROM {self._table}")

    def _row_id(self, name: str) -> str:
        return self._key.hash(b"side row", name.encode()).hex()
