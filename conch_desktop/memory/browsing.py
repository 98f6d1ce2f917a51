"""Finding memories for the window, in every project."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from conch_desktop.memory.service import MemoryService
from conch_desktop.model.memory import Memory

GroupTopic = Literal["about", "rules"]

MOST_FOUND = 1000
_SHOWN_OF_A_GROUP = 4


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
    topic: GroupTopic | None = None


@dataclass(frozen=True, slots=True)
class Group:
    """One part of the overview."""

    wanted: Wanted  # finds all of it
    count: int
    first: list[Memory]


def groups(service: MemoryService) -> list[Group]:
    """About the person, their rules, each project from the latest on, and what is from outside. None is empty."""
    catalog = service.store.catalog

    def group(wanted: Wanted, oldest_first: list[Memory]) -> Group:
        return Group(wanted, len(oldest_first), oldest_first[-_SHOWN_OF_A_GROUP:][::-1])

    general = [group(Wanted(topic=topic), its) for topic, its in _by_topic(service, catalog.usable_in("")).items()]
    projects = [group(Wanted(project=key), list(catalog.usable_in(key))) for key in service.projects.names()]
    projects = [each for each in projects if each.count]
    projects.sort(key=lambda each: -each.first[0].updated)
    outside = [memory for memory in catalog.perishable() if memory.trust == "outside"]
    return [each for each in (*general, *projects, group(Wanted(trust="outside"), outside)) if each.count]


def find(service: MemoryService, wanted: Wanted) -> list[Memory]:
    """In recall's order; with no query, all of them, newest first."""
    catalog = service.store.catalog
    if wanted.only_private:
        private = service.finder.private_ids()
        return [memory for memory in find(service, replace(wanted, only_private=False)) if memory.id in private]
    if wanted.topic:
        return _by_topic(service, find(service, replace(wanted, topic=None, project="")))[wanted.topic]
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


def _by_topic(service: MemoryService, memories: Iterable[Memory]) -> dict[GroupTopic, list[Memory]]:
    """What holds everywhere and isn't from outside is either a rule or about the person."""
    rules = service.finder.rule_ids()
    general = [memory for memory in memories if not memory.project and memory.trust != "outside"]
    return {
        "about": [memory for memory in general if memory.id not in rules],
        "rules": [memory for memory in general if memory.id in rules],
    }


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
