"""Sealed rows and their log. A row and its entry are written in one transaction, and verified together."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from conch_desktop.core.errors import Damage
from conch_desktop.vault.database import HEAD_FILE, Database, saving
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.chain import Chain, Head
from conch_desktop.vault.ledger.repair import mend

Fields = dict[str, Any]
# Finds rows in a backup, by "table/id": the digest that each had, and its fields.
FindSpares = Callable[[set[str]], dict[str, tuple[str, Fields]]]

MEMORIES, SETTINGS = "memories", "settings"
DAMAGE_ROW = "damage"
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Write:
    table: str
    id: str
    fields: Fields | None  # None removes the row
    entry: Fields
    erases: bool = False  # a copy that was set aside goes too


class Ledger:
    def __init__(self, home: Path, db: Database, key: Key) -> None:
        self._head_path = home / HEAD_FILE
        self._db = db
        self._key = key
        self._head = self._saved_head = Head()
        self._known_breaks: list[int] = []
        self._settings: dict[str, Fields] = {}
        self.damage = Damage()
        self.salvaged_refusals: list[tuple[str, float]] = []

    def load(
        self, now: float, take_memory: Callable[[str, Fields], None], find_spares: FindSpares
    ) -> dict[str, Fields]:
        """Hands over each sound memory, and returns the settings. `damage` says what became of the other rows."""
        self._saved_head = chain.read_head(self._head_path, self._key)
        log = chain.walk(self._db, self._key, self._saved_head)
        self._head = log.head
        settings = self._settings
        unsound: list[tuple[str, int, str]] = []
        for table, take in ((MEMORIES, take_memory), (SETTINGS, settings.__setitem__)):
            query = f"SELECT rowid, coalesce(CAST(id AS TEXT), ''), CAST(sealed AS BLOB) FROM {table}"
            for rowid, row_id, sealed in self._db.execute(query):
                if (fields := chain.opened_row(self._key, log, table, row_id, sealed or b"")) is None:
                    unsound.append((table, rowid, row_id))
                else:
                    if (seq := fields.pop("seq")) > self._head.seq:
                        self._head = Head(seq, self._head.link)
                    take(row_id, fields)
                    log.latest.pop(f"{table}/{row_id}", None)
        unsound_names = {f"{table}/{row_id}" for table, _, row_id in unsound}
        vanished = [row for row, (_, digest) in log.latest.items() if digest and row not in unsound_names]
        for write in self._report(settings.pop(DAMAGE_ROW, {}), log, unsound, vanished, now, find_spares):
            (take_memory if write.table == MEMORIES else settings.__setitem__)(write.id, dict(write.fields or {}))
        return dict(settings)

    def write(self, writes: Sequence[Write]) -> None:
        """On disk when it returns. Raises CouldNotSave."""
        with saving(self._db):
            head = self._append(writes)
        self._head = head
        self._settings |= {write.id: write.fields for write in writes if write.table == SETTINGS and write.fields}

    def reseal_settings(self, row_ids: Sequence[str], now: float) -> None:
        """Writes these again, as they were verified when the store opened."""
        entry = {"action": "reseal", "at": now}
        self.write([Write(SETTINGS, row_id, self._settings.get(row_id), entry) for row_id in row_ids])

    @property
    def is_unbroken(self) -> bool:
        return not (self._known_breaks or self.damage.log_entries or self.damage.went_back)

    def entries(self, limit: int, before: int | None) -> Iterator[Fields]:
        """The newest log entries that open, newest first."""
        query = "SELECT seq, row, CAST(sealed AS BLOB) FROM activity WHERE seq < ? ORDER BY seq DESC LIMIT ?"
        for seq, row, sealed in self._db.execute(query, [before or self._head.seq + 1, limit]).fetchall():
            if plain := self._key.open("activity", str(seq), sealed or b""):
                yield {"seq": seq, "row": row, **json.loads(plain)}

    def dismiss_damage(self, now: float) -> None:
        self.write([self._damage_row(Damage(), "damage-seen", now)])
        self.damage = Damage()

    def save_head(self) -> None:
        if self._head == self._saved_head:
            return
        try:
            chain.write_head(self._head_path, self._key, self._head)
        except OSError as error:
            _log.warning("The log's head wasn't saved: %s", error.strerror)  # it is allowed to lag
        else:
            self._saved_head = self._head

    def _entry(self, seq: int) -> Fields:
        (sealed,) = self._db.execute("SELECT CAST(sealed AS BLOB) FROM activity WHERE seq = ?", [seq]).fetchone()
        return dict(json.loads(self._key.open("activity", str(seq), sealed) or b"{}"))

    def _append(self, writes: Sequence[Write]) -> Head:
        head, execute = self._head, self._db.execute
        for write in writes:
            seq, row, sealed = head.seq + 1, f"{write.table}/{write.id}", None
            if write.fields is None:
                execute(f"DELETE FROM {write.table} WHERE id = ?", [write.id])
            else:
                sealed = self._key.seal(write.table, write.id, _encoded({"seq": seq, **write.fields}))
                execute(f"INSERT OR REPLACE INTO {write.table} VALUES (?, ?)", [write.id, sealed])
            if write.erases:
                execute("DELETE FROM set_aside WHERE row = ?", [row])
            digest = chain.row_digest(sealed)
            entry = self._key.seal("activity", str(seq), _encoded(write.entry))
            link = chain.link(self._key, seq, row, digest, entry, head.link)
            execute("INSERT INTO activity VALUES (?, ?, ?, ?, ?, ?)", [seq, row, digest, entry, head.link, link])
            head = Head(seq, link)
        return head

    def _report(
        self,
        earlier: Fields,
        log: Chain,
        unsound: list[tuple[str, int, str]],
        vanished: list[str],
        now: float,
        find_spares: FindSpares,
    ) -> list[Write]:
        """Returns the rows that were mended."""
        self.damage = Damage(**earlier.get("unseen", {}))
        self._known_breaks = earlier.get("known_breaks", [])
        self.salvaged_refusals = [(mark, since) for mark, since in earlier.get("refusals", [])]
        breaks = {before for before, _ in log.breaks}
        torn_end = self._head != log.head or any(seq > log.head.seq for seq in log.unsound)
        if torn_end:
            breaks.add(log.head.seq)
        new_breaks = breaks.difference(self._known_breaks)
        went_back = not (log.reaches_saved_head or new_breaks)
        if not (unsound or vanished or new_breaks or went_back or log.unsound):
            return []
        self._known_breaks = sorted(breaks)
        names = {f"{table}/{row_id}" for table, _, row_id in unsound}.union(vanished)
        logged = {row: (digest.hex(), self._entry(seq)) for row, (seq, digest) in log.latest.items() if row in names}
        mending = mend(logged, find_spares(names) if names else {})
        self.damage = replace(
            self.damage,
            rows=self.damage.rows + len(unsound) + len(vanished),
            log_entries=self.damage.log_entries + max(len(new_breaks), len(log.unsound)),
            went_back=self.damage.went_back or went_back,
            lost_refusals=self.damage.lost_refusals or bool(names and new_breaks),
            mended=self.damage.mended + len(mending.exact),
            older=self.damage.older + len(mending.older),
            lost=self.damage.lost + mending.lost,
        )
        mended = [
            Write(*_named(row), fields, {"action": "mended", "at": now, "unwanted": fields.get("unwanted", [])})
            for row, fields in (mending.exact | mending.older).items()
        ]
        for row, (digest, last) in logged.items():
            self.salvaged_refusals += last.get("unwanted", []) if digest and row not in mending.exact else []
        entry = {"action": "set-aside", "at": now}
        with saving(self._db):
            for table, rowid in [(t, r) for t, r, _ in unsound] + [("activity", seq) for seq in log.unsound]:
                name = "seq" if table == "activity" else "id"
                self._db.execute(
                    f"INSERT INTO set_aside SELECT '{table}/' || {name}, sealed FROM {table} WHERE rowid = ?",
                    [rowid],
                )
                self._db.execute(f"DELETE FROM {table} WHERE rowid = ?", [rowid])
            removals = [Write(*_named(row), None, entry) for row in sorted(names)]
            head = self._append([*removals, *mended, self._damage_row(self.damage, "damage-found", now)])
        self._head = head
        self.save_head()
        return mended

    def _damage_row(self, unseen: Damage, action: str, now: float) -> Write:
        fields = {"unseen": asdict(unseen), "known_breaks": self._known_breaks, "refusals": self.salvaged_refusals}
        return Write(SETTINGS, DAMAGE_ROW, fields, {"action": action, "at": now})


def _named(row: str) -> tuple[str, str]:
    table, _, row_id = row.partition("/")
    return table, row_id


def _encoded(fields: Fields) -> bytes:
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
