"""The opened vault: it keeps the key, and hands out writers and side tables. Use it from one thread."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Raw
from msgspec.structs import replace

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import CannotOpen, FileProblem, Obstacle, naming
from conch_desktop.core.i18n import tr
from conch_desktop.model.damage import Damage
from conch_desktop.vault import switching
from conch_desktop.vault.contents import EPOCHS_ROW
from conch_desktop.vault.database import (
    FORMAT,
    JOURNAL_FILE,
    STORE_FILE,
    Database,
    flush,
    format_of,
    migrate_database,
    open_database,
    opening,
    saving,
)
from conch_desktop.vault.inspection import Inspection, inspect_files
from conch_desktop.vault.keys import key_slots, os_keyring
from conch_desktop.vault.keys.key import DataKey, Epochs
from conch_desktop.vault.keys.key_slots import KEYRING, PASSPHRASE, RECOVERY, UNSAVED_CODE, Slots
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.chain import MEMORIES, SETTINGS, Entry, Json, Write
from conch_desktop.vault.ledger.journal import Journal
from conch_desktop.vault.ledger.ledger import Decoded, Ledger, Loaded
from conch_desktop.vault.ledger.repair import DAMAGE_ROW, AdmitOlder
from conch_desktop.vault.location import read_location, write_location
from conch_desktop.vault.side_table import OpenDatabase, SideTable

if TYPE_CHECKING:  # these aren't imported on the way to an ordinary start
    from conch_desktop.vault.backup.managed import Erasures, ManagedBackups
    from conch_desktop.vault.backup.restoring import Admit, OpenedBackup

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class RowWrite:
    """One row as it becomes, or None to remove it, and the entry that logs it."""

    id: str
    row: object  # anything that msgspec encodes as a JSON object
    entry: Entry
    erases: bool = False  # a copy that was set aside goes too


@dataclass(frozen=True, slots=True)
class Table:
    """Reads and writes the rows of one logged table, and no other."""

    read: Callable[[str], Json | None]
    write: Callable[[Sequence[RowWrite]], None]  # together, and on disk when it returns. Raises CouldNotSave


class Vault:
    """A store's files, opened with their key. `load` must be called first, and only once."""

    def __init__(self, home: Path, key: DataKey, clock: Callable[[], float]) -> None:
        """Raises CannotOpen."""
        self.home, self._clock = home, clock
        self._is_loaded = False
        with opening(), ExitStack() as opened:
            db = opened.enter_context(closing(open_database(home / STORE_FILE)))
            journal = opened.enter_context(closing(Journal(home / JOURNAL_FILE, key)))
            self._connection = OpenDatabase(db, Epochs.of(key, None))
            self._ledger = Ledger(self._connection, journal)
            self._location = replace(read_location(home), slots=key_slots.read_slots(db))
            if not (key_slots.are_authentic(self._location.slots, key) or _opens_the_log(db, key)):
                raise CannotOpen(Obstacle.WRONG, tr("That key doesn't fit these memories."))
            opened.pop_all()
        self.settings = self._table(SETTINGS)

    def load(
        self, decode: Callable[[bytes], Decoded], admit_older: AdmitOlder, *, was_rebuilt: bool = False
    ) -> tuple[Loaded[Decoded], Table]:
        """Verifies and repairs. Returns the rows, and the only writer of memory rows that there is.

        Raises CannotOpen or CouldNotSave.
        """
        if self._is_loaded:
            raise RuntimeError("the writer of memory rows has been handed out")
        self._is_loaded = True
        with opening():
            if format_of(self._connection.db) < FORMAT:
                self._migrate()
            found = replace(self._mend_slots(), rebuilt=was_rebuilt)
            loaded = self._ledger.load(decode, self._spare_rows, admit_older, found, self._clock())
            self._connection.epochs = Epochs.of(self._key, loaded.settings.get(EPOCHS_ROW))
            switching.discard_leftovers(self.home)
            _leave_forcing_to_the_journal(self._connection.db)
        return loaded, self._table(MEMORIES)

    def side_table(self, table: str, most: int | None = None) -> SideTable:
        return SideTable(self._connection, table, most)

    def mark(self, purpose: bytes, text: str) -> str:
        """A keyed hash that stands for `text`, and doesn't give it away."""
        return self._connection.epochs.marks.hash(purpose, text.encode()).hex()

    @property
    def key_of_marks(self) -> bytes:
        """Other computers need it to know what was turned down here. It opens and seals nothing."""
        return self._connection.epochs.marks.secret

    def entries(self, limit: int, before: int | None) -> list[Entry]:
        return self._ledger.entries(limit, before)

    @property
    def computer(self) -> str:
        return self._location.installation

    @property
    def damage(self) -> Damage:
        return self._ledger.record.unseen

    @property
    def salvaged_refusals(self) -> tuple[tuple[str, float], ...]:
        return self._ledger.record.refusals

    @property
    def log_is_intact(self) -> bool:
        """As verified when the store was opened."""
        record = self._ledger.record
        return not (record.known_breaks or record.was_broken or self.damage.may_have_lost_settings)

    def dismiss_damage(self) -> None:
        self._ledger.dismiss_damage(self._clock())

    def flush(self) -> None:
        """Forces to disk what only the journal had forced."""
        flush(self._connection.db)

    def remove_old_pages(self) -> bool:
        """So that removed rows are in no file. False while another program is reading one."""
        db, journal = self._connection.db, self._ledger.journal
        is_in_step = journal.head == self._ledger.head or journal.follow(db, self._ledger.head)
        return all([is_in_step, flush(db, removes_old_pages=True), journal.remove_old_pages()])

    def close(self) -> None:
        self._ledger.journal.close()
        self._connection.db.close()

    # Keys

    @property
    def has_passphrase(self) -> bool:
        return PASSPHRASE in self._location.slots

    @property
    def has_recovery_code(self) -> bool:
        return RECOVERY in self._location.slots

    @property
    def unsaved_recovery_code(self) -> str | None:
        return key_slots.unsaved_recovery_code(self._location.slots, self._key)

    def note_recovery_code_saved(self) -> None:
        self._write_slots(key_slots.without(self._location.slots, UNSAVED_CODE))

    async def check_passphrase(self, passphrase: str) -> None:
        """Raises CannotOpen unless it is the store's."""
        slot = self._location.slots.get(PASSPHRASE, {})
        if not await off_thread(partial(key_slots.key_from_passphrase, slot, passphrase)):
            raise CannotOpen(Obstacle.PASSPHRASE, tr("That passphrase doesn't open your memories."))

    async def check_keyring(self) -> None:
        """Raises CannotOpen unless the keyring has the key."""
        slot = self._location.slots.get(KEYRING, {})
        await off_thread(partial(key_slots.key_from_keyring, slot, may_prompt=not os_keyring.CAN_LOOK_QUIETLY))

    async def change_passphrase(self, present: str, new: str) -> None:
        """Raises CannotOpen or CouldNotSave."""
        await self.check_passphrase(present)
        key = self._key
        slot = await off_thread(partial(key_slots.passphrase_slot, key, new))
        if key is not self._key:
            raise CannotOpen(Obstacle.WRONG, tr("Conch's key changed meanwhile. Try again."))
        self._write_slots(self._location.slots | {PASSPHRASE: slot})

    async def begin_epoch(self, code: str, passphrase: str) -> None:
        """Seals everything under a new key, which only `code` recovers. Raises ConchError, and changes nothing."""
        from conch_desktop.vault.next_epoch import NextEpoch

        if self.has_passphrase:
            await self.check_passphrase(passphrase)
        connection, old_entry = self._connection, self._location.slots.get(KEYRING, {}).get("entry")
        new_home = passphrase if self.has_passphrase else None
        connection.changed = set()
        try:
            build = partial(NextEpoch, self.home, connection.epochs, self._location, code, new_home, self._clock())
            built = await off_thread(build)
            try:
                head = built.catch_up(connection, self._ledger)
            except BaseException:
                switching.discard(built.folder)
                raise
        finally:
            connection.changed = None
        self.close()
        with opening():
            switching.switch_to(self.home, built.folder, keep_as=switching.SUPERSEDED)
            connection.db, connection.epochs = open_database(self.home / STORE_FILE), built.epochs
            _leave_forcing_to_the_journal(connection.db)
            self._ledger.journal = Journal(self.home / JOURNAL_FILE, self._key)
        self._ledger.head, self._ledger.record, self._location = head, built.record, read_location(self.home)
        await off_thread(partial(switching.discard_superseded, self.home))
        if old_entry:
            with suppress(CannotOpen):
                await off_thread(partial(os_keyring.delete_entry, old_entry))

    # Backups and the checkup

    def use_backup_folder(self, folder: str) -> None:
        """Raises FileProblem."""
        with naming(self.home):
            self._location = write_location(self.home, replace(self._location, folder=folder))

    def backups(self, erasures: "Erasures | None" = None) -> "ManagedBackups":
        from conch_desktop.vault.backup.managed import Erasures, ManagedBackups

        return ManagedBackups(self.home, self._connection.epochs, self._location, erasures or Erasures(), self._clock())

    async def open_backup(self, path: Path, code: str, admit: "Admit") -> "OpenedBackup | None":
        """One of the store's own needs no code. Raises ConchError."""
        from conch_desktop.vault.backup.restoring import OpenedBackup

        return await off_thread(partial(OpenedBackup.open, path, code, admit, self._connection.epochs))

    async def inspect(self) -> Inspection:
        """Reads the files as they are now. Raises CannotOpen."""
        return await off_thread(partial(inspect_files, self.home, self._key))

    def reseal(self) -> None:
        """Writes its key slots, its own rows and the journal again, from what was verified. Raises CouldNotSave."""
        self._write_slots(self._location.slots)
        entry, epochs = {"action": "reseal", "at": self._clock()}, Raw(self._connection.epochs.as_json())
        self.settings.write([RowWrite(EPOCHS_ROW, epochs, entry), RowWrite(DAMAGE_ROW, self._ledger.record, entry)])
        self._ledger.journal.rewrite(self._connection.db, self._ledger.head)

    @property
    def _key(self) -> DataKey:
        return self._connection.epochs.key

    def _table(self, table: str) -> Table:
        ledger = self._ledger

        def write(writes: Sequence[RowWrite]) -> None:
            erased = [each.id for each in writes if each.erases]
            ledger.write([Write.of(table, each.id, each.row, each.entry) for each in writes], erased=erased)

        return Table(lambda row_id: ledger.read(table, row_id), write)

    def _migrate(self) -> None:
        """The journal and the slots' proof come before the format's number, so a crash only repeats this."""
        db = self._connection.db
        try:
            self.backups().back_up_before_migrating(db)
        except FileProblem as problem:
            raise CannotOpen(Obstacle.UNREADABLE, str(problem)) from problem
        self._ledger.journal.rewrite(db, chain.walk(db, self._key).head)
        self._write_slots(self._location.slots)
        migrate_database(db)
        (self.home / "store.head").unlink(missing_ok=True)

    def _mend_slots(self) -> Damage:
        slots, copy = self._location.slots, read_location(self.home).slots
        if key_slots.are_authentic(slots, self._key):
            self._copy_slots()
            return Damage()
        if key_slots.are_authentic(copy, self._key):
            self._write_slots(copy)
            return Damage(key_slots=True)
        # The person has just got in by one of them. A recovery slot that may be broken must reach no backup.
        self._write_slots({name: slots[name] for name in (KEYRING, PASSPHRASE) if name in slots})
        return Damage(lost_key_slots=True)

    def _write_slots(self, slots: Slots) -> None:
        db, slots = self._connection.db, key_slots.authenticated(slots, self._key)
        with saving(db):
            key_slots.write_slots(db, slots)
        flush(db, removes_old_pages=True)
        self._location = replace(self._location, slots=slots)
        self._copy_slots()

    def _copy_slots(self) -> None:
        try:
            self._location = write_location(self.home, self._location)
        except OSError as error:
            _log.warning("The copy of the key slots wasn't saved: %s", error.strerror)  # the next start tries again

    def _spare_rows(self, names: set[str]) -> dict[str, tuple[str, Json]]:
        newest = self.backups().newest_contents()
        rows = newest[0].rows if newest else {}
        return {name: (rows[name].digest, rows[name].row) for name in names & rows.keys()}


def _leave_forcing_to_the_journal(db: Database) -> None:
    """Each change is forced to disk once, in the journal. The database is still never left half written."""
    db.execute("PRAGMA synchronous = NORMAL")


def _opens_the_log(db: Database, key: DataKey) -> bool:
    """True also of a log with no entries, which no key can harm."""
    entries = db.execute("SELECT seq, CAST(sealed AS BLOB) FROM activity")
    first = entries.fetchone()
    return not first or any(chain.opened_entry(key, *entry) for each in ([first], entries) for entry in each)
