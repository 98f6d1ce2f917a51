"""Finds repeats and likely conflicts among usable memories, without comparing each with every other."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from conch_desktop.core.progress import Progress
from conch_desktop.gate.automatic import can_merge, merges_automatically
from conch_desktop.model.memory import Memory
from conch_desktop.model.sources import TRUST_RISING
from conch_desktop.text.likeness import frames, may_repeat, openings
from conch_desktop.text.shortening import Tokens, substance

Bucket = tuple[str, Tokens]  # within a project
Rank = tuple[int, int, float, str]  # the lowest is the one to keep: the fullest, most trusted and oldest

_MOST_MERGED = 20  # into one memory in one run
_MOST_COMPARED = 20
_MOST_RIVALS = 4  # more than this with one shape is a list, not a disagreement


@dataclass(slots=True)
class Found:
    """The repeats to merge, and the pairs to ask about."""

    merges: list[tuple[Memory, tuple[Memory, ...]]] = field(default_factory=list)
    doubtful: list[tuple[Memory, Memory]] = field(default_factory=list)  # the words that would stay, then the repeat


async def find_repeats(memories: Sequence[Memory], progress: Progress) -> Found:
    said: dict[str, Tokens] = {}
    saying: defaultdict[Bucket, list[Memory]] = defaultdict(list)  # who says these words, and maybe more
    with_token: defaultdict[tuple[str, str], list[Memory]] = defaultdict(list)
    rank: dict[str, Rank] = {}
    best_first: list[tuple[Rank, Memory]] = []  # a heap: sorting all at once would keep other callers waiting
    for memory in memories:
        tokens = said[memory.id] = substance(memory.text)
        rank[memory.id] = (-len(tokens), -TRUST_RISING.index(memory.trust), memory.created, memory.id)
        heapq.heappush(best_first, (rank[memory.id], memory))
        for opening in {tokens, *openings(memory.text)}:
            saying[memory.project, opening].append(memory)
        for token in set(tokens):
            with_token[memory.project, token].append(memory)
        await progress.yield_to_loop(1)

    found, merged = Found(), defaultdict[str, list[Memory]](list)
    by_id, taken = {memory.id: memory for memory in memories}, set[str]()
    while best_first:
        own_rank, memory = heapq.heappop(best_first)
        await progress.yield_to_loop(1)
        if not (tokens := said[memory.id]):
            continue
        rarest = min((with_token[memory.project, token] for token in tokens), key=len)
        sure, possible = (
            [other for other in others[:_MOST_COMPARED] if other.id not in taken and rank[other.id] < own_rank]
            for others in (saying[memory.project, tokens], rarest)
        )
        if kept := next((other for other in sure if merges_automatically(other, memory)), None):
            if len(merged[kept.id]) < _MOST_MERGED:
                merged[kept.id].append(memory)
                taken.add(memory.id)
            continue
        maybe = (*sure, *(other for other in possible if may_repeat(tokens, said[other.id])))
        if kept := next((other for other in maybe if can_merge(other, memory)), None):
            found.doubtful.append((kept, memory))
    found.merges = [(by_id[kept_id], tuple(others)) for kept_id, others in merged.items()]
    for index in (saying, with_token, said, rank):
        while index:  # freeing it all at once would keep them waiting too
            index.popitem()
            await progress.yield_to_loop()
    return found


async def find_conflicts(memories: Sequence[Memory], progress: Progress) -> list[tuple[Memory, Memory]]:
    """The newer of each pair comes first."""
    rivals: defaultdict[Bucket, list[tuple[Tokens, Memory]]] = defaultdict(list)
    for memory in sorted(memories, key=lambda memory: memory.created):
        for frame, detail in frames(memory.text):
            rivals[memory.project, frame].append((detail, memory))
        await progress.yield_to_loop(1)
    pairs: dict[tuple[str, str], tuple[Memory, Memory]] = {}
    while rivals:
        *earlier, (latest, newer) = rivals.popitem()[1]
        if len(earlier) < _MOST_RIVALS:
            pairs |= {(newer.id, older.id): (newer, older) for detail, older in earlier if detail != latest}
        await progress.yield_to_loop()
    return sorted(pairs.values(), key=lambda pair: (pair[1].created, pair[0].created))
