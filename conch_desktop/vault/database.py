"""The SQLite file: its tables, migrations and format version."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from conch_desktop.core.errors import CannotOpen, Corrupt, CouldNotSave, Obstacle
from conch_desktop.core.files import replacing, sync_folder
from conch_desktop.core.i18n import tr

FORMAT = 2
STORE_FILE = "store.db"
HEAD_FILE = "store.head"
_DATABASE_FILES = (STORE_FILE, f"{STORE_FILE}-wal", f"{STORE_FILE}-shm")

_BROKEN = ("no such table", "no such column", "unsupported file format")

Database = sqlite3.Connection


def store_exists(home: Path) -> bool:
    return any(os.path.lexists(home / name) for name in _DATABASE_FILES)


@contextmanager
def opening() -> Iterator[None]:
    """Turns the failures of reading a store into CannotOpen."""
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        is_broken = type(error) in (sqlite3.DatabaseError, UnicodeDecodeError) or str(error).startswith(_BROKEN)
        problem = Corrupt if is_broken else CannotOpen
        raise problem(Obstacle.UNREADABLE, tr("Conch can't read its store: {error}.", error=error)) from error


@contextmanager
def saving(db: Database) -> Iterator[None]:
    """One transaction, on disk when it ends. Raises CouldNotSave and leaves what was there."""
    try:
        with db:
            db.execute("BEGIN")
            yield
    except (sqlite3.Error, OSError) as error:
        raise CouldNotSave(error) from error


def open_database(home: Path) -> Database:
    """Opens an existing store, of this format or an older one. A newer one is left untouched."""
    for path in (home / name for name in _DATABASE_FILES):
        if path.exists() and not os.access(path, os.W_OK):  # SQLite would open it read-only, and stay so
            raise PermissionError(f"{path} is read-only")
    db = _connect(home / STORE_FILE)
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
        if version < 1:
            raise sqlite3.DatabaseError("the file is empty or isn't a Conch store")
        db.execute("PRAGMA journal_mode = WAL")
    except BaseException:
        db.close()
        raise
    return db


def format_of(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def snapshot(home: Path) -> Iterator[Database]:
    """A copy in memory, for another thread to read at leisure: an open reader would keep erased rows in the journal."""
    with opening(), closing(sqlite3.connect(":memory:")) as copy:
        with closing(_connect(home / STORE_FILE)) as db:
            db.backup(copy)
            copy.text_factory = db.text_factory
        yield copy


@contextmanager
def creating_database(home: Path) -> Iterator[Database]:
    """A new store, which appears under its real name only once it is whole."""
    draft = home / f"{STORE_FILE}.new"
    for leftover in (draft, home / f"{draft.name}-journal"):
        leftover.unlink(missing_ok=True)
    draft.touch(mode=0o600)  # SQLite gives its other files the same mode
    with closing(_connect(draft)) as db:
        migrate_database(db)
        yield db
    draft.rename(home / STORE_FILE)
    sync_folder(home)


def set_store_aside(home: Path, replacement: Path | None = None) -> Path:
    """Moves the store into a new folder beside it, deleting nothing. `replacement` is the folder of another."""
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    folder = home / f"set-aside-{stamp}-{os.urandom(2).hex()}"
    folder.mkdir(mode=0o700)
    for name in (*_DATABASE_FILES, HEAD_FILE):
        if replacement and name == STORE_FILE and os.path.isfile(home / name):
            # With no store in place, even for a moment, a crash would leave Conch to make an empty one.
            with (home / name).open("rb") as store, replacing(folder / name) as copy:
                shutil.copyfileobj(store, copy)
        elif os.path.lexists(home / name):
            (home / name).rename(folder / name)
    sync_folder(folder)
    if replacement:
        os.replace(replacement / STORE_FILE, home / STORE_FILE)
        shutil.rmtree(replacement, ignore_errors=True)
    sync_folder(home)
    return folder


def migrate_database(db: Database) -> None:
    from conch_desktop.vault.migrations import migrate  # sqlite-utils would slow every other start

    migrate(db)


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
