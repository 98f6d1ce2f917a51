"""Sealed rows that aren't logged, for what changes often and decides nothing by its absence."""

import json
from typing import Any

from sqlite_utils import Database

from conch_desktop.store.database import saving
from conch_desktop.store.sealing import Key


class SideTable:
    """Keeps the `most` rows written last, each under a keyed hash of its name."""

    def __init__(self, db: Database, key: Key, table: str, most: int) -> None:
        self._db = db
        self._key = key
        self._table = table
        self._most = most

    def load(self, name: str) -> Any:
        """None if there is no such row, or it doesn't open."""
        row_id = self._row_id(name)
        row = self._db.execute(f"SELECT CAST(sealed AS BLOB) FROM {self._table} WHERE id = ?", [row_id]).fetchone()
        plain = row and self._key.open(self._table, row_id, row[0] or b"")
        return json.loads(plain) if plain else None

    def save(self, name: str, value: object) -> None:
        """Raises CouldNotSave."""
        row_id = self._row_id(name)
        sealed = self._key.seal(self._table, row_id, json.dumps(value).encode())
        oldest_kept = f"SELECT rowid FROM {self._table} ORDER BY rowid DESC LIMIT 1 OFFSET {self._most - 1}"
        with saving(self._db):
            self._db.execute(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)", [row_id, sealed])
            self._db.execute(f"DELETE FROM {self._table} WHERE rowid < ({oldest_kept})")

    def _row_id(self, name: str) -> str:
        return self._key.hash(b"side row", name.encode()).hex()
