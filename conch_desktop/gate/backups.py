"""Making backups, and looking after those that Conch manages. Everything here blocks, and may raise ConchError."""

import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from conch_desktop.core.errors import BadBackup, ConchError, FileProblem, naming
from conch_desktop.core.i18n import tr
from conch_desktop.gate import erasing
from conch_desktop.gate.snapshot import Snapshot
from conch_desktop.model.memory import Memory, from_fields, to_fields
from conch_desktop.vault.backup.file import SUFFIX, Header, Record, read_backup, read_header, write_backup
from conch_desktop.vault.database import FORMAT, Database, format_of, snapshot
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.ledger.audit import Audit, sound_rows
from conch_desktop.vault.ledger.ledger import DAMAGE_ROW, MEMORIES, SETTINGS, Fields
from conch_desktop.vault.location import note_location, read_location

KEPT = 7
# Vectors are made again. What learning heard is left out, so that turning it off erases it everywhere.
SIDE_TABLES = ("chats", "contacts", "showings", "memory_files", "upkeep")
_USUAL_FOLDER = "backups"
_DAILY, _BEFORE_MIGRATION = "conch-daily-", "conch-before-format-"


def folder_for(home: Path, chosen: str) -> Path:
    return Path(chosen) if chosen else home / _USUAL_FOLDER


def managed(home: Path, key: Key, chosen: str) -> list[tuple[Path, Header]]:
    """Newest first. Another store's or computer's backups may share the folder, and are never touched."""
    found = []
    endings = {
        folder_for(home, chosen): f"-{read_location(home).installation}{SUFFIX}",
        folder_for(home, ""): SUFFIX,
    }
    for folder, ending in endings.items():
        for path in (path for prefix in (_DAILY, _BEFORE_MIGRATION) for path in folder.glob(f"{prefix}*{ending}")):
            with suppress(FileProblem):
                if (header := read_header(path)).key_check == key_slots.check_value(key):
                    found.append((path, header))
    return sorted(found, key=lambda backup: -backup[1].made)


def back_up(view: Snapshot, path: Path, now: float) -> None:
    def records(db: Database) -> Iterator[Record]:
        found = Audit()
        yield from _records_of(db, view.key, found)
        if found.unsound_rows:  # or good backups would make way for ones with holes
            raise ConchError(tr("No backup was made, because part of the store is damaged. Run the checkup."))

    with snapshot(view.home) as db:
        write_backup(path, view.key, _header(view, now), records(db))


def back_up_daily(view: Snapshot, now: float) -> Path:
    chosen = view.options.backup_folder
    if chosen and not os.path.isdir(chosen):  # a drive that isn't there mustn't get a folder in its place
        raise FileProblem(tr("The folder for backups, {path}, isn't there.", path=chosen))
    with naming(view.home):
        installation = note_location(view.home, chosen, view.slots).installation
    path = folder_for(view.home, chosen) / f"{_DAILY}{_stamp(now)}-{installation}{SUFFIX}"
    back_up(view, path, now)
    days: dict[str, Path] = {}
    for older, header in managed(view.home, view.key, chosen):
        day = _stamp(header.made)[:10]
        if older.name.startswith(_DAILY) and older != path:
            if day in days or day == _stamp(now)[:10] or len(days) == KEPT - 1:
                with naming(older):
                    older.unlink()
            else:
                days[day] = older
    return path


def back_up_before_migrating(home: Path, db: Database, key: Key, now: float) -> None:
    header = Header(now, key_slots.check_value(key), key_slots.read_slots(db).get(key_slots.RECOVERY, {}))
    name = f"{_BEFORE_MIGRATION}{FORMAT}-{header.key_check[:8]}{SUFFIX}"
    write_backup(folder_for(home, "") / name, key, header, _records_of(db, key, Audit()))


def bring_up_to_date(view: Snapshot) -> None:
    """Takes what was erased out of each managed backup, and gives it the present recovery code."""
    with naming(view.home):
        noted = note_location(view.home, view.options.backup_folder, view.slots)
        drafts = folder_for(view.home, view.options.backup_folder).glob(
            f".conch-*-{noted.installation}{SUFFIX}.*.draft"
        )
        copies = (path for path in view.home.glob(f"*outgoing-*{SUFFIX}*") if time.time() - path.stat().st_mtime > 3600)
        for draft in (*drafts, *copies):  # left by a crash
            draft.unlink()
    present = _header(view, 0)
    for path, header in managed(view.home, view.key, view.options.backup_folder):
        if (header.erased, header.recovery) != (present.erased, present.recovery):
            records = without_erased(_read_or_remove(path, view.key), view.memories)
            if path.exists():
                write_backup(path, view.key, replace(present, made=header.made, salt=os.urandom(16).hex()), records)


def without_erased(records: Iterable[Record], present: Mapping[str, Memory]) -> Iterator[Record]:
    has_erased = any(memory.state == "erased" for memory in present.values())
    for record in records:
        if has_erased and record[:2] == ["row", MEMORIES] and (now := present.get(record[2])):
            then = from_fields(now.id, dict(record[4]))
            if (allowed := erasing.as_a_backup_may_have_it(then, now, present)) != then:
                record = [*record[:3], "", json.loads(json.dumps(to_fields(allowed)))]
        yield record


def spare_rows(home: Path, key: Key, rows: set[str]) -> dict[str, tuple[str, Fields]]:
    """From the newest backup that is whole."""
    for path, _ in managed(home, key, read_location(home).folder):
        with suppress(FileProblem):
            found = ((f"{r[1]}/{r[2]}", (r[3], r[4])) for r in read_backup(path, key) if r[0] == "row")
            return {row: copy for row, copy in found if row in rows}
    return {}


def _read_or_remove(path: Path, key: Key) -> list[Record]:
    try:
        return list(read_backup(path, key))
    except BadBackup:  # it can't be restored, and may still hold the words
        with naming(path):
            path.unlink()
        return []


def _header(view: Snapshot, now: float) -> Header:
    erased = "".join(sorted(memory.id for memory in view.memories.values() if memory.state == "erased"))
    mark = view.key.hash(b"erased", erased.encode()).hex() if erased else ""
    return Header(now, key_slots.check_value(view.key), view.slots.get(key_slots.RECOVERY, {}), mark)


def _records_of(db: Database, key: Key, found: Audit) -> Iterator[Record]:
    yield ["format", format_of(db)]
    for seq, row, sealed in db.execute("SELECT seq, row, CAST(sealed AS BLOB) FROM activity ORDER BY seq"):
        if isinstance(row, str) and (entry := key.open("activity", str(seq), sealed or b"")):
            yield ["entry", row, json.loads(entry)]
    yield from (["row", *row] for row in sound_rows(db, key, found) if row[:2] != (SETTINGS, DAMAGE_ROW))
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
    for table in tables.intersection(SIDE_TABLES):
        for row_id, sealed in db.execute(f"SELECT CAST(id AS TEXT), CAST(sealed AS BLOB) FROM {table} ORDER BY rowid"):
            yield ["side", table, row_id, (sealed or b"").hex()]


def _stamp(moment: float) -> str:
    return time.strftime("%Y-%m-%d-%H%M%S", time.localtime(moment))
