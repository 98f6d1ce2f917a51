"""The opened store. Its public methods only propose changes to the gate. Use it from one thread."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from conch_desktop.core.errors import CannotOpen, FileProblem, Obstacle
from conch_desktop.gate import erasing
from conch_desktop.gate.access_log import AccessLog
from conch_desktop.gate.by_assistant import Requests
from conch_desktop.gate.by_person import Answers
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.chores import Chores
from conch_desktop.gate.consent import Consent, spend_consent
from conch_desktop.gate.declined import Unwanted
from conch_desktop.gate.log import Log
from conch_desktop.gate.options import Settings
from conch_desktop.gate.permissions import Assistants
from conch_desktop.gate.preferences import Preferences
from conch_desktop.gate.snapshot import Snapshot
from conch_desktop.model.memory import Memory, from_fields
from conch_desktop.vault.database import FORMAT, Database, format_of, migrate_database, open_database, opening, saving
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.ledger.ledger import Fields, Ledger
from conch_desktop.vault.side_table import SideTable


class Store(Requests, Answers, Chores):
    def __init__(self, home: Path, key: Key, clock: Callable[[], float] = time.time) -> None:
        """Reads and verifies every row. Raises CannotOpen or CouldNotSave."""
        self._home, self._key = home, key
        self._clock = clock
        self.catalog = Catalog()
        self.watchers = []
        self._unwanted = Unwanted(key, self.catalog)
        memories: list[Memory] = []
        with opening():
            self._db = open_database(home)
            try:
                if format_of(self._db) < FORMAT:
                    _back_up_and_migrate(home, self._db, key, clock())
                self._ledger = Ledger(home, self._db, key)
                settings = self._ledger.load(
                    clock(), lambda *row: memories.append(from_fields(*row)), partial(_spares, home, key)
                )
                slots = key_slots.read_slots(self._db)
                self.unsaved_recovery_code = key_slots.unsaved_recovery_code(slots, key)
                self.has_passphrase = key_slots.PASSPHRASE in slots
            except BaseException:
                self._db.close()
                raise
        for memory in sorted(memories, key=lambda memory: memory.updated):
            self.catalog.put(memory)
        # Without its row a chat has no evidence, and that is never taken as clean.
        self.chat_sources = SideTable(self._db, key, "chats", most=2000)
        self.memory_files = SideTable(self._db, key, "memory_files")
        self.heard = SideTable(self._db, key, "heard")
        self.upkeep = SideTable(self._db, key, "upkeep")
        self.vectors = SideTable(self._db, key, "vectors")
        self.showings = AccessLog(SideTable(self._db, key, "showings"))
        self.preferences = Preferences(self._ledger, settings, self.catalog, clock)
        self.log = Log(self._ledger, key, clock)
        self.settings = Settings(self._ledger, settings, clock)
        self.catalog.note_unwanted("", self._ledger.salvaged_refusals)
        contacts = SideTable(self._db, key, "contacts", most=100)
        self.assistants = Assistants(self._ledger, settings, contacts, clock)

    def dismiss_damage(self) -> None:
        self._ledger.dismiss_damage(self._clock())

    def note_recovery_code_saved(self) -> None:
        with saving(self._db):
            key_slots.write_slots(self._db, {key_slots.UNSAVED_CODE: None})
        self.unsaved_recovery_code = None
        self.log.note("recovery-code-saved")

    def replace_recovery_code(self, code: str, consent: Consent) -> None:
        """Only once the person has saved `code`: from then on the old one opens nothing."""
        spend_consent(consent, key_slots.RECOVERY, code)
        with saving(self._db):
            key_slots.write_slots(self._db, key_slots.recovery_slots(self._key, code) | {key_slots.UNSAVED_CODE: None})
        self.unsaved_recovery_code = None
        self.log.note("new-recovery-code")

    def catch_up(self) -> None:
        """Writes what is allowed to lag."""
        if self.showings.has_unsaved:
            self.showings.save()
        self._ledger.save_head()

    def close(self) -> None:
        self.assistants.save_all()
        self.catch_up()
        self._db.close()

    def view(self) -> Snapshot:
        with opening():
            slots = key_slots.read_slots(self._db)
        return Snapshot(self._home, self._key, slots, self.catalog.everything(), self.settings.now)

    def reseal_settings(self, row_ids: list[str]) -> None:
        self._ledger.reseal_settings(row_ids, self._clock())

    def empty_the_journal(self) -> bool:
        """So that removed rows are in no file. False while another program is reading the store."""
        return erasing.empty_the_journal(self._db)


def _back_up_and_migrate(home: Path, db: Database, key: Key, now: float) -> None:
    from conch_desktop.gate import backups  # not on the way to an ordinary start

    try:
        backups.back_up_before_migrating(home, db, key, now)
    except FileProblem as problem:
        raise CannotOpen(Obstacle.UNREADABLE, str(problem)) from problem
    migrate_database(db)


def _spares(home: Path, key: Key, rows: set[str]) -> dict[str, tuple[str, Fields]]:
    from conch_desktop.gate import backups

    return backups.spare_rows(home, key, rows)
