"""Finds candidates among the usable memories, by words, by meaning and by topic, with the signs that each is wanted."""

import math
from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from conch_desktop.guard.traits import TOPICS, Role, TraitReader, Traits, trait_reader
from conch_desktop.model.memory import Memory
from conch_desktop.search.relevance import Signs
from conch_desktop.search.tokens import query_words
from conch_desktop.search.vectors import Vector, VectorIndex
from conch_desktop.search.word_index import WordIndex

# Candidates are chosen by nearness, from 0 to 1, plus this much for having all of the query's words.
WORDS_WEIGHT = 0.5
_ASSOCIATED = 20  # and so many more by association or, without the usual model, by topic
_UNLIKELY = -8.0  # the log-odds for a memory that has no vector yet
_LIKELY_TOPIC = 0.25
_REMOVED, _EVERYWHERE, _UNREAD = -1, 0, -1

Slots = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class QueryVector:
    """A query's vector, and the cosine that its model gives to unrelated sentences."""

    vector: Vector
    unrelated: float
    association: tuple[Vector, float] | None = None  # only from the usual model


@dataclass(frozen=True, slots=True)
class Candidates:
    """Each sign has a number for each id."""

    ids: list[str]
    signs: Signs


class Index:
    """The usable memories, indexed by words, vectors and traits. A project of None is any project."""

    def __init__(self, memories: Sequence[Memory] = (), reader: TraitReader | None = None) -> None:
        self._words = WordIndex([memory.text for memory in memories])
        self._vectors: VectorIndex | None = None
        self._reader, self._reads_vectors = reader, False
        self._ids: list[str] = []
        self._texts: list[str] = []
        self._slots: dict[str, int] = {}
        self._scopes = array("i")
        self._roles, self._topics, self._private = array("b"), array("b"), array("b")
        self._project_numbers = {"": _EVERYWHERE}
        for memory in memories:
            self._take_slot(memory)

    @property
    def ids(self) -> set[str]:
        return set(self._slots)

    def add(self, memory: Memory) -> None:
        self._take_slot(memory)
        self._words.add(memory.text)

    def remove(self, memory_id: str) -> None:
        slot = self._slots.pop(memory_id)
        self._scopes[slot], self._roles[slot], self._texts[slot] = _REMOVED, Role.FACT, ""

    def reset_vectors(self, dimensions: int | None, *, are_the_usual_models: bool = False) -> None:
        self._vectors = VectorIndex(dimensions) if dimensions else None
        self._reads_vectors = are_the_usual_models

    def put_vector(self, memory_id: str, packed: bytes) -> None:
        if self._vectors:
            self._vectors.put(self._slots[memory_id], packed)
            if self._reads_vectors:
                self._roles[self._slots[memory_id]] = _UNREAD

    def read_some(self, most: int, projects: Collection[str] | None = None) -> bool:
        """Reads the traits of those that haven't been read, newest first. True if more are left."""
        unread = np.flatnonzero((np.frombuffer(self._roles, np.int8) == _UNREAD) & self._in_scope(projects))
        self._read(islice(unread[::-1], most))
        return len(unread) > most

    def role_of(self, memory_id: str) -> Role:
        self._read([slot := self._slots[memory_id]])
        return Role(self._roles[slot])

    def seems_private(self, memory_id: str) -> bool:
        self._read([slot := self._slots[memory_id]])
        return bool(self._private[slot])

    def seeming_private(self) -> set[str]:
        is_private = (np.frombuffer(self._private, np.int8) > 0) & self._in_scope(None)
        return set(map(self._ids.__getitem__, np.flatnonzero(is_private).tolist()))

    def standing(self, projects: Collection[str]) -> list[str]:
        """The ids of the rules, preferences and constraints, as far as they have been read."""
        is_standing = np.frombuffer(self._roles, np.int8) > Role.FACT
        return [self._ids[slot] for slot in np.flatnonzero(is_standing & self._in_scope(projects))]

    def with_role(self, role: Role) -> set[str]:
        """As far as they have been read."""
        has_it = (np.frombuffer(self._roles, np.int8) == role) & self._in_scope(None)
        return set(map(self._ids.__getitem__, np.flatnonzero(has_it).tolist()))

    def by_words(self, query: str, projects: Collection[str] | None, most: int) -> list[str]:
        """The ids of those with any of its words, best first."""
        scores = self._words.score(query, self._in_scope(projects))
        return [self._ids[slot] for slot in _best(scores, scores > 0, most)]

    def candidates(
        self,
        query: str,
        meaning: QueryVector | None,
        projects: Collection[str] | None,
        most: int,
        *,
        unfinished: bool = False,
    ) -> Candidates:
        in_scope = self._in_scope(projects)
        coverage = self._words.score(query, in_scope, unfinished=unfinished)
        nearness, associated = self._by_meaning(meaning, in_scope)
        scores = nearness + WORDS_WEIGHT * coverage
        topics = self._traits(query, meaning.vector if meaning and self._reads_vectors else None).topics
        if meaning and meaning.association:
            more = _best(associated, associated > _UNLIKELY, _ASSOCIATED)
        else:
            is_standing = (np.frombuffer(self._roles, np.int8) > Role.FACT) & in_scope
            is_on_topic = (topics >= _LIKELY_TOPIC)[np.frombuffer(self._topics, np.int8)]
            more = _best(scores, is_standing & is_on_topic, _ASSOCIATED)
        slots = _in_order(scores, np.union1d(_best(scores, scores > 0, most), more))
        self._read([*more, *slots[: 3 * _ASSOCIATED]])  # the window asks for many, and only shows those far down
        signs = self._signs(query, slots, (nearness[slots], coverage[slots], associated[slots]), topics)
        return Candidates([self._ids[slot] for slot in slots], signs)

    def _by_meaning(self, meaning: QueryVector | None, in_scope: NDArray[np.bool_]) -> tuple[Vector, Vector]:
        """Each slot's nearness and association."""
        nothing = np.zeros(len(in_scope), np.float32)
        if not (meaning and self._vectors):
            return nothing, nothing
        direction, offset = meaning.association or (None, 0)
        cosines, *along = self._vectors.along([x for x in (meaning.vector, direction) if x is not None], in_scope)
        nearness = np.maximum((cosines - meaning.unrelated) / (1 - meaning.unrelated), 0) * in_scope
        return nearness, np.where(in_scope & (cosines != 0), along[0] + offset, _UNLIKELY) if along else nothing

    def _signs(self, query: str, slots: Slots, found: tuple[Vector, Vector, Vector], topics: Vector) -> Signs:
        nearness, coverage, association = found
        roles = np.frombuffer(self._roles, np.int8)[slots]
        agreement = np.where(roles == _UNREAD, 0, topics[np.frombuffer(self._topics, np.int8)[slots]])
        nearest, each = np.sort(nearness)[-5:] if len(slots) else np.zeros(1), np.ones_like(coverage)
        return {
            "nearness": nearness,
            "behind the nearest": nearest[-1] - nearness,
            "lead of the nearest": each * (nearest[-1] - nearest[0]),
            "association": association,
            "behind the best association": association.max(initial=_UNLIKELY) - association,
            "coverage": coverage,
            "share of words": coverage / self._words.brevity(slots),
            "best coverage": each * coverage.max(initial=0),
            "same topic": agreement,
            "same topic, and a preference": agreement * (roles == Role.PREFERENCE),
            "same topic, and a constraint": agreement * (roles == Role.CONSTRAINT),
            "no topic": each * topics[TOPICS.index("none")],
            "about code": each * topics[TOPICS.index("code")],
            "length": each * math.log1p(min(len(query_words(query)), 30)),
        }

    def _take_slot(self, memory: Memory) -> None:
        self._slots[memory.id] = len(self._ids)
        self._ids.append(memory.id)
        self._texts.append(memory.text)
        self._scopes.append(self._project_numbers.setdefault(memory.project, len(self._project_numbers)))
        self._roles.append(_UNREAD)
        self._topics.append(0)
        self._private.append(False)

    def _read(self, slots: Iterable[int]) -> None:
        for slot in slots:
            if self._roles[slot] == _UNREAD:
                vector = self._vectors.get(slot) if self._vectors and self._reads_vectors else None
                traits = self._traits(self._texts[slot], vector)
                self._roles[slot], self._private[slot] = traits.role, traits.is_private
                self._topics[slot] = 1 + int(traits.topics[1:].argmax())

    def _traits(self, text: str, vector: Vector | None) -> Traits:
        return (self._reader or trait_reader()).read(text, vector)

    def _in_scope(self, projects: Collection[str] | None) -> NDArray[np.bool_]:
        scopes = np.frombuffer(self._scopes, np.intc)
        if projects is None:
            return scopes > _REMOVED
        in_scope = np.zeros(len(scopes), np.bool_)
        for project in self._project_numbers.keys() & projects:
            in_scope |= scopes == self._project_numbers[project]
        return in_scope


def _best(scores: Vector, is_allowed: NDArray[np.bool_], most: int) -> Slots:
    slots = np.flatnonzero(is_allowed)
    if len(slots) > most:
        slots = slots[scores[slots] >= np.partition(scores[slots], -most)[-most]]
    return _in_order(scores, slots)[:most]


def _in_order(scores: Vector, slots: Slots) -> Slots:
    """Between equals, the newest."""
    return slots[np.lexsort((-slots, -scores[slots]))]
