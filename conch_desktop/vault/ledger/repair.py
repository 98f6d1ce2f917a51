"""Repairs the logged rows: from the journal, which is exact, and failing that from a backup, which is old."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import Struct, json
from msgspec.structs import replace

from conch_desktop.model.damage import Damage
from conch_desktop.vault.database import Database
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.audit import Audit
from conch_desktop.vault.ledger.chain import MEMORIES, SETTINGS, Entry, Json, Write
from conch_desktop.vault.ledger.journal import Journal

DAMAGE_ROW = "damage"
# Finds rows in a backup, by "table/id": the digest that each had, and the row.
FindSpares = Callable[[set[str]], dict[str, tuple[str, Json]]]
# The gate's answer to a backup's earlier form of a memory, given its id and last entry. None leaves it lost.
AdmitOlder = Callable[[str, Json, Entry], Json | None]


class DamageRecord(Struct, frozen=True):
    """What the store keeps of the damage that it has had."""

    unseen: Damage = Damage()
    known_breaks: frozenset[int] = frozenset()
    was_broken: bool = False  # before the log was last rebuilt
    refusals: tuple[tuple[str, float], ...] = ()  # what lost rows had turned down, from their log entries


@dataclass(slots=True)
class Repair:
    """What is to be written about the rows that the journal couldn't mend."""

    record: DamageRecord
    writes: list[Write] = field(default_factory=list)


def mend_from_journal(db: Database, key: DataKey, journal: Journal, damage: Damage) -> Damage:
    """Call it inside a transaction. Returns `damage` with what was mended."""
    went_back = journal.mend_log(db) > 0
    audit, mended = Audit(db, key).finished(), 0
    for name in audit.bad_rows & audit.unmatched.keys():
        logged_digest = audit.unmatched[name][1]
        sealed = journal.sealed_row(name) if logged_digest else None
        if chain.row_digest(sealed) == logged_digest:
            chain.put_row(db, *chain.table_and_id(name), sealed)
            mended += 1
    if went_back:  # its rows were only behind
        return replace(damage, went_back=not damage.rebuilt)
    return replace(damage, rows=damage.rows + mended, mended=damage.mended + mended)


def plan_repair(
    db: Database, key: DataKey, audit: Audit, record: DamageRecord, now: float, spares: FindSpares, admit: AdmitOlder
) -> Repair:
    """A backup is old, and must not bring back what was changed or forgotten since."""
    names, new_breaks = audit.bad_rows, audit.breaks - record.known_breaks
    copies = spares(names) if names else {}
    writes, refusals = [], list(record.refusals)
    exact = older = lost = 0
    for name in sorted(names):
        table, row_id = chain.table_and_id(name)
        seq, digest = audit.unmatched.get(name, (0, b""))
        last_entry = _entry(db, key, seq)
        copy_digest, row = copies.get(name, (None, None))
        if digest and copy_digest == digest.hex():
            exact += 1
        else:
            was_removed = bool(seq and not digest)
            row = admit(row_id, row, last_entry) if row and table == MEMORIES and not was_removed else None
            older += row is not None
            lost += row is None and bool(digest)
            refusals += map(tuple, last_entry.get("unwanted", []))
        entry = {"action": "mended" if row else "set-aside", "at": now, "unwanted": last_entry.get("unwanted", [])}
        writes.append(Write(table, row_id, row, json.encode(entry)))
    before = record.unseen
    unseen = replace(
        before,
        rows=before.rows + len(names),
        mended=before.mended + exact,
        older=before.older + older,
        lost=before.lost + lost,
        log_entries=before.log_entries + max(len(new_breaks), len(audit.log.unsound)),
        lost_refusals=before.lost_refusals or bool(names and new_breaks),
    )
    return Repair(
        replace(record, unseen=unseen, known_breaks=frozenset(audit.breaks), refusals=tuple(refusals)), writes
    )


def set_aside(db: Database, audit: Audit) -> None:
    """Moves what is unsound out of the way, as it was found. Call it inside a transaction."""
    rows = [(table, "id", rowid) for table, rowid, _ in audit.unsound]
    for table, column, rowid in (*rows, *(("activity", "seq", seq) for seq in audit.log.unsound)):
        db.execute(f"INSERT INTO set_aside SELECT '{table}/' || {column}, sealed FROM {table} WHERE rowid = ?", [rowid])
        db.execute(f"DELETE FROM {table} WHERE rowid = ?", [rowid])


def damage_write(record: DamageRecord, entry: Entry) -> Write:
    return Write.of(SETTINGS, DAMAGE_ROW, record, entry)


def _entry(db: Database, key: DataKey, seq: int) -> Entry:
    found = db.execute("SELECT CAST(sealed AS BLOB) FROM activity WHERE seq = ?", [seq]).fetchone()
    return (found and chain.opened_entry(key, seq, found[0])) or {}
