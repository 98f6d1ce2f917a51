"""The SQLite files: opening them, their format version, and transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from conch_desktop.core.errors import CannotOpen, Corrupt, CouldNotSave, Obstacle
from conch_desktop.core.i18n import tr

FORMAT, OLDEST_FORMAT = 3, 2
STORE_FILE, JOURNAL_FILE = "store.db", "store.journal"
_BROKEN = ("no such table", "no such column", "unsupported file format")

Database = sqlite3.Connection


def files_of(path: Path) -> list[Path]:
    """A database, after the two files that SQLite keeps beside it."""
    return [path.with_name(path.name + ending) for ending in ("-shm", "-wal", "")]


@contextmanager
def opening() -> Iterator[None]:
    """Turns the failures of reading a store into CannotOpen."""
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        problem = Corrupt if is_broken(error) else CannotOpen
        raise problem(Obstacle.UNREADABLE, tr("Conch can't read its store: {error}.", error=error)) from error


def is_broken(error: Exception) -> bool:
    """Whether the file itself is at fault, so that trying again won't help."""
    return type(error) in (sqlite3.DatabaseError, UnicodeDecodeError) or str(error).startswith(_BROKEN)


@contextmanager
def saving(db: Database) -> Iterator[None]:
    """One transaction. Raises CouldNotSave and leaves what was there."""
    try:
        with db:
            db.execute("BEGIN")
            yield
    except (sqlite3.Error, OSError) as error:
        raise CouldNotSave(error) from error


def open_database(path: Path) -> Database:
    """Opens an existing file of this format or an older one. A newer one is left untouched."""
    if not os.path.lexists(path):
        raise sqlite3.DatabaseError(f"{path.name} is missing")
    for each in files_of(path):
        if each.exists() and not os.access(each, os.W_OK):  # SQLite would open it read-only, and stay so
            raise PermissionError(f"{each} is read-only")
    db = _connect(path)
    try:
        version = format_of(db)
        if version > FORMAT:
            raise CannotOpen(
                Obstacle.NEWER,
                tr(
                    "This store was written by a newer Conch (format {version}; this one reads up to {format}), so "
                    "update Conch to open it.",
                    version=version,
                    format=FORMAT,
                ),
            )
        if version < OLDEST_FORMAT:
            raise sqlite3.DatabaseError("the file is empty or isn't a Conch store")
        db.execute("PRAGMA journal_mode = WAL")
    except BaseException:
        db.close()
        raise
    return db


def create_database(path: Path) -> Database:
    """An empty one, which only this user can read."""
    path.touch(mode=0o600, exist_ok=False)  # SQLite gives its other files the same mode
    db = _connect(path)
    try:
        migrate_database(db)
    except BaseException:
        db.close()
        raise
    return db


def format_of(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate_database(db: Database) -> None:
    from conch_desktop.vault.migrations import migrate  # sqlite-utils would slow every other start

    migrate(db)


def flush(db: Database, *, removes_old_pages: bool = False) -> bool:
    """Moves the write-ahead log into the file, on disk. False if that fails, or another program's reading stops it."""
    try:
        return not db.execute(f"PRAGMA wal_checkpoint({'TRUNCATE' if removes_old_pages else 'PASSIVE'})").fetchone()[0]
    except sqlite3.Error:
        return False


@contextmanager
def snapshot(path: Path) -> Iterator[Database]:
    """A copy in memory, for another thread to read at leisure: an open reader would keep erased rows on disk."""
    with opening(), closing(sqlite3.connect(":memory:")) as copy:
        with closing(_connect(path)) as db:
            db.backup(copy)
            copy.text_factory = db.text_factory
        yield copy


def _connect(path: Path) -> Database:
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)
    # A damaged id must not stop the other rows from being read.
    db.text_factory = lambda raw: raw.decode(errors="replace")
    try:
        for setting in ("synchronous = FULL", "fullfsync = ON", "secure_delete = ON", "temp_store = MEMORY"):
            db.execute(f"PRAGMA {setting}")
    except BaseException:
        db.close()  # or Windows wouldn't let a broken file be set aside
        raise
    return db
