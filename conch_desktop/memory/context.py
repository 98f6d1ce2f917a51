"""Chooses what goes in the prompt block."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice

from conch_desktop.gate.catalog import Catalog
from conch_desktop.memory import block
from conch_desktop.model.memory import Memory

# No line is shorter than its id, so more than this can't fit.
_MOST_LINES = block.BLOCK_CHARACTERS // 22
# After this many that are too long for the room left, the block is as good as full.
_MOST_SKIPPED = 5


def choose(
    catalog: Catalog,
    project: str,
    relevant: Callable[[], list[Memory]],
    preferences: Mapping[str, str],
    most_bytes: int,
) -> list[Memory]:
    """Everything in scope while it fits, in an order that only grows at its end, so that prompt caches hold.

    Past that: the pinned, then the relevant, then the newest.
    """
    if catalog.count_usable(project) <= _MOST_LINES:
        everything = sorted(catalog.newest_usable(project), key=_age)
        whole = block.render(everything, preferences=preferences)
        if len(whole) <= block.BLOCK_CHARACTERS and len(whole.encode()) <= most_bytes:
            return everything
    pinned = sorted((memory for memory in catalog.pinned() if memory.project in ("", project)), key=_age)
    return fitting(
        chain(pinned, relevant(), islice(catalog.newest_usable(project), _MOST_LINES)), preferences, most_bytes
    )


def fitting(memories: Iterable[Memory], preferences: Mapping[str, str], most_bytes: int) -> list[Memory]:
    """The first of `memories`, without repeats, that fit in one block."""
    chosen: dict[str, Memory] = {}
    characters = size = block.largest_frame(preferences)
    skipped = 0
    for memory in (memory for memory in memories if memory.id not in chosen):
        line = block.line_of(memory) + "\n"
        if characters + len(line) <= block.BLOCK_CHARACTERS and size + len(line.encode()) <= most_bytes:
            characters, size = characters + len(line), size + len(line.encode())
            chosen[memory.id] = memory
        elif not memory.pinned and (skipped := skipped + 1) > _MOST_SKIPPED:
            break
    return list(chosen.values())


def _age(memory: Memory) -> tuple[float, str]:
    return memory.created, memory.id
