"""The opened memories, indexed in memory. Nothing here is on disk."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator

from conch_desktop.model.memory import Memory, Wording
from conch_desktop.text.forms import bare_words, one_line

_QUOTES, _REPLACES = "\0quotes", "\0replaces "
_STILL_THERE_FIRST = {"usable": 0, "waiting": 1, "forgotten": 2, "declined": 3, "replaced": 4, "expired": 5}


class Catalog:
    def __init__(self) -> None:
        self._all: dict[str, Memory] = {}
        self._usable: defaultdict[str, dict[str, Memory]] = defaultdict(dict)  # by project, oldest first
        self._every_usable: dict[str, Memory] = {}
        self._awaiting: dict[str, Memory] = {}
        self._restorable: dict[str, Memory] = {}
        self._perishable: dict[str, Memory] = {}
        self._expired: dict[str, Memory] = {}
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
        same = (memory for memory in candidates if wanted in _words_keys(memory))
        return min(same, key=lambda memory: _STILL_THERE_FIRST[memory.state], default=None)

    def newest_usable(self, project: str | None) -> Iterator[Memory]:
        """Those for everywhere and for `project`; with None, those of every project."""
        if project is None:
            return reversed(self._every_usable.values())
        groups = (reversed(group.values()) for group in self._groups(project))
        return heapq.merge(*groups, key=lambda memory: memory.updated, reverse=True)

    def all_usable(self) -> list[Memory]:
        """Newest first."""
        return list(reversed(self._every_usable.values()))

    def projects(self) -> list[str]:
        return sorted(project for project, memories in self._usable.items() if project and memories)

    def restorable(self) -> list[Memory]:
        """Forgotten or turned down, oldest first."""
        return list(self._restorable.values())

    def perishable(self) -> list[Memory]:
        """The usable ones that may expire."""
        return list(self._perishable.values())

    def expired(self) -> list[Memory]:
        return list(self._expired.values())

    def everything(self) -> dict[str, Memory]:
        """By id, in any state. A copy, which another thread may read."""
        return self._all.copy()

    def quoting(self) -> Iterable[Memory]:
        """Those with a passage or a reason, either of which may quote another memory."""
        return self.marked_with(_QUOTES)

    def replaced_only_by(self, memory: Memory) -> list[Memory]:
        """Its history, as far as that is no other memory's too."""
        older: list[Memory] = []
        for each in self._replaced_by(memory):
            if any(other.is_usable for other in self.marked_with(_REPLACES + each.id)):
                break
            older.append(each)
        return older

    def count_usable(self, project: str | None = None) -> int:
        return sum(map(len, self._groups(project)))

    def pinned(self) -> list[Memory]:
        return [memory for memory in self._special.values() if memory.pinned]

    def with_preferences(self) -> list[Memory]:
        return [memory for memory in self._special.values() if memory.preferences]

    def history(self, memory: Memory) -> list[Wording]:
        """Its earlier wordings and those of the memories that it replaced, the latest first."""
        wordings = list(reversed(memory.earlier))
        for older in self._replaced_by(memory):
            wordings += [Wording(older.text, older.trust, older.origin, older.updated), *reversed(older.earlier)]
        return wordings

    def awaiting_answer(self) -> list[Memory]:
        """Oldest first."""
        return list(self._awaiting.values())

    def waits(self, memory_id: str) -> bool:
        return memory_id in self._awaiting

    def count_awaiting(self) -> int:
        return len(self._awaiting)

    def marked_with(self, mark: str) -> Iterable[Memory]:
        """The memories that favour this name, or wait with this value or these bare words."""
        return self._marked.get(mark, {}).values()

    @property
    def has_unwanted(self) -> bool:
        return bool(self._unwanted)

    def unwanted_since(self, mark: str) -> float | None:
        return max(self._unwanted[mark].values()) if mark in self._unwanted else None

    def put(self, memory: Memory) -> None:
        """For the gate alone."""
        if before := self._all.get(memory.id):
            self._drop(memory.id, keeps_place=_place(before) == _place(memory))
        self._all[memory.id] = memory
        if memory.text and not memory.changes:
            self._unkeyed.append(memory)
        if memory.is_restorable:
            self._restorable[memory.id] = memory
        if memory.is_usable:
            self._usable[memory.project][memory.id] = self._every_usable[memory.id] = memory
        if memory.is_usable and (memory.expires or memory.trust == "outside"):
            self._perishable[memory.id] = memory
        if memory.state == "expired":
            self._expired[memory.id] = memory
        if memory.awaits_answer:
            self._awaiting[memory.id] = memory
        if memory.is_usable and (memory.pinned or memory.preferences):
            self._special[memory.id] = memory
        if memory.favours or memory.replaces or memory.state == "waiting" or _quotes(memory):
            for mark in _marks(memory):
                self._marked[mark][memory.id] = memory
        if memory.unwanted:
            self.note_unwanted(memory.id, memory.unwanted)

    def note_unwanted(self, memory_id: str, marks: Iterable[tuple[str, float]]) -> None:
        for mark, since in marks:
            self._unwanted[mark][memory_id] = since

    def _replaced_by(self, memory: Memory) -> Iterator[Memory]:
        seen = {memory.id}
        while (older := self._all.get(memory.replaces)) and older.state == "replaced" and older.id not in seen:
            yield (memory := older)
            seen.add(older.id)

    def _drop(self, memory_id: str, *, keeps_place: bool) -> None:
        self._key_words()
        memory = self._all.pop(memory_id)
        for key in map(hash, _words_keys(memory)):
            if others := tuple(other for other in self._with_words.pop(key, ()) if other != memory_id):
                self._with_words[key] = others
        for ordered in (
            () if keeps_place else (self._usable[memory.project], self._every_usable, self._restorable, self._awaiting)
        ):
            ordered.pop(memory_id, None)
        for few in (self._special, self._perishable, self._expired):
            few.pop(memory_id, None)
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
            for key in map(hash, _words_keys(memory)):
                self._with_words[key] = (*self._with_words.get(key, ()), memory.id)
        self._unkeyed.clear()

    def _groups(self, project: str | None) -> list[dict[str, Memory]]:
        if project is None:
            return [self._every_usable]
        return [self._usable.get(key, {}) for key in dict.fromkeys(("", project))]


def _place(memory: Memory) -> tuple[object, ...]:
    return memory.updated, memory.state, memory.project, memory.awaits_answer


def _marks(memory: Memory) -> set[str]:
    marks = {_QUOTES} if _quotes(memory) else set()
    if memory.replaces:
        marks.add(_REPLACES + memory.replaces)
    if memory.state == "waiting":
        marks.update(memory.favours, memory.untyped, [bare_words(memory.text)])
    elif memory.is_usable and not memory.is_own:
        marks.update(memory.favours)
    return marks


def _quotes(memory: Memory) -> bool:
    source = memory.origin.source
    return bool(memory.reasons or memory.noted or memory.earlier or memory.tidied or (source and source.passage))


def _words_keys(memory: Memory) -> list[tuple[str, str]]:
    """With the words that it was made from, so that saving those again is saving it."""
    if not memory.tidied:
        return [_words_key(memory.text, memory.project)]
    return [_words_key(text, memory.project) for text in memory.wordings]


def _words_key(text: str, project: str) -> tuple[str, str]:
    """A sentence's first capital and last full stop don't make it another."""
    line = one_line(text).removesuffix(".")
    return line[:1].lower() + line[1:], project
