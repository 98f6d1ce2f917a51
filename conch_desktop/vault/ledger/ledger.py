"""Sealed rows and their log. A row and its entry are written in one transaction, and verified together."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import msgspec
from msgspec.structs import replace

from conch_desktop.model.damage import Damage
from conch_desktop.vault.database import flush, saving
from conch_desktop.vault.ledger import chain, repair
from conch_desktop.vault.ledger.audit import Audit
from conch_desktop.vault.ledger.chain import MEMORIES, Entry, Head, Json, Row, Write
from conch_desktop.vault.ledger.journal import Journal
from conch_desktop.vault.ledger.repair import DAMAGE_ROW, AdmitOlder, DamageRecord, FindSpares
from conch_desktop.vault.side_table import OpenDatabase

Decoded = TypeVar("Decoded")


@dataclass(slots=True)
class Loaded(Generic[Decoded]):
    """The sound rows, by id."""

    memories: dict[str, Decoded] = field(default_factory=dict)
    settings: dict[str, Row] = field(default_factory=dict)


class Ledger:
    """The logged tables of an open store. Only `Vault` has one, and hands out a writer for each table."""

    def __init__(self, connection: OpenDatabase, journal: Journal) -> None:
        self._connection = connection
        self.journal = journal
        self.head = Head()
        self.record = DamageRecord()

    def load(
        self, decode: Callable[[bytes], Decoded], spares: FindSpares, admit: AdmitOlder, found: Damage, now: float
    ) -> Loaded[Decoded]:
        """Verifies every row, repairs what it can, and adds the rest to `found` in the damage record."""
        db, key = self._connection.db, self._connection.epochs.key
        has_journal = self.journal.continues(db)
        loaded, audit = self._read(decode)
        is_behind = self.journal.head is not None and self.journal.head.seq > audit.log.head.seq
        if has_journal and (is_behind or self._has_new_faults(audit)):
            with saving(db):
                found = repair.mend_from_journal(db, key, self.journal, found)
            loaded, audit = self._read(decode)
            # The journal's head is past the end of both logs, so both were cut short.
            has_journal = self.journal.head is not None and self.journal.head.seq <= audit.last_seq
        if not has_journal:
            found = replace(found, lost_journal=True)
        self.head = Head(audit.last_seq, audit.log.head.link)
        is_damaged = self._has_new_faults(audit)
        if found or is_damaged:
            record = replace(self.record, unseen=_together(self.record.unseen, found))
            self._apply(repair.plan_repair(db, key, audit, record, now, spares, admit), audit, now)
            loaded, _ = self._read(decode) if is_damaged else (loaded, audit)
        if is_damaged or not has_journal:
            self.journal.rewrite(db, self.head)
        elif self.journal.head != self.head:
            self.journal.follow(db, self.head)
        return loaded

    def write(self, writes: Sequence[Write], *, erased: Sequence[str] = ()) -> None:
        """On disk when it returns. Copies of the `erased` memories that were set aside go too. Raises CouldNotSave."""
        db = self._connection.db
        with saving(db):
            head = chain.append(db, self._connection.epochs.key, self.head, writes)
            db.executemany("DELETE FROM set_aside WHERE row = ?", [[f"{MEMORIES}/{row_id}"] for row_id in erased])
        self.head = head
        if not self.journal.follow(db, head):
            flush(db)

    def read(self, table: str, row_id: str) -> Json | None:
        """The row as it is on disk now, if it opens."""
        with suppress(sqlite3.DatabaseError):
            sealed = chain.sealed_row(self._connection.db, table, row_id)
            if plain := self._connection.epochs.key.open(table, row_id, sealed or b""):
                return chain.without_seq(plain)
        return None

    def entries(self, limit: int, before: int | None) -> list[Entry]:
        """The newest entries that open, newest first, each with its `seq` and `row`."""
        query = "SELECT seq, row, CAST(sealed AS BLOB) FROM activity WHERE seq < ? ORDER BY seq DESC LIMIT ?"
        key = self._connection.epochs.key
        return [
            {"seq": seq, "row": row, **entry}
            for seq, row, sealed in self._connection.db.execute(query, [before or self.head.seq + 1, limit])
            if (entry := chain.opened_entry(key, seq, sealed))
        ]

    def dismiss_damage(self, now: float) -> None:
        seen = replace(self.record, unseen=Damage())
        self.write([repair.damage_write(seen, {"action": "damage-seen", "at": now})])
        self.record = seen

    def _read(self, decode: Callable[[bytes], Decoded]) -> tuple[Loaded[Decoded], Audit]:
        loaded, audit = Loaded[Decoded](), Audit(self._connection.db, self._connection.epochs.key)
        for table, row_id, _, plain in audit.sound_rows():
            if table == MEMORIES:
                loaded.memories[row_id] = decode(plain)
            else:
                loaded.settings[row_id] = msgspec.json.decode(plain)
        self.record = msgspec.convert(loaded.settings.get(DAMAGE_ROW, {}), DamageRecord)
        return loaded, audit

    def _has_new_faults(self, audit: Audit) -> bool:
        return bool(audit.bad_rows or audit.log.unsound or audit.breaks - self.record.known_breaks)

    def _apply(self, plan: repair.Repair, audit: Audit, now: float) -> None:
        db = self._connection.db
        report = repair.damage_write(plan.record, {"action": "damage-found", "at": now})
        with saving(db):
            repair.set_aside(db, audit)
            head = chain.append(db, self._connection.epochs.key, self.head, [*plan.writes, report])
        self.head, self.record = head, plan.record


def _together(earlier: Damage, found: Damage) -> Damage:
    """Counts add up, and what was true of either is true of both."""
    pairs = zip(msgspec.structs.astuple(earlier), msgspec.structs.astuple(found), strict=True)
    return Damage(*(one + other if type(one) is int else max(one, other) for one, other in pairs))
