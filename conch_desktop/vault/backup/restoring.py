"""Builds a store from a backup, or from the journal. Everything here blocks, and may raise ConchError."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.model.damage import Damage
from conch_desktop.vault import switching
from conch_desktop.vault.backup.file import read_backup, read_header
from conch_desktop.vault.backup.managed import Erasures, ManagedBackups
from conch_desktop.vault.building import build_store
from conch_desktop.vault.contents import EPOCHS_ROW, Contents, LoggedEntry
from conch_desktop.vault.database import JOURNAL_FILE, opening
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import DataKey, Epochs
from conch_desktop.vault.keys.unlock import new_home_for
from conch_desktop.vault.ledger.chain import MEMORIES, SETTINGS, Json
from conch_desktop.vault.ledger.journal import Journal
from conch_desktop.vault.ledger.repair import DAMAGE_ROW, DamageRecord
from conch_desktop.vault.location import Location, read_location

# The gate's answer to a backup's memory rows, by id: those that must change before they come in.
Admit = Callable[[dict[str, Json]], dict[str, Json]]


@dataclass(frozen=True, slots=True)
class StagedStore:
    """A whole store that is ready to take the present one's place."""

    folder: Path
    key: DataKey
    is_another: bool  # the present store's keys don't open it, nor its keys the present one


class OpenedBackup:
    """A backup that has been read whole, and whose memories the gate has admitted. It gives out no key."""

    def __init__(self, path: Path, key: DataKey, admit: Admit, present: Epochs | None) -> None:
        """`present` is given if the backup is one of the open store's own."""
        self._key, self._present = key, present
        self._header = read_header(path)
        self._contents = Contents.of(read_backup(path, key))
        self._contents.change(MEMORIES, admit(self._contents.table(MEMORIES)))
        self.made = self._header.made

    @classmethod
    def open(cls, path: Path, code: str, admit: Admit, present: Epochs | None) -> "OpenedBackup | None":
        """None if it takes a recovery code, and `code` is empty."""
        header = read_header(path)
        if present and (own_key := present.key_with(header.key_check)):
            return cls(path, own_key, admit, present)
        if key := key_slots.key_from_recovery_code(header.recovery, code):
            return cls(path, key, admit, None)
        if code:
            raise ConchError(tr("That recovery code doesn't open this backup. It takes the code of its own time."))
        return None

    def table(self, table: str) -> dict[str, Json]:
        return self._contents.table(table)

    def keep_setting(self, name: str, row: Json) -> None:
        """The open store's present value of it outlasts going back to one of that store's own backups."""
        if self._present:
            self._contents.change(SETTINGS, {name: row})

    def stage(self, home: Path, passphrase: str | None, progress: Progress, now: float) -> StagedStore:
        """Another store's key needs a home: `passphrase`, or else the keyring. Raises CannotOpen without either."""
        location, key = read_location(home), self._key
        if self._present:
            key = self._present.key
            self._contents.change(SETTINGS, {EPOCHS_ROW: self._present.as_json()})
        else:
            slots = {key_slots.RECOVERY: self._header.recovery, **new_home_for(key, passphrase)}
            location = replace(location, slots=slots)
        contents = _with_report(self._contents, Damage(), self.made, now)
        progress.total = len(contents.entries)
        return StagedStore(build_store(home, key, location, contents, progress.advance), key, not self._present)


def rebuild_database(home: Path, key: DataKey, admit: Admit, now: float) -> bool:
    """Makes a database in the place of one that is missing or can't be read. False if there is nothing to go on.

    With a journal, the database gets only the newest backup's side tables, and is filled when it is opened.
    """
    location = read_location(home)
    if not _fits(location, key):
        return False
    newest = ManagedBackups(home, Epochs.of(key, None), location, Erasures(), now).newest_contents()
    with opening(), closing(Journal(home / JOURNAL_FILE, key)) as journal:
        has_journal = journal.head is not None
    if has_journal:
        contents = Contents(side_rows=newest[0].side_rows if newest else [])
    elif newest:
        contents, header = newest
        contents.change(MEMORIES, admit(contents.table(MEMORIES)))
        contents = _with_report(contents, Damage(restored_from=header.made), header.made, now)
    else:
        return False
    staged = build_store(home, key, location, contents, with_journal=not has_journal)
    with opening():
        switching.switch_to(home, staged, keep_as=switching.DAMAGED)
    return True


def _fits(location: Location, key: DataKey) -> bool:
    """Slots from before format 3 have no proof."""
    return bool(location.slots) and (
        not key_slots.have_proof(location.slots) or key_slots.are_authentic(location.slots, key)
    )


def _with_report(contents: Contents, damage: Damage, made: float, now: float) -> Contents:
    entry = LoggedEntry(f"{SETTINGS}/{DAMAGE_ROW}", json.encode({"action": "restored", "at": now, "made": made}))
    reported = Contents([*contents.entries, entry], dict(contents.rows), contents.side_rows)
    reported.change(SETTINGS, {DAMAGE_ROW: json.encode(DamageRecord(damage))})
    return reported
