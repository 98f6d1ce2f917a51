"""The names of what each chat read: all that is kept of a chat across a restart."""

import json
from collections.abc import Sequence

from sqlite_utils import Database

from conch_desktop.guard.verdict import Source
from conch_desktop.store.database import saving
from conch_desktop.store.sealing import Key

_KEPT_CHATS = 2000


class ChatSources:
    """Sealed but not logged: without its row a chat has no evidence, and that is never taken as clean."""

    def __init__(self, db: Database, key: Key) -> None:
        self._db = db
        self._key = key

    def load(self, chat: str) -> list[Source]:
        row_id = self._row_id(chat)
        row = self._db.execute("SELECT CAST(sealed AS BLOB) FROM chats WHERE id = ?", [row_id]).fetchone()
        plain = row and self._key.open("chats", row_id, row[0] or b"")
        return [Source(name, kind) for name, kind in json.loads(plain)] if plain else []

    def save(self, chat: str, sources: Sequence[Source]) -> None:
        row_id = self._row_id(chat)
        plain = json.dumps([(source.name, source.kind) for source in sources]).encode()
        with saving(self._db):
            self._db.execute(
                "INSERT OR REPLACE INTO chats VALUES (?, ?)", [row_id, self._key.seal("chats", row_id, plain)]
            )
            self._db.execute(
                "DELETE FROM chats WHERE rowid <= (SELECT rowid FROM chats ORDER BY rowid DESC LIMIT 1 OFFSET ?)",
                [_KEPT_CHATS],
            )

    def _row_id(self, chat: str) -> str:
        return self._key.hash(b"chat", chat.encode()).hex()
