"""The opened memories, indexed in memory. Nothing here is on disk."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator

from conch_desktop.store.records import Memory
from conch_desktop.text.forms import one_line

_STILL_THERE_FIRST = {"usable": 0, "waiting": 1, "forgotten": 2, "declined": 3, "replaced": 4}


class Catalog:
    def __init__(self) -> None:
        self._all: dict[str, Memory] = {}
        self._usable: defaultdict[str, dict[str, Memory]] = defaultdict(dict)  # by project, oldest first
        self._awaiting: dict[str, Memory] = {}
        self._special: dict[str, Memory] = {}  # the few that are pinned or state a preference
        self._with_words: dict[int, tuple[str, ...]] = {}
        self._unkeyed: list[Memory] = []  # not yet in `_with_words`, which the first recall doesn't need
        self._marked: defaultdict[str, dict[str, Memory]] = defaultdict(dict)  # by `_marks`
        self._unwanted: defaultdict[str, dict[str, float]] = defaultdict(dict)

    def get(self, memory_id: str) -> Memory | None:
        return self._all.get(memory_id)

    def usable(self, memory_id: str) -> Memory | None:
        memory = self._all.get(memory_id)
        return memory if memory and memory.is_usable else None

    def with_words(self, text: str, project: str) -> Memory | None:
        self._key_words()
        wanted = _words_key(text, project)
        candidates = (self._all[memory_id] for memory_id in self._with_words.get(hash(wanted), ()))
        same = (memory for memory in candidates if _words_key(memory.text, memory.project) == wanted)
        return min(same, key=lambda memory: _STILL_THERE_FIRST[memory.state], default=None)

    def newest_usable(self, project: str | None) -> Iterator[Memory]:
        """Those for everywhere and for `project`; with None, those of every project."""
        groups = (reversed(group.values()) for group in self._groups(project))
        return heapq.merge(*groups, key=lambda memory: memory.updated, reverse=True)

    def count_usable(self, project: str | None = None) -> int:
        return sum(map(len, self._groups(project)))

    def pinned(self) -> list[Memory]:
        return [memory for memory in self._special.values() if memory.pinned]

    def with_preferences(self) -> list[Memory]:
        return [memory for memory in self._special.values() if memory.preferences]

    def history(self, memory: Memory) -> list[str]:
        """Its earlier wordings and those of the memories that it replaced, the latest first."""
        texts, seen = [wording.text for wording in reversed(memory.earlier)], {memory.id}
        while (older := self._all.get(memory.replaces)) and older.state == "replaced" and older.id not in seen:
            texts += [older.text, *(wording.text for wording in reversed(older.earlier))]
            seen.add(older.id)
            memory = older
        return texts

    def awaiting_answer(self) -> list[Memory]:
        """Oldest first."""
        return list(self._awaiting.values())

    def count_awaiting(self) -> int:
        return len(self._awaiting)

    def marked_with(self, mark: str) -> Iterable[Memory]:
        """The memories that favour this name, or wait with this value."""
        return self._marked.get(mark, {}).values()

    @property
    def has_unwanted(self) -> bool:
        return bool(self._unwanted)

    def unwanted_since(self, mark: str) -> float | None:
        return max(self._unwanted[mark].values()) if mark in self._unwanted else None

    def put(self, memory: Memory) -> None:
        """For the gate alone."""
        if memory.id in self._all:
            self._drop(memory.id)
        self._all[memory.id] = memory
        self._unkeyed.append(memory)
        if memory.is_usable:
            self._usable[memory.project][memory.id] = memory
        if memory.awaits_answer:
            self._awaiting[memory.id] = memory
        if memory.is_usable and (memory.pinned or memory.preferences):
            self._special[memory.id] = memory
        if memory.favours or memory.untyped:
            for mark in _marks(memory):
                self._marked[mark][memory.id] = memory
        if memory.unwanted:
            self.note_unwanted(memory.id, memory.unwanted)

    def note_unwanted(self, memory_id: str, marks: Iterable[tuple[str, float]]) -> None:
        for mark, since in marks:
            self._unwanted[mark][memory_id] = since

    def _drop(self, memory_id: str) -> None:
        self._key_words()
        memory = self._all.pop(memory_id)
        key = hash(_words_key(memory.text, memory.project))
        if others := tuple(other for other in self._with_words.pop(key) if other != memory_id):
            self._with_words[key] = others
        self._usable[memory.project].pop(memory_id, None)
        self._special.pop(memory_id, None)
        self._awaiting.pop(memory_id, None)
        for mark in _marks(memory):
            del self._marked[mark][memory_id]
            if not self._marked[mark]:
                del self._marked[mark]
        for mark, _ in memory.unwanted:
            self._unwanted[mark].pop(memory_id, None)
            if not self._unwanted[mark]:
                del self._unwanted[mark]

    def _key_words(self) -> None:
        for memory in self._unkeyed:
            key = hash(_words_key(memory.text, memory.project))
            self._with_words[key] = (*self._with_words.get(key, ()), memory.id)
        self._unkeyed.clear()

    def _groups(self, project: str | None) -> list[dict[str, Memory]]:
        if project is None:
            return list(self._usable.values())
        return [self._usable.get(key, {}) for key in dict.fromkeys(("", project))]


def _marks(memory: Memory) -> set[str]:
    if memory.is_usable:
        return set() if memory.is_own else set(memory.favours)
    return set() if memory.is_removed else {*memory.favours, *memory.untyped}


def _words_key(text: str, project: str) -> tuple[str, str]:
    """A sentence's first capital and last full stop don't make it another."""
    line = one_line(text).removesuffix(".")
    return line[:1].lower() + line[1:], project
