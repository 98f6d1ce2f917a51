"""Builds a whole store in a folder beside the present one. It blocks, and changes nothing else."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from conch_desktop.vault import switching
from conch_desktop.vault.contents import Contents
from conch_desktop.vault.database import JOURNAL_FILE, STORE_FILE, create_database, opening, saving
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.chain import Head, Write
from conch_desktop.vault.ledger.journal import Journal
from conch_desktop.vault.location import Location, write_location


def build_store(
    home: Path,
    key: DataKey,
    location: Location,
    contents: Contents | None = None,
    advance: Callable[[], None] = lambda: None,
    *,
    with_journal: bool = True,
) -> Path:
    """The folder, for `switching.switch_to`. Raises CannotOpen, CouldNotSave, or what `advance` raises."""
    contents, slots = contents or Contents(), key_slots.authenticated(location.slots, key)
    with opening(), switching.staging(home) as folder, closing(create_database(folder / STORE_FILE)) as db:
        with saving(db):
            key_slots.write_slots(db, slots)
            head = chain.append(db, key, Head(), _writes(contents, advance))
            for side in contents.side_rows:
                chain.put_row(db, side.table, side.id, key.seal(side.table, side.id, side.plain))
        if with_journal:
            with closing(Journal(folder / JOURNAL_FILE, key)) as journal:
                journal.rewrite(db, head)
            write_location(folder, replace(location, slots=slots))
    return folder


def _writes(contents: Contents, advance: Callable[[], None]) -> Iterator[Write]:
    """Each row is written with the last entry about it."""
    last = {logged.name: logged for logged in contents.entries}
    for logged in contents.entries:
        row = contents.rows.get(logged.name) if last[logged.name] is logged else None
        yield Write(*chain.table_and_id(logged.name), row.row if row else None, logged.entry)
        advance()
    at = json.decode(contents.entries[-1].entry)["at"] if contents.entries else 0.0
    for name, unlogged in contents.rows.items():
        if name not in last:
            yield Write(unlogged.table, unlogged.id, unlogged.row, json.encode({"action": "row-restored", "at": at}))
