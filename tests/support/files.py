"""Reading and changing a store's files behind Conch's back."""

import sqlite3
from contextlib import closing

from conch_desktop.vault.backup.file import read_backup, read_header

BOTH = ("store.db", "store.journal")
_SEALED_TABLES = (
    "memories",
    "settings",
    "activity",
    "showings",
    "chats",
    "chat_states",
    "chat_texts",
    "upkeep",
    "heard",
)


def sql(home, statement, *parameters, files=("store.db",)):
    for name in files:
        with closing(sqlite3.connect(home / name)) as db, db:
            rows = db.execute(statement, parameters).fetchall()
    return rows


def remove(home, *names):
    for path in (path for name in names for path in home.glob(f"{name}*")):
        path.unlink()


def keys_of(store):
    epochs = store.vault._connection.epochs
    return [epochs.key, *epochs.earlier]


def all_that_opens(home, keys):
    """All that these keys open, in every database and backup under `home`."""
    opened = []
    for path in (path for name in BOTH for path in home.rglob(name)):
        for table in _SEALED_TABLES:
            query = f"SELECT {'seq' if table == 'activity' else 'id'}, sealed FROM {table}"
            rows = sql(path.parent, query, files=[path.name])
            opened += [key.open(table, str(row_id), sealed) or b"" for row_id, sealed in rows for key in keys]
    for path in home.rglob("*.conchbackup"):
        for key in (key for key in keys if key.check_value == read_header(path).key_check):
            opened.append(str(list(read_backup(path, key))).encode())
    return b"".join(opened).decode()
