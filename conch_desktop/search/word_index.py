"""Search by words, over an FTS5 table in memory."""

import sqlite3
from collections.abc import Iterable

from conch_desktop.store.records import Memory
from conch_desktop.text.words import STOP_WORDS, character_pairs, words

_QUERY_WORDS = 64


class WordIndex:
    def __init__(self, memories: Iterable[Memory] = ()) -> None:
        self._db = sqlite3.connect(":memory:", isolation_level=None)
        self._db.execute("PRAGMA temp_store = MEMORY")
        # Vowel signs (M*) belong to their word in Indic scripts.
        self._db.execute(
            "CREATE VIRTUAL TABLE words USING fts5(text, id UNINDEXED, project UNINDEXED,"
            " tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* N* M*'\")"
        )
        self._rowids: dict[str, int | None] = {}
        self._vocabulary: set[str] = set()
        self._db.execute("BEGIN")
        for memory in memories:
            self.add(memory)
        self._db.execute("COMMIT")

    def add(self, memory: Memory) -> None:
        tokens = _tokens(memory.text)
        self._vocabulary.update(tokens)
        text = " ".join(tokens)
        row = self._db.execute("INSERT INTO words VALUES (?, ?, ?)", (text, memory.id, memory.project))
        self._rowids[memory.id] = row.lastrowid

    def remove(self, memory_id: str) -> None:
        self._db.execute("DELETE FROM words WHERE rowid = ?", (self._rowids.pop(memory_id),))

    def search(self, query: str, project: str | None, limit: int, *, unfinished: bool = False) -> list[str]:
        """Ids, best first, among those for everywhere and for `project` (None: any project).

        With `unfinished`, the last word may be only the start of one.
        """
        tokens = _tokens(query)
        phrases = [f'"{token}"' for token in dict.fromkeys(tokens) if token not in STOP_WORDS][:_QUERY_WORDS]
        if unfinished and tokens:
            # FTS5 would stem the start of a word before matching it ("kay" to "kai"), so it is completed here.
            completions = (word for word in self._vocabulary if word.startswith(tokens[-1]))
            phrases += [f'"{word}"' for word in sorted(completions, key=len)[:_QUERY_WORDS]]
        if not phrases:
            return []
        rows = self._db.execute(
            "SELECT id FROM words WHERE words MATCH :query AND (:project IS NULL OR project IN ('', :project))"
            " ORDER BY bm25(words), rowid DESC LIMIT :limit",
            {"query": " OR ".join(phrases), "project": project, "limit": limit},
        )
        return [memory_id for (memory_id,) in rows]

    def close(self) -> None:
        self._db.close()


def _tokens(text: str) -> list[str]:
    return character_pairs(text) + words(text)
