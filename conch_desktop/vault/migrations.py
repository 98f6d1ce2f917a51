"""The numbered migrations of the tables. Only ever append to them; the last one sets the format version.

The memories inside the rows are migrated by the gate, which alone can read them.
"""

import sqlite3

from sqlite_utils import Database, Migrations

_migrations = Migrations("conch")


@_migrations()
def m001_sealed_tables(db: Database) -> None:
    db.create_table("keys", {"id": str, "slot": str}, pk="id")
    for table in ("memories", "settings", "chats", "contacts", "vectors", "showings"):
        db.create_table(table, {"id": str, "sealed": bytes}, pk="id")
    db.create_table("set_aside", {"row": str, "sealed": bytes})
    entry = {"seq": int, "row": str, "digest": bytes, "sealed": bytes, "previous": bytes, "link": bytes}
    db.create_table("activity", entry, pk="seq")


@_migrations()
def m002_files_and_upkeep(db: Database) -> None:
    for table in ("memory_files", "heard", "upkeep"):
        db.create_table(table, {"id": str, "sealed": bytes}, pk="id")


@_migrations()
def m003_journal_and_evidence(db: Database) -> None:
    for table in ("head", "chat_states", "chat_texts"):
        db.create_table(table, {"id": str, "sealed": bytes}, pk="id")
    db.execute("PRAGMA user_version = 3")


def migrate(connection: sqlite3.Connection) -> None:
    """Raises sqlite3.Error."""
    try:
        _migrations.apply(Database(connection, execute_plugins=False))
    except (LookupError, TypeError, ValueError) as error:
        raise sqlite3.DatabaseError("its list of migrations is damaged") from error
