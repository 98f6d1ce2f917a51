"""Finds usable memories: filters first, then ranks by words and meaning together."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conch_desktop.model.memory import Memory
from conch_desktop.search.vectors import Vector, VectorIndex
from conch_desktop.search.word_index import WordIndex
from conch_desktop.text.words import words

# A memory's score is its nearness, from 0 to 1, plus this much for the best match by words.
WORDS_WEIGHT = 0.3
# With no word in common, a memory must be at least this near to be found at all.
LEAST_NEARNESS = 0.2
LEAST_NEARNESS_TO_A_PHRASE = 0.23  # a word or two is somewhat near to any short memory
_REMOVED, _EVERYWHERE = -1, 0


@dataclass(frozen=True, slots=True)
class QueryVector:
    """A query's vector, and the cosine that its model gives to unrelated sentences."""

    vector: Vector
    unrelated: float


class Index:
    """The usable memories, indexed by words and by vectors."""

    def __init__(self, memories: Sequence[Memory] = ()) -> None:
        self._words = WordIndex([memory.text for memory in memories])
        self._vectors: VectorIndex | None = None
        self._ids: list[str] = []
        self._slots: dict[str, int] = {}
        self._scopes = array("i")
        self._project_numbers = {"": _EVERYWHERE}
        for memory in memories:
            self._take_slot(memory)

    @property
    def ids(self) -> set[str]:
        return set(self._slots)

    def add(self, memory: Memory) -> None:
        self._take_slot(memory)
        self._words.add(memory.text)

    def _take_slot(self, memory: Memory) -> None:
        self._slots[memory.id] = len(self._ids)
        self._ids.append(memory.id)
        self._scopes.append(self._project_numbers.setdefault(memory.project, len(self._project_numbers)))

    def remove(self, memory_id: str) -> None:
        self._scopes[self._slots.pop(memory_id)] = _REMOVED

    def reset_vectors(self, dimensions: int | None) -> None:
        self._vectors = VectorIndex(dimensions) if dimensions else None

    def put_vector(self, memory_id: str, packed: bytes) -> None:
        if self._vectors:
            self._vectors.put(self._slots[memory_id], packed)

    def search(
        self, query: str, meaning: QueryVector | None, project: str | None, limit: int, *, unfinished: bool = False
    ) -> list[str]:
        """Ids, best first, among those for everywhere and for `project` (None: any project)."""
        in_scope = self._in_scope(project)
        scores = self._words.score(query, in_scope, unfinished=unfinished)
        fits = scores > 0
        if meaning and self._vectors:
            nearness = (self._vectors.cosines(meaning.vector, in_scope) - meaning.unrelated) / (1 - meaning.unrelated)
            fits |= in_scope & (nearness >= (LEAST_NEARNESS if len(words(query)) > 2 else LEAST_NEARNESS_TO_A_PHRASE))
            scores = np.maximum(nearness, 0) + scores * (WORDS_WEIGHT / (scores.max(initial=0) or 1))
        slots = np.flatnonzero(fits)
        found = scores[slots]
        if len(slots) > limit:
            kept = found >= np.partition(found, -limit)[-limit]
            slots, found = slots[kept], found[kept]
        # Between equals, the newest.
        return [self._ids[slot] for slot in slots[np.lexsort((-slots, -found))[:limit]]]

    def _in_scope(self, project: str | None) -> NDArray[np.bool_]:
        scopes = np.frombuffer(self._scopes, np.intc)
        if project is None:
            return scopes > _REMOVED
        return np.isin(scopes, (_EVERYWHERE, self._project_numbers.get(project, _EVERYWHERE)), kind="sort")
