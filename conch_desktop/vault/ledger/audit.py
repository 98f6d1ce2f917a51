"""Verifies the logged rows of a database or journal against its log, and changes nothing."""

from collections.abc import Iterator

import msgspec

from conch_desktop.vault.database import Database
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.ledger import chain
from conch_desktop.vault.ledger.chain import LOGGED_TABLES


class Audit:
    """One reading of a file. What it found is complete once `sound_rows` has been read to its end."""

    def __init__(self, db: Database, key: DataKey) -> None:
        self._db, self._key = db, key
        self.log = chain.walk(db, key)
        self.last_seq = self.log.head.seq  # higher than the log's, if a genuine row lost its entry
        self.unsound: list[tuple[str, int, str]] = []  # each one's table, rowid and id
        # By "table/id": the last entry and digest of each row that hasn't been found sound.
        self.unmatched = self.log.latest

    def sound_rows(self) -> Iterator[tuple[str, str, bytes, bytes]]:
        """The table, id, digest and JSON of each row that is genuine and the latest."""
        for table in LOGGED_TABLES:
            query = f"SELECT rowid, coalesce(CAST(id AS TEXT), ''), CAST(sealed AS BLOB) FROM {table}"
            for rowid, row_id, sealed in self._db.execute(query):
                name, digest = f"{table}/{row_id}", chain.row_digest(sealed)
                plain = self._key.open(table, row_id, sealed or b"")
                logged_seq, logged_digest = self.unmatched.get(name, (0, b""))
                if plain is not None and (digest == logged_digest or self._lost_its_entry(plain, logged_seq)):
                    self.unmatched.pop(name, None)
                    yield table, row_id, digest, chain.without_seq(plain)
                else:
                    self.unsound.append((table, rowid, row_id))

    def finished(self) -> "Audit":
        for _ in self.sound_rows():
            pass
        return self

    @property
    def bad_rows(self) -> set[str]:
        """The "table/id" of each row that was changed, added or removed behind the log's back."""
        missing = {name for name, (_, digest) in self.unmatched.items() if digest}
        return missing.union(f"{table}/{row_id}" for table, _, row_id in self.unsound)

    @property
    def breaks(self) -> set[int]:
        """The entries after which part of the log is missing."""
        found = {before for before, _ in self.log.breaks}
        end = self.log.head.seq
        if self.last_seq > end or any(seq > end for seq in self.log.unsound):
            found.add(end)
        return found

    def _lost_its_entry(self, plain: bytes, logged_seq: int) -> bool:
        """A genuine row that is newer than the log knows is sound: the log is at fault."""
        seq = msgspec.json.decode(plain)["seq"]
        if seq <= logged_seq or not self.log.lacks(seq):
            return False
        self.last_seq = max(self.last_seq, seq)
        return True
