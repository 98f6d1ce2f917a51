"""Reads a store's files as they are now, for the checkup. It blocks, and changes nothing."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from conch_desktop.core.errors import CannotOpen
from conch_desktop.vault.database import JOURNAL_FILE, STORE_FILE, snapshot
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.audit import Audit
from conch_desktop.vault.ledger.chain import MEMORIES, SETTINGS


@dataclass(frozen=True, slots=True)
class Inspection:
    """What a reading of the files found, while they are open."""

    bad_memories: list[str]
    bad_settings: list[str]
    log_is_whole: bool
    file_is_whole: bool
    journal_is_whole: bool
    slots_are_authentic: bool


def inspect_files(home: Path, key: DataKey) -> Inspection:
    with snapshot(home / STORE_FILE) as db:
        file_is_whole = db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
        slots_are_authentic = key_slots.are_authentic(key_slots.read_slots(db), key)
        audit = Audit(db, key).finished()
    journal_is_whole = False
    with suppress(CannotOpen), snapshot(home / JOURNAL_FILE) as journal:
        copy = Audit(journal, key).finished()
        journal_is_whole = not copy.bad_rows and copy.breaks <= audit.breaks and copy.last_seq >= audit.last_seq - 1
    bad = list(map(chain.table_and_id, sorted(audit.bad_rows)))
    return Inspection(
        [row_id for table, row_id in bad if table == MEMORIES],
        [row_id for table, row_id in bad if table == SETTINGS],
        not (audit.breaks or audit.log.unsound),
        file_is_whole,
        journal_is_whole,
        slots_are_authentic,
    )
