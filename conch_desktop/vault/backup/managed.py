"""The backups that Conch makes and looks after. Everything here blocks, and may raise ConchError."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from conch_desktop.core.errors import BadBackup, CannotOpen, ConchError, FileProblem, naming
from conch_desktop.core.i18n import tr
from conch_desktop.model.options import BACKUP_SUFFIX
from conch_desktop.vault import switching
from conch_desktop.vault.backup.file import BACKED_UP_SIDE_TABLES, Header, read_backup, read_header, write_backup
from conch_desktop.vault.contents import EPOCHS_ROW, Contents, LoggedRow, Part, parts_of
from conch_desktop.vault.database import FORMAT, STORE_FILE, Database, format_of, snapshot
from conch_desktop.vault.keys.key import DataKey, Epochs
from conch_desktop.vault.keys.key_slots import RECOVERY
from conch_desktop.vault.ledger.audit import Audit
from conch_desktop.vault.ledger.chain import MEMORIES, SETTINGS, Json
from conch_desktop.vault.ledger.repair import DAMAGE_ROW
from conch_desktop.vault.location import Location, backup_folder

DAYS_KEPT, RESTORES_KEPT = 7, 3
_DAILY, _BEFORE_MIGRATION, _BEFORE_RESTORE = "conch-daily-", "conch-before-format-", "conch-before-restore-"
_CLOCK_SLACK = 24 * 3600


@dataclass(frozen=True, slots=True)
class Erasures:
    """What the gate has erased, and how to take that out of an older copy of the memories."""

    ids: frozenset[str] = frozenset()
    # Given all of a copy's memory rows by id, it returns those that must change.
    scrub: Callable[[dict[str, Json]], dict[str, Json]] = lambda _: {}


class ManagedBackups:
    """One store's backups, as of one moment. It can be used on any thread, and gives out no key."""

    def __init__(self, home: Path, epochs: Epochs, location: Location, erasures: Erasures, now: float) -> None:
        self._home, self._epochs, self._location = home, epochs, location
        self._erasures, self._now = erasures, now

    def newest(self) -> tuple[Path, float] | None:
        """With the time at which it was made."""
        return next(((path, header.made) for path, header, _ in self._found(_DAILY, _BEFORE_MIGRATION)), None)

    def verify_newest(self) -> None:
        for path, _, key in self._found(_DAILY, _BEFORE_MIGRATION)[:1]:
            for _part in read_backup(path, key):
                pass

    def newest_contents(self) -> tuple[Contents, Header] | None:
        """Of the newest one that is whole."""
        for path, header, key in self._found(_DAILY, _BEFORE_MIGRATION):
            with suppress(FileProblem):
                return Contents.of(read_backup(path, key)), header
        return None

    def back_up_to(self, path: Path) -> None:
        def whole(db: Database) -> Iterator[Part]:
            audit = Audit(db, self._epochs.key)
            yield from _backed_up(db, self._epochs.key, audit)
            if audit.bad_rows:  # or good backups would make way for ones with holes
                raise ConchError(tr("No backup was made, because part of the store is damaged. Run the checkup."))

        with snapshot(self._home / STORE_FILE) as db:
            write_backup(path, self._epochs.key, self._header(self._now), whole(db))

    def back_up_daily(self) -> Path:
        """It takes the place of that day's, and of the oldest."""
        chosen = self._location.folder
        if chosen and not os.path.isdir(chosen):  # a drive that isn't there mustn't get a folder in its place
            raise FileProblem(tr("The folder for backups, {path}, isn't there.", path=chosen))
        path = backup_folder(self._home, chosen) / self._name(_DAILY)
        self.back_up_to(path)
        kept = {_stamp(self._now)[:10]: path}
        for older, header, _ in self._found(_DAILY):
            day = _stamp(header.made)[:10]
            if day not in kept and len(kept) < DAYS_KEPT:
                kept[day] = older
            elif older != path:
                _remove(older)
        return path

    def back_up_before_migrating(self, db: Database) -> None:
        """The release that wrote `db` can still restore it."""
        key = self._epochs.key
        path = backup_folder(self._home, "") / f"{_BEFORE_MIGRATION}{FORMAT}-{key.check_value[:8]}{BACKUP_SUFFIX}"
        write_backup(path, key, self._header(self._now), _backed_up(db, key, Audit(db, key)), format_of(db))

    def back_up_before_restoring(self) -> None:
        """Keeps what a restore is about to replace, where erasing can still reach it."""
        key = self._epochs.key
        with snapshot(self._home / STORE_FILE) as db:
            path = backup_folder(self._home, "") / self._name(_BEFORE_RESTORE)
            write_backup(path, key, self._header(self._now), _backed_up(db, key, Audit(db, key)))
        for older, _, _ in self._found(_BEFORE_RESTORE)[RESTORES_KEPT:]:
            _remove(older)

    def bring_up_to_date(self) -> None:
        """Takes what was erased out of every copy, and puts each backup under the present key and recovery code."""
        self._remove_drafts()
        if self._erasures.ids:
            self._absorb_what_was_set_aside()
        wanted = self._header(0)
        for path, header, key in self._found(_DAILY, _BEFORE_MIGRATION, _BEFORE_RESTORE):
            # While the store has no recovery slot, a backup keeps the one that it has.
            recovery = wanted.recovery or header.recovery
            if (header.key_check, header.recovery, header.erased) != (wanted.key_check, recovery, wanted.erased):
                try:
                    contents = Contents.of(read_backup(path, key))
                except BadBackup:  # it can't be restored, and may still hold the words
                    _remove(path)
                else:
                    self._write_scrubbed(path, contents, replace(self._header(header.made), recovery=recovery))

    def stores_set_aside(self) -> list[Path]:
        """The folders that hold an earlier store, which erasing doesn't reach."""
        return sorted(self._home.glob(f"{switching.SET_ASIDE}*"))

    def _absorb_what_was_set_aside(self) -> None:
        """A damaged database goes. An earlier store of this one's becomes a backup, which can be scrubbed."""
        for folder in self._home.glob(f"{switching.DAMAGED}*"):
            switching.discard(folder)
        for folder in self.stores_set_aside():
            with suppress(CannotOpen), snapshot(folder / STORE_FILE) as db:
                for key in (self._epochs.key, *self._epochs.earlier):
                    if (audit := Audit(db, key)).log.head.seq:
                        name = _BEFORE_RESTORE + folder.name.removeprefix(switching.SET_ASIDE) + BACKUP_SUFFIX
                        contents = Contents.of(_backed_up(db, key, audit))
                        header = self._header(folder.stat().st_mtime)
                        self._write_scrubbed(backup_folder(self._home, "") / name, contents, header)
                        switching.discard(folder)
                        break

    def _write_scrubbed(self, path: Path, contents: Contents, header: Header) -> None:
        contents.change(MEMORIES, self._erasures.scrub(contents.table(MEMORIES)))
        contents.change(SETTINGS, {EPOCHS_ROW: self._epochs.as_json()})
        write_backup(path, self._epochs.key, header, contents)

    def _remove_drafts(self) -> None:
        """Those that a crash left."""
        with naming(self._home):
            folder = backup_folder(self._home, self._location.folder)
            drafts = list(folder.glob(f".conch-*-{self._location.installation}{BACKUP_SUFFIX}.*.draft"))
            outgoing = self._home.glob(f"*outgoing-*{BACKUP_SUFFIX}*")
            drafts += [path for path in outgoing if time.time() - path.stat().st_mtime > 3600]
        for draft in drafts:
            _remove(draft)

    def _found(self, *beginnings: str) -> list[tuple[Path, Header, DataKey]]:
        """Newest first. Another store's or computer's backups may share a chosen folder, and are never touched."""
        endings = {
            backup_folder(self._home, self._location.folder): f"-{self._location.installation}{BACKUP_SUFFIX}",
            backup_folder(self._home, ""): BACKUP_SUFFIX,
        }
        found = []
        for folder, ending in endings.items():
            for path in (path for beginning in beginnings for path in folder.glob(f"{beginning}*{ending}")):
                with suppress(FileProblem):
                    header = read_header(path)
                    if key := self._epochs.key_with(header.key_check):
                        found.append((path, header, key))
        # One from the future was made while the clock was wrong, at some time in the past.
        return sorted(found, key=lambda backup: (backup[1].made > self._now + _CLOCK_SLACK, -backup[1].made))

    def _header(self, made: float) -> Header:
        erased = "".join(sorted(self._erasures.ids)).encode()
        mark = self._epochs.key.hasher.hash(b"erased", erased).hex() if erased else ""
        return Header(made, self._epochs.key.check_value, self._location.slots.get(RECOVERY, {}), mark)

    def _name(self, beginning: str) -> str:
        return f"{beginning}{_stamp(self._now)}-{self._location.installation}{BACKUP_SUFFIX}"


def _backed_up(db: Database, key: DataKey, audit: Audit) -> Iterator[Part]:
    for part in parts_of(db, key, audit, BACKED_UP_SIDE_TABLES):
        if not (isinstance(part, LoggedRow) and (part.table, part.id) == (SETTINGS, DAMAGE_ROW)):
            yield part


def _remove(path: Path) -> None:
    with naming(path):
        path.unlink()


def _stamp(moment: float) -> str:
    return time.strftime("%Y-%m-%d-%H%M%S", time.localtime(moment))
