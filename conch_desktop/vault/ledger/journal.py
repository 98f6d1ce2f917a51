"""The journal: a second file to which every logged change is appended, so that losing the database loses nothing.

It has the database's tables, and fills those of the log and the logged rows. It is the file that is forced to disk
at each change. Its sealed head says where the log ended, so that cutting the log short is noticed.
"""

import logging
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.core.files import sync_folder
from conch_desktop.vault.database import Database, create_database, files_of, flush, is_broken, open_database, saving
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.chain import ENTRY_COLUMNS, Head

_INSERT_ENTRY = "INSERT OR REPLACE INTO activity VALUES (?, ?, ?, ?, ?, ?)"
_log = logging.getLogger(__name__)


class Journal:
    """An open journal. `head` is None if the file is missing, can't be read, or is another store's."""

    def __init__(self, path: Path, key: DataKey) -> None:
        """Raises OSError or sqlite3.Error where trying again may help."""
        self._path, self._key = path, key
        self._db: Database | None = None
        self.head: Head | None = None
        self._open()

    def continues(self, db: Database) -> bool:
        """Whether `db` and the journal are of one history, though either may be further on or damaged."""
        if not (self._db and self.head is not None):
            return False
        query = f"SELECT {ENTRY_COLUMNS} FROM activity WHERE seq <= ? ORDER BY seq DESC"
        ours = (entry for entry in db.execute(query, [self.head.seq]) if chain.is_sound(self._key, entry))
        with suppress(sqlite3.DatabaseError):
            for entry in ours:
                theirs = self._db.execute(f"{query} LIMIT 1", [entry[0]]).fetchone()
                if theirs and theirs[0] == entry[0] and chain.is_sound(self._key, theirs):
                    return bool(theirs == entry)
        return True

    def follow(self, db: Database, head: Head) -> bool:
        """Appends what `db` has logged since. On disk when it returns True."""
        if not (self._db and self.head is not None):
            return False
        try:
            _copy_since(db, self._db, self.head.seq, self._sealed(head))
        except CouldNotSave as error:
            _log.warning("The journal is behind: %s", error)  # the next change brings it up to date
            return False
        self.head = head
        return True

    def rewrite(self, db: Database, head: Head) -> None:
        """Makes it anew from `db`. Raises CouldNotSave."""
        draft = self._path.with_name(f"{self._path.name}.new")
        try:
            for leftover in (draft, draft.with_name(f"{draft.name}-journal")):
                leftover.unlink(missing_ok=True)
            with closing(create_database(draft)) as new:
                _copy_since(db, new, 0, self._sealed(head))
            self.close()
            for old in files_of(self._path)[:-1]:
                old.unlink(missing_ok=True)
            draft.replace(self._path)
            sync_folder(self._path.parent)
            self._open()
        except (OSError, sqlite3.Error) as error:
            raise CouldNotSave(error) from error

    def mend_log(self, db: Database) -> int:
        """Gives `db` each sound entry that it lacks, and returns how many. Call it inside a transaction."""
        mended = 0
        for entry in self._readable(f"SELECT {ENTRY_COLUMNS} FROM activity ORDER BY seq"):
            present = db.execute(f"SELECT {ENTRY_COLUMNS} FROM activity WHERE seq = ?", entry[:1]).fetchone()
            if present != entry and chain.is_sound(self._key, entry):
                db.execute(_INSERT_ENTRY, entry)
                mended += 1
        return mended

    def sealed_row(self, name: str) -> bytes | None:
        """As the journal has it, which is not verified."""
        table, row_id = chain.table_and_id(name)
        found = self._readable(f"SELECT CAST(sealed AS BLOB) FROM {table} WHERE id = ?", row_id)
        return next((sealed for (sealed,) in found), None)

    def remove_old_pages(self) -> bool:
        return not self._db or flush(self._db, removes_old_pages=True)

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = self.head = None

    def _open(self) -> None:
        try:
            self._db = open_database(self._path)
            self._db.execute("PRAGMA cache_size = 64")  # pages. It is written, and seldom read
            plain = self._key.open("head", "", chain.sealed_row(self._db, "head", "") or b"")
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            self.close()
            if not is_broken(error):
                raise
        else:
            self.head = msgspec.json.decode(plain, type=Head) if plain else None

    def _sealed(self, head: Head) -> bytes:
        return self._key.seal("head", "", msgspec.json.encode(head))

    def _readable(self, query: str, *values: object) -> Iterable[tuple[bytes, ...]]:
        """The rows up to the first page that is damaged."""
        with suppress(sqlite3.DatabaseError):
            if self._db and self.head is not None:
                yield from self._db.execute(query, values)


def _copy_since(db: Database, journal: Database, seq: int, sealed_head: bytes) -> None:
    with saving(journal):
        for entry in db.execute(f"SELECT {ENTRY_COLUMNS} FROM activity WHERE seq > ? ORDER BY seq", [seq]):
            journal.execute(_INSERT_ENTRY, entry)
            if seq:
                table, row_id = chain.table_and_id(str(entry[1]))
                chain.put_row(journal, table, row_id, chain.sealed_row(db, table, row_id))
        if not seq:
            for table in chain.LOGGED_TABLES:
                rows = db.execute(f"SELECT id, sealed FROM {table}")
                journal.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", rows)
        chain.put_row(journal, "head", "", sealed_head)
