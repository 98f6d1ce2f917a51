"""Builds a store from a backup, beside the present one. Everything here blocks, and may raise ConchError."""

import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from conch_desktop.core.errors import ConchError, Damage, FileProblem
from conch_desktop.core.i18n import tr
from conch_desktop.gate import backups
from conch_desktop.gate.options import option_subject
from conch_desktop.gate.snapshot import Snapshot
from conch_desktop.guard.check import check_own_words
from conch_desktop.guard.policy import Level
from conch_desktop.model.memory import from_fields, to_fields
from conch_desktop.vault.backup.file import Record, newer_backup, read_backup, read_header
from conch_desktop.vault.database import FORMAT, creating_database, opening, saving, set_store_aside
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.keys.key_slots import Slot
from conch_desktop.vault.ledger.ledger import DAMAGE_ROW, MEMORIES, SETTINGS, Fields, Ledger, Write
from conch_desktop.vault.location import read_location

_STAGE = "restoring"
_LEVEL_ROW = option_subject("level", None)[0]
_WRITES_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class Preview:
    path: Path
    key: Key
    made: float
    memories: int
    waiting: int
    level: Level
    left_behind: int  # usable now, and not in the backup
    records: int


def key_of(path: Path, code: str, present: Snapshot | None) -> Key | None:
    """None if it takes a recovery code, and `code` is empty."""
    header = read_header(path)
    if present and header.key_check == key_slots.check_value(present.key):
        return present.key
    key = key_slots.key_from_recovery_code(header.recovery, code)
    if code and not key:
        raise ConchError(tr("That recovery code doesn't open this backup. It takes the code of its own time."))
    return key


def preview(path: Path, key: Key, present: Snapshot | None) -> Preview:
    states: dict[str, str] = {}
    level, records = Level.STANDARD, 0
    for kind, *fields in _records(path, key, present):
        records += 1
        if kind == "row" and fields[0] == MEMORIES:
            states[fields[1]] = fields[3]["state"]
        elif kind == "row" and fields[1] == _LEVEL_ROW:
            level = Level(fields[3]["value"])
    usable, waiting = (list(states.values()).count(state) for state in ("usable", "waiting"))
    now = present.memories.values() if present else ()
    left_behind = sum(memory.is_usable and states.get(memory.id) != "usable" for memory in now)
    return Preview(path, key, read_header(path).made, usable, waiting, level, left_behind, records)


def stage(
    home: Path,
    backup: Preview,
    slots: Mapping[str, Slot],
    present: Snapshot | None,
    now: float,
    advance: Callable[[], None] = lambda: None,
    *,
    is_mending: bool = False,
) -> Path:
    """The folder of the new store, for `set_store_aside`. Nothing else is changed."""
    folder = home / _STAGE
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with opening():
            folder.mkdir(mode=0o700)
            with creating_database(folder) as db:
                ledger, writes, sides = Ledger(folder, db, backup.key), [], []
                for kind, *fields in _records(backup.path, backup.key, present):
                    if kind == "entry":
                        table, _, row_id = fields[0].partition("/")
                        writes.append(Write(MEMORIES if table == MEMORIES else SETTINGS, row_id, None, fields[1]))
                    elif kind == "row" and not (is_mending and _lowers_the_level(fields[1], fields[3])):
                        writes.append(_row(fields[0], fields[1], fields[3], now))
                    elif kind == "side" and fields[0] in backups.SIDE_TABLES:
                        sides.append(fields)
                    if len(writes) == _WRITES_AT_ONCE:
                        ledger.write(writes)
                        writes.clear()
                    advance()
                report = {"unseen": asdict(Damage(restored_from=backup.made * is_mending))}
                entry = {"action": "restored", "at": now, "made": backup.made}
                ledger.write([*writes, Write(SETTINGS, DAMAGE_ROW, report, entry)])
                with saving(db):
                    key_slots.write_slots(db, {key_slots.RECOVERY: read_header(backup.path).recovery, **slots})
                    for table, row_id, sealed in sides:
                        db.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", [row_id, bytes.fromhex(sealed)])
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder


def mend_database(home: Path, key: Key, now: float) -> bool:
    """Puts the newest good backup in the place of a store that can't be read. False if there is none."""
    whereabouts = read_location(home)
    for path, _ in backups.managed(home, key, whereabouts.folder) if whereabouts.slots else ():
        with suppress(FileProblem):
            staged = stage(home, preview(path, key, None), whereabouts.slots, None, now, is_mending=True)
            with opening():
                set_store_aside(home, staged)
            return True
    return False


def _records(path: Path, key: Key, present: Snapshot | None) -> Iterable[Record]:
    for record in backups.without_erased(read_backup(path, key), present.memories if present else {}):
        if record[0] == "format" and record[1] > FORMAT:
            raise newer_backup(path)
        yield record


def _lowers_the_level(row_id: str, fields: Fields) -> bool:
    return row_id == _LEVEL_ROW and Level(fields["value"]).is_turned_down


def _row(table: str, row_id: str, fields: Fields, now: float) -> Write:
    entry = {"action": "row-restored", "at": now, "state": fields.get("state"), "unwanted": fields.get("unwanted", [])}
    if table == MEMORIES and fields["state"] == "usable" and (reasons := check_own_words(fields["text"])):
        fields = to_fields(replace(from_fields(row_id, dict(fields)), state="waiting", reasons=reasons))
    return Write(table, row_id, fields, entry)
