"""Verifies a store as it is on disk, and changes nothing. It blocks, so use a snapshot on another thread."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from conch_desktop.vault.database import HEAD_FILE, Database, snapshot
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.chain import Head
from conch_desktop.vault.ledger.ledger import MEMORIES, SETTINGS, Fields


@dataclass(slots=True)
class Audit:
    sound_rows: int = 0
    unsound: dict[str, list[str]] = field(default_factory=lambda: {MEMORIES: [], SETTINGS: []})  # or missing
    log_is_whole: bool = True
    file_is_whole: bool = True

    @property
    def unsound_rows(self) -> int:
        return sum(map(len, self.unsound.values()))


def audit(home: Path, key: Key) -> Audit:
    """Raises CannotOpen."""
    found, head = Audit(), chain.read_head(home / HEAD_FILE, key)
    with snapshot(home) as db:
        found.file_is_whole = db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
        found.sound_rows = sum(1 for _ in sound_rows(db, key, found, head))
    return found


def sound_rows(db: Database, key: Key, found: Audit, head: Head = Head()) -> Iterator[tuple[str, str, str, Fields]]:  # noqa: B008
    """Each one's table, id, digest and fields. The others are noted in `found`."""
    log = chain.walk(db, key, head)
    found.log_is_whole = log.reaches_saved_head and not (log.breaks or log.unsound)
    missing = {row for row, (_, digest) in log.latest.items() if digest}
    for table in (MEMORIES, SETTINGS):
        for row_id, sealed in db.execute(f"SELECT coalesce(CAST(id AS TEXT), ''), CAST(sealed AS BLOB) FROM {table}"):
            if fields := chain.opened_row(key, log, table, row_id, sealed or b""):
                del fields["seq"]
                missing.discard(f"{table}/{row_id}")
                yield table, row_id, chain.row_digest(sealed).hex(), fields
    for table, _, row_id in (row.partition("/") for row in sorted(missing)):
        found.unsound[table].append(row_id)
