"""Keeps the index in step with the store: words at once, and meaning in the background."""

import hashlib
import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from conch_desktop.core.background import Worker, off_thread
from conch_desktop.core.errors import CouldNotSave
from conch_desktop.encoder.reranker import Reranker
from conch_desktop.guard.traits import Role, trait_reader
from conch_desktop.model.events import MemoryChanged
from conch_desktop.model.memory import Memory
from conch_desktop.search.associations import associations
from conch_desktop.search.embedder import Embedder
from conch_desktop.search.embedding_worker import Embedded, EmbeddingWorker
from conch_desktop.search.index import Index, QueryVector
from conch_desktop.search.matches import Match, matches_of
from conch_desktop.search.models import ModelError, rerankers_folder
from conch_desktop.search.questions import parts_to_search_by
from conch_desktop.search.relevance import Means, Purpose
from conch_desktop.search.reranking import is_worth_reranking, reranked
from conch_desktop.search.tokens import query_words
from conch_desktop.store.store import Store

_QUERY_CHARACTERS = 4000
_READ_AT_ONCE, _READ_FOR_THE_WINDOW, _READ_FOR_A_PROFILE = 15, 300, 2000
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
        self._is_embedding = self._is_preparing = False
        self._reranker: Reranker | None = None
        self._reranking = Worker()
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

    @property
    def is_reading(self) -> bool:
        return self._index.read_some(0)

    def use_model(self, folder: Path | None) -> None:
        self._drop_the_model()
        self.problem = ""
        if folder:
            self._unloaded = {memory.id: memory for memory in self._store.catalog.newest_usable(None)}
            self._worker = EmbeddingWorker(folder, self._wake)
            self._reranker = Reranker(beside) if (beside := rerankers_folder(folder)) else None

    def prepare(self) -> bool:
        """Begins to load a model that was let go. True while a search would be slow, or miss what it will find."""
        if not (self._worker and self.embedder):
            return self.is_loading
        if self.embedder.can_embed_at_once:
            self._is_preparing = False
        elif not self._is_preparing:
            self._is_preparing = True
            self._worker.prepare(self.embedder)
        return self._is_preparing or bool(self._unloaded)

    def matches(
        self, query: str, projects: Collection[str] | None, purpose: Purpose, most: int, *, unfinished: bool = False
    ) -> list[Match]:
        """Best first, with the unlikely ones. "" among `projects` is everywhere, and None is any project."""
        found: dict[str, Match] = {}
        for part in parts_to_search_by(query):
            for match in self._matches(part, projects, purpose, most, unfinished):
                if (known := found.get(match.memory.id)) is None or known.score < match.score:
                    found[match.memory.id] = match
        return sorted(found.values(), key=lambda match: -match.score)

    def search(self, query: str, project: str | None, limit: int, *, unfinished: bool = False) -> list[Memory]:
        """For the person and for Conch itself: those that may answer it, and all that have any of its words."""
        projects = None if project is None else {"", project}
        found = self.matches(query, projects, Purpose.QUERY, limit, unfinished=unfinished)
        return [match.memory for match in found if match.share_of_words or match.answers][:limit]

    def search_by_words(self, query: str, project: str, limit: int) -> list[Memory]:
        found = self._index.by_words(query[:_QUERY_CHARACTERS], {"", project}, limit)
        return list(filter(None, map(self._store.catalog.usable, found)))

    async def reranked(self, query: str, matches: list[Match]) -> list[Match]:
        """Other callers are served meanwhile, so a memory may have changed by the end."""
        if not (self._reranker and is_worth_reranking(query, matches)):
            return matches
        return await off_thread(partial(reranked, query, matches, self._reranker), self._reranking)

    def role_of(self, memory: Memory) -> Role:
        if memory.kind == "handover" or not self._store.catalog.usable(memory.id):
            return Role.FACT
        return max(self._index.role_of(memory.id), Role.PREFERENCE if memory.kind == "preference" else Role.FACT)

    def is_private(self, memory: Memory) -> bool:
        """As the person marked it, or else as it reads. A hand-over is of use only in its project's profile."""
        if memory.private is not None or memory.kind == "handover":
            return bool(memory.private)
        if self._store.catalog.usable(memory.id):
            return self._index.seems_private(memory.id)
        return trait_reader().read(memory.text).is_private

    def private_ids(self) -> set[str]:
        """As far as they have been read."""
        catalog = self._store.catalog
        marked = catalog.marked_by_the_person()
        found = self._index.seeming_private().difference(each.id for each in (*marked, *catalog.of_kind("handover")))
        return found.union(memory.id for memory in marked if memory.private)

    def rule_ids(self) -> set[str]:
        """Those that say how an assistant is to work. In a large store, some may be unread just after a start."""
        self._index.read_some(_READ_FOR_THE_WINDOW, {""})
        return self._index.with_role(Role.RULE)

    def standing(self, projects: Collection[str]) -> list[Memory]:
        """The rules, preferences and constraints. In a very large store, some may be unread just after a start."""
        self._index.read_some(_READ_FOR_A_PROFILE, projects)
        catalog = self._store.catalog
        ids = [*self._index.standing(projects), *(m.id for m in catalog.of_kind("preference") if m.project in projects)]
        return list(filter(None, map(catalog.usable, dict.fromkeys(ids))))

    def _matches(
        self, query: str, projects: Collection[str] | None, purpose: Purpose, most: int, unfinished: bool
    ) -> Iterator[Match]:
        meaning, means = None, Means.WORDS
        if not (query_words(query) or unfinished):
            return
        if self.embedder and self.embedder.understands(query):
            with suppress(OSError):  # its files have been removed
                vector, is_usual = self.embedder.embed_query(query), self.embedder.is_the_usual_model
                meaning = QueryVector(vector, self.embedder.unrelated, associations().of(vector) if is_usual else None)
                means = Means.USUAL_MODEL if is_usual else Means.OTHER_MODEL
        found = self._index.candidates(query, meaning, projects, most, unfinished=unfinished)
        memories = [self._store.catalog.revisions(memory_id)[-1].memory for memory_id in found.ids]
        yield from (match for match in matches_of(memories, found.signs, purpose, means) if match.memory.is_usable)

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
            return not self.is_loading and self._index.read_some(_READ_AT_ONCE)
        if self._unloaded:
            self._load(self.embedder)
            return True
        if self._unembedded and not self._is_embedding:
            self._is_embedding = True
            self._worker.embed(self.embedder, list(islice(reversed(self._unembedded.values()), _EMBEDDED_AT_ONCE)))
        return self._index.read_some(_READ_AT_ONCE)

    def close(self) -> None:
        self._drop_the_model()
        self._reranking.stop()

    def _drop_the_model(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = self.embedder = self._reranker = None
        self._unloaded, self._unembedded = {}, {}
        self._is_embedding = self._is_preparing = False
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
        self._wake()

    def _take(self, result: Embedder | ModelError | Embedded) -> None:
        if isinstance(result, ModelError):
            self._drop_the_model()
            self.problem = str(result)
        elif isinstance(result, Embedder):
            self.embedder = result
            self._index.reset_vectors(result.dimensions, are_the_usual_models=result.is_the_usual_model)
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
