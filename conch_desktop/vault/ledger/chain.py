"""The activity log's keyed hash chain, and the recent head that is kept outside the database."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from conch_desktop.vault.database import Database
from conch_desktop.vault.keys.key import Key

_DECODER = json.JSONDecoder()


@dataclass(frozen=True, slots=True)
class Head:
    seq: int = 0
    link: bytes = b""


@dataclass(slots=True)
class Chain:
    """What the log's sound entries say."""

    head: Head = Head()
    latest: dict[str, tuple[int, bytes]] = field(default_factory=dict)  # row → its last entry and digest
    breaks: list[tuple[int, int]] = field(default_factory=list)  # sound entries with something wrong between
    unsound: list[int] = field(default_factory=list)
    reaches_saved_head: bool = True

    def lacks(self, seq: int) -> bool:
        return seq > self.head.seq or any(before < seq < after for before, after in self.breaks)


def row_digest(sealed: bytes | None) -> bytes:
    """Empty for a row that was removed."""
    return b"" if sealed is None else hashlib.blake2b(sealed, digest_size=16).digest()


def link(key: Key, seq: int, row: str, digest: bytes, sealed: bytes, previous: bytes) -> bytes:
    fields = f"{seq} {row} {digest.hex()} {previous.hex()} "
    return key.hash(b"activity", fields.encode() + sealed)


def walk(db: Database, key: Key, saved: Head) -> Chain:
    """Each entry names the link before it, so one bad entry leaves the others provable."""
    chain = Chain(reaches_saved_head=saved.seq == 0)
    last_seq, last_link = 0, b""
    entries = db.execute("SELECT CAST(seq AS INTEGER), row, digest, sealed, previous, link FROM activity ORDER BY seq")
    for seq, row, digest, sealed, previous, stored_link in entries:
        try:
            sound = link(key, seq, row, digest, sealed, previous) == stored_link
        except (TypeError, AttributeError):  # damage can change a column's type
            sound = False
        if not sound:
            chain.unsound.append(seq)
            continue
        if seq != last_seq + 1 or previous != last_link:
            chain.breaks.append((last_seq, seq))
        if seq == saved.seq and stored_link == saved.link:
            chain.reaches_saved_head = True
        chain.latest[row] = (seq, digest)
        last_seq, last_link = seq, stored_link
    chain.head = Head(last_seq, last_link)
    return chain


def opened_row(key: Key, log: Chain, table: str, row_id: str, sealed: bytes) -> dict[str, Any] | None:
    """The row's fields, with its `seq`; None unless it is genuine and the latest."""
    logged_seq, logged_digest = log.latest.get(f"{table}/{row_id}", (0, b""))
    plain = key.open(table, row_id, sealed)
    if plain is None:
        return None
    fields: dict[str, Any] = _DECODER.raw_decode(plain.decode())[0]
    # A genuine row that is newer than the log knows lost its entry: the log is at fault, not the row.
    is_latest = logged_digest == row_digest(sealed) or (fields["seq"] > logged_seq and log.lacks(fields["seq"]))
    return fields if is_latest else None


def read_head(path: Path, key: Key) -> Head:
    """The saved head. It may lag, so one that is missing or unreadable counts as the very beginning."""
    try:
        seq, link_hex = json.loads(key.open("head", "", path.read_bytes()) or b"")
    except (OSError, ValueError):
        return Head()
    return Head(seq, bytes.fromhex(link_hex))


def write_head(path: Path, key: Key, head: Head) -> None:
    draft = path.with_suffix(".head-new")
    draft.touch(mode=0o600)
    draft.write_bytes(key.seal("head", "", json.dumps([head.seq, head.link.hex()]).encode()))
    os.replace(draft, path)
