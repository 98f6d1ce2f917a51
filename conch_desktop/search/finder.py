"""Keeps the index in step with the store: words at once, and meaning in the background."""

import hashlib
import logging
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.model.events import MemoryChanged
from conch_desktop.model.memory import Memory
from conch_desktop.search.embedder import Embedder
from conch_desktop.search.embedding_worker import Embedded, EmbeddingWorker
from conch_desktop.search.index import Index, QueryVector
from conch_desktop.search.models import ModelError
from conch_desktop.search.tokens import query_words
from conch_desktop.store.store import Store

QUERY_CHARACTERS = 4000  # the rest of a longer query is ignored, since a whole prompt may be one
_LOADED_AT_ONCE = 500
_EMBEDDED_AT_ONCE = 32
_log = logging.getLogger(__name__)


class Finder:
    """Use it from the store's thread. `wake` may be called from any: answer it by calling `work`."""

    def __init__(self, store: Store, wake: Callable[[], None] = lambda: None) -> None:
        self._store = store
        self._wake = wake
        self._index = Index(list(store.catalog.newest_usable(None))[::-1])
        self._worker: EmbeddingWorker | None = None
        self.embedder: Embedder | None = None
        self._unloaded: dict[str, Memory] = {}  # a sealed vector may exist
        self._unembedded: dict[str, Memory] = {}
        self._is_embedding = False
        self._stale: list[str] = []
        self.problem = ""
        store.changes.add(self._follow)

    @property
    def has_model(self) -> bool:
        return self._worker is not None

    @property
    def is_loading(self) -> bool:
        return self.has_model and self.embedder is None

    @property
    def backlog(self) -> int:
        """How many memories can't be found by meaning yet."""
        return len(self._unloaded) + len(self._unembedded)

    def use_model(self, folder: Path | None) -> None:
        self.close()
        self.problem = ""
        if folder:
            self._unloaded = {memory.id: memory for memory in self._store.catalog.newest_usable(None)}
            self._worker = EmbeddingWorker(folder, self._wake)

    def search(self, query: str, project: str | None, limit: int, *, unfinished: bool = False) -> list[Memory]:
        query, meaning = query[:QUERY_CHARACTERS], None
        if self.embedder and query_words(query) and self.embedder.understands(query):
            meaning = QueryVector(self.embedder.embed_query(query), self.embedder.unrelated)
        found = self._index.search(query, meaning, project, limit, unfinished=unfinished)
        return list(filter(None, map(self._store.catalog.usable, found)))

    def search_by_words(self, query: str, project: str | None, limit: int) -> list[Memory]:
        found = self._index.search(query[:QUERY_CHARACTERS], None, project, limit)
        return list(filter(None, map(self._store.catalog.usable, found)))

    @property
    def is_in_step(self) -> bool:
        return self._index.ids == {memory.id for memory in self._store.catalog.newest_usable(None)}

    def rebuild(self, folder: Path | None) -> None:
        self._index = Index(list(self._store.catalog.newest_usable(None))[::-1])
        self.use_model(folder)

    def work(self) -> bool:
        """Does a few milliseconds' worth. True if there is more to do right now."""
        while self._worker and not self._worker.results.empty():
            self._take(self._worker.results.get())
        if self._stale:
            self._save(dict.fromkeys(self._stale))
            self._stale.clear()
        if not (self._worker and self.embedder):
            return False
        if self._unloaded:
            self._load(self.embedder)
        elif self._unembedded and not self._is_embedding:
            self._is_embedding = True
            self._worker.embed(self.embedder, list(islice(reversed(self._unembedded.values()), _EMBEDDED_AT_ONCE)))
        return bool(self._unloaded or (self._unembedded and not self._is_embedding))

    def close(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = self.embedder = None
        self._unloaded, self._unembedded, self._is_embedding = {}, {}, False
        self._index.reset_vectors(None)

    def _follow(self, change: MemoryChanged) -> None:
        before, after = change.before, change.after
        was_usable = before is not None and before.is_usable
        if before and was_usable and after.is_usable and (before.text, before.project) == (after.text, after.project):
            return
        if was_usable:
            self._index.remove(after.id)
            self._unloaded.pop(after.id, None)
            self._unembedded.pop(after.id, None)
            self._stale.append(after.id)
        if after.is_usable:
            self._index.add(after)
            if self._worker:
                self._unembedded[after.id] = after
        if self._stale or (self._unembedded and not self._is_embedding):
            self._wake()

    def _take(self, result: Embedder | ModelError | Embedded) -> None:
        if isinstance(result, ModelError):
            self.close()
            self.problem = str(result)
        elif isinstance(result, Embedder):
            self.embedder = result
            self._index.reset_vectors(result.dimensions)
        elif self.embedder:
            self._is_embedding = False
            rows: dict[str, bytes | None] = {}
            for memory, packed in result:
                # It may have been edited or forgotten meanwhile.
                if self._unembedded.get(memory.id) is memory and self._unembedded.pop(memory.id) and packed:
                    self._index.put_vector(memory.id, packed)
                    rows[memory.id] = _stamp(self.embedder, memory) + packed
            self._save(rows)

    def _load(self, embedder: Embedder) -> None:
        batch = [self._unloaded.popitem()[1] for _ in range(min(_LOADED_AT_ONCE, len(self._unloaded)))]
        saved = self._store.vectors.load_many([memory.id for memory in batch])
        for memory in batch:
            row, stamp = saved.get(memory.id, b""), _stamp(embedder, memory)
            if row.startswith(stamp):
                self._index.put_vector(memory.id, row[len(stamp) :])
            else:
                self._unembedded[memory.id] = memory

    def _save(self, rows: dict[str, bytes | None]) -> None:
        try:
            self._store.vectors.save_many(rows)
        except CouldNotSave as error:
            _log.warning("Vectors weren't saved: %s", error)  # they are made again at the next start


def _stamp(embedder: Embedder, memory: Memory) -> bytes:
    """A saved vector counts only for the model and the words that it was made from."""
    return hashlib.blake2b(memory.text.encode(), key=embedder.fingerprint, digest_size=8).digest()
