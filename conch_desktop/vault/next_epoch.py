"""Seals a whole store again under a new key, while it stays in use."""

from contextlib import closing
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.vault.building import build_store
from conch_desktop.vault.contents import EPOCHS_ROW, Contents, LoggedEntry, entries_since, parts_of
from conch_desktop.vault.database import JOURNAL_FILE, STORE_FILE, open_database, opening, saving, snapshot
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import Epochs
from conch_desktop.vault.keys.unlock import new_home_for
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.audit import Audit
from conch_desktop.vault.ledger.chain import SETTINGS, Head, Write
from conch_desktop.vault.ledger.journal import Journal
from conch_desktop.vault.ledger.ledger import Ledger
from conch_desktop.vault.ledger.repair import DAMAGE_ROW, DamageRecord
from conch_desktop.vault.location import Location
from conch_desktop.vault.side_table import SIDE_TABLES, OpenDatabase


class NextEpoch:
    """The store under its next key, built beside the present one. Making it blocks, and may raise ConchError."""

    def __init__(
        self, home: Path, present: Epochs, location: Location, code: str, passphrase: str | None, now: float
    ) -> None:
        self.epochs = present.next()
        key = self.epochs.key
        with snapshot(home / STORE_FILE) as db:
            audit = Audit(db, present.key)
            contents = Contents.of(parts_of(db, present.key, audit, SIDE_TABLES))
        if audit.bad_rows:
            raise ConchError(tr("Nothing was changed, because part of the store is damaged. Run the checkup."))
        self._copied_to = audit.log.head.seq
        # The new log has no gaps, so it must say itself that the old one had.
        record = json.decode(contents.table(SETTINGS).get(DAMAGE_ROW, b"{}"), type=DamageRecord)
        self.record = replace(record, known_breaks=frozenset(), was_broken=record.was_broken or bool(audit.breaks))
        contents.change(SETTINGS, {EPOCHS_ROW: self.epochs.as_json(), DAMAGE_ROW: json.encode(self.record)})
        entry = json.encode({"action": "new-recovery-code", "at": now})
        contents.entries.append(LoggedEntry(f"{SETTINGS}/{EPOCHS_ROW}", entry))
        slots = key_slots.without(key_slots.recovery_slots(key, code), key_slots.UNSAVED_CODE)
        self.folder = build_store(home, key, replace(location, slots=slots | new_home_for(key, passphrase)), contents)

    def catch_up(self, present: OpenDatabase, ledger: Ledger) -> Head:
        """Adds what has changed since it was built, and returns its log's head. Nothing may change afterwards."""
        key, old_key = self.epochs.key, present.epochs.key
        with (
            opening(),
            closing(open_database(self.folder / STORE_FILE)) as db,
            closing(Journal(self.folder / JOURNAL_FILE, key)) as journal,
        ):
            writes = [
                Write(*chain.table_and_id(logged.name), ledger.read(*chain.table_and_id(logged.name)), logged.entry)
                for logged in entries_since(present.db, old_key, self._copied_to)
            ]
            with saving(db):
                head = chain.append(db, key, journal.head or Head(), writes)
                for table, row_id in present.changed or ():
                    plain = old_key.open(table, row_id, chain.sealed_row(present.db, table, row_id) or b"")
                    chain.put_row(db, table, row_id, None if plain is None else key.seal(table, row_id, plain))
            if not journal.follow(db, head):
                raise ConchError(tr("Nothing was changed, because Conch couldn't write its new files."))
        return head
