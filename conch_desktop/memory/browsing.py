"""Finding memories for the window, in every project."""

from dataclasses import dataclass, replace

from conch_desktop.memory.service import MemoryService
from conch_desktop.model.memory import Memory

MOST_FOUND = 1000


@dataclass(frozen=True, slots=True)
class Wanted:
    """None lets any pass."""

    query: str = ""
    kind: str | None = None
    project: str | None = None
    client: str | None = None
    trust: str | None = None
    source: str | None = None
    chat: str | None = None
    only_private: bool = False


def find(service: MemoryService, wanted: Wanted) -> list[Memory]:
    """In recall's order; with no query, all of them, newest first."""
    catalog = service.store.catalog
    if wanted.only_private:
        private = service.finder.private_ids()
        return [memory for memory in find(service, replace(wanted, only_private=False)) if memory.id in private]
    if not wanted.query.strip():
        return _narrowed(catalog.all_usable(), wanted)
    limit = MOST_FOUND if wanted == Wanted(wanted.query) else max(1, catalog.count_usable())
    return _narrowed(service.finder.search(wanted.query, None, limit, unfinished=True), wanted)[:MOST_FOUND]


def learned_from(service: MemoryService, wanted: Wanted) -> list[Memory]:
    """With those that still wait."""
    waiting = [memory for memory in service.store.catalog.awaiting_answer() if not memory.is_usable]
    return _narrowed(waiting, wanted) + find(service, wanted)


def clients(service: MemoryService) -> list[str]:
    return sorted({memory.origin.client for memory in service.store.catalog.all_usable()} - {""})


def _narrowed(memories: list[Memory], wanted: Wanted) -> list[Memory]:
    if wanted.kind is not None:
        memories = [memory for memory in memories if memory.kind == wanted.kind]
    if wanted.project is not None:
        memories = [memory for memory in memories if memory.project == wanted.project]
    if wanted.client is not None:
        memories = [memory for memory in memories if memory.origin.client == wanted.client]
    if wanted.trust is not None:
        memories = [memory for memory in memories if memory.trust == wanted.trust]
    if wanted.source is not None:
        memories = [m for m in memories if m.origin.source and m.origin.source.name == wanted.source]
    if wanted.chat is not None:
        memories = [memory for memory in memories if memory.origin.chat == wanted.chat]
    return memories
