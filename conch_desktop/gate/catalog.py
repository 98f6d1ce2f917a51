"""The opened memories and their revisions, indexed in memory. Nothing here is on disk."""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, ValuesView
from itertools import islice
from operator import attrgetter
from typing import Literal

from conch_desktop.core.strings import one_line
from conch_desktop.gate import history
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State
from conch_desktop.model.revision import Revisions, Wording
from conch_desktop.text.forms import bare_words

_SUCCESSOR = "\0successor "
_STILL_THERE_FIRST = (State.USABLE, State.WAITING, State.FORGOTTEN, State.DECLINED, State.EXPIRED, State.REPLACED)
_KEYED_AT_ONCE = 1000
_RECENT_CHANGES = 10_000


class Catalog:
    """Every memory, for reading. Only the gate puts anything in it."""

    def __init__(self) -> None:
        self._revisions: dict[str, Revisions] = {}
        self._usable: defaultdict[str, dict[str, Memory]] = defaultdict(dict)  # by project, oldest first
        self._every_usable: dict[str, Memory] = {}
        self._awaiting: dict[str, Memory] = {}
        self._restorable: dict[str, Memory] = {}
        self._perishable: dict[str, Memory] = {}
        self._expired: dict[str, Memory] = {}
        self._withheld: dict[str, Memory] = {}
        self._special: dict[str, Memory] = {}  # the few that are pinned, marked, or state a preference
        self._of_kind: dict[str, dict[str, Memory]] = {"preference": {}, "handover": {}}
        self._past_handovers: dict[str, Memory] = {}
        self._erased: set[str] = set()
        self._with_words: dict[int, tuple[str, ...]] = {}
        self._unkeyed: list[Revisions] = []  # not yet in `_with_words`, which the first recall doesn't need
        self._marked: defaultdict[str, dict[str, Memory]] = defaultdict(dict)  # by `_marks`
        self._unwanted: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._recent: deque[str] = deque(maxlen=_RECENT_CHANGES)
        self.changes = 0

    def get(self, memory_id: str) -> Memory | None:
        revisions = self._revisions.get(memory_id)
        return revisions[-1].memory if revisions else None

    def usable(self, memory_id: str) -> Memory | None:
        return self._every_usable.get(memory_id)

    def with_words(self, text: str, project: str) -> Memory | None:
        """Also one that these words were shortened or merged into, so that saving them again is saving it."""
        while self.index_some():
            pass
        wanted = _words_key(text, project)
        candidates = filter(None, map(self._kept_as, self._with_words.get(hash(wanted), ())))
        same = (each for each in candidates if wanted in (_words_key(own, each.project) for own in self.wordings(each)))
        return min(same, key=lambda memory: _STILL_THERE_FIRST.index(memory.state), default=None)

    def twins(self, memory: Memory) -> list[Memory]:
        """The usable ones with its words and project, itself among them. Any that awaits an answer is left out."""
        while self.index_some():
            pass
        wanted = _words_key(memory.text, memory.project)
        found = filter(None, map(self.usable, self._with_words.get(hash(wanted), ())))
        return [each for each in found if _words_key(each.text, each.project) == wanted and not each.awaits_answer]

    def newest_usable(self, project: str | None) -> Iterator[Memory]:
        """Those for everywhere and for `project`; with None, those of every project."""
        if project is None:
            return reversed(self._every_usable.values())
        groups = (reversed(group.values()) for group in self._groups(project))
        return heapq.merge(*groups, key=lambda memory: memory.updated, reverse=True)

    def all_usable(self) -> list[Memory]:
        """Newest first."""
        return list(reversed(self._every_usable.values()))

    def usable_in(self, project: str) -> ValuesView[Memory]:
        """Oldest first. "" is everywhere."""
        return self._usable.get(project, {}).values()

    def of_kind(self, kind: Literal["preference", "handover"]) -> list[Memory]:
        """The usable ones."""
        return list(self._of_kind[kind].values())

    def past_handovers(self) -> list[Memory]:
        return list(self._past_handovers.values())

    def count_usable(self, project: str | None = None) -> int:
        return sum(map(len, self._groups(project)))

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

    def withheld(self) -> list[Memory]:
        return list(self._withheld.values())

    def erased_ids(self) -> frozenset[str]:
        return frozenset(self._erased)

    def pinned(self) -> list[Memory]:
        return [memory for memory in self._special.values() if memory.pinned]

    def marked_by_the_person(self) -> list[Memory]:
        """As private, or as not."""
        return [memory for memory in self._special.values() if memory.private is not None]

    def with_preferences(self) -> list[Memory]:
        return [memory for memory in self._special.values() if memory.preferences]

    def awaiting_answer(self) -> list[Memory]:
        """Oldest first."""
        return list(self._awaiting.values())

    def count_awaiting(self) -> int:
        return len(self._awaiting)

    def marked_with(self, mark: str) -> Iterable[Memory]:
        """The memories that favour this name, or wait with this value or these bare words."""
        return self._marked.get(mark, {}).values()

    @property
    def has_unwanted(self) -> bool:
        return bool(self._unwanted)

    def unwanted_since(self, mark: str) -> Iterable[float]:
        """Each time that the person turned down what has this keyed hash."""
        return self._unwanted.get(mark, {}).values()

    # History

    def revisions(self, memory_id: str) -> Revisions:
        """Empty for an id that was never used."""
        return self._revisions.get(memory_id, ())

    def all_revisions(self) -> dict[str, Revisions]:
        """By id. A copy, which another thread may read."""
        return self._revisions.copy()

    def changed_since(self, changes: int) -> list[str]:
        """The ids of the memories that have changed since `changes` had this value, and perhaps of others."""
        count = self.changes - changes
        return list(islice(reversed(self._recent), count) if count <= len(self._recent) else self._revisions)

    def predecessors(self, memory_id: str, cause: str | None = None) -> list[Memory]:
        """Those that it replaced or that were merged into it; with `cause`, by that revision of it alone."""
        found = self.marked_with(_SUCCESSOR + memory_id)
        return [each for each in found if cause is None or cause in (past.cause for past in self.revisions(each.id))]

    def lineage(self, memory_id: str) -> list[Memory]:
        """Its predecessors, and theirs, the nearest first."""
        found, waiting = dict[str, Memory](), deque([memory_id])
        while waiting:
            new = {each.id: each for each in self.predecessors(waiting.popleft()) if each.id not in found}
            found |= new
            waiting += new
        return [memory for memory in found.values() if memory.id != memory_id]

    def wordings(self, memory: Memory) -> set[str]:
        """Its words, and those that were shortened or merged into them."""
        revisions = self.revisions(memory.id)
        texts = history.present_wordings(revisions) if revisions else {memory.text}
        if not self.predecessors(memory.id):
            return texts
        causes = [revision.id for revision in revisions if revision.memory.text in texts]
        merged = (each for cause in causes for each in self.predecessors(memory.id, cause))
        return texts.union(*(self.wordings(each) for each in merged if each.state is State.MERGED))

    def history(self, memory: Memory) -> list[Wording]:
        """Its earlier wordings and those of the memories that it replaced, the latest first."""
        wordings = history.earlier_wordings(self.revisions(memory.id))
        for older in self.lineage(memory.id):
            revisions = self.revisions(older.id)
            if older.state is State.REPLACED:
                replaced_at = next(
                    each.memory.updated for each in revisions if each.memory.successor == older.successor
                )
                wordings.append(Wording(older.text, replaced_at))
            wordings += history.earlier_wordings(revisions)
        return sorted(wordings, key=lambda wording: -wording.until)

    def cleaned_up_from(self, memory: Memory) -> tuple[Action | None, list[Memory]]:
        """Its last cleanup's action; and itself as it was before that, then the memories that were merged into it."""
        if not (cleanup := history.last_cleanup(self.revisions(memory.id))):
            return None, []
        merged = (each for each in self.predecessors(memory.id, cleanup.revision.id) if each.state is State.MERGED)
        parts = [history.before_removal(self.revisions(each.id)) for each in merged]
        return cleanup.revision.action, [cleanup.before, *parts]

    # For the gate alone

    def put(self, revisions: Revisions) -> None:
        memory = revisions[-1].memory
        if before := self.get(memory.id):
            self._drop(before, keeps_place=_place(before) == _place(memory))
        self._revisions[memory.id] = revisions
        self._recent.append(memory.id)
        self.changes += 1
        if memory.text and not memory.held_write:
            self._unkeyed.append(revisions)
        if memory.is_usable:
            self._usable[memory.project][memory.id] = self._every_usable[memory.id] = memory
            if memory.expires or memory.trust == "outside":
                self._perishable[memory.id] = memory
            if memory.pinned or memory.preferences or memory.private is not None:
                self._special[memory.id] = memory
            self._of_kind.get(memory.kind, {})[memory.id] = memory
        elif memory.is_a_past_handover:
            self._past_handovers[memory.id] = memory
        elif memory.is_restorable:
            self._restorable[memory.id] = memory
        elif memory.state is State.EXPIRED:
            self._expired[memory.id] = memory
        elif memory.state is State.WITHHELD:
            self._withheld[memory.id] = memory
        elif memory.state is State.ERASED:
            self._erased.add(memory.id)
        if memory.awaits_answer:
            self._awaiting[memory.id] = memory
        if memory.favours or not memory.is_usable:
            for mark in _marks(memory):
                self._marked[mark][memory.id] = memory
        if memory.unwanted:
            self.note_unwanted(memory.id, memory.unwanted)

    def note_unwanted(self, memory_id: str, marks: Iterable[tuple[str, float]]) -> None:
        for mark, since in marks:
            self._unwanted[mark][memory_id] = since

    def sorting(self) -> Iterator[None]:
        """Puts the usable ones in order again, after many have come from another computer. It yields often."""
        for number, memory in enumerate(sorted(self._every_usable.values(), key=attrgetter("updated"))):
            if self._every_usable.get(memory.id) is memory:
                for index in (self._every_usable, self._usable[memory.project]):
                    index[memory.id] = index.pop(memory.id)
            if number % _KEYED_AT_ONCE == 0:
                yield

    def index_some(self) -> bool:
        """A few milliseconds' worth of what `with_words` would otherwise do at once. True if there is more."""
        for revisions in self._unkeyed[-_KEYED_AT_ONCE:]:
            for key in _hashed_words(revisions):
                self._with_words[key] = (*self._with_words.get(key, ()), revisions[-1].memory.id)
        del self._unkeyed[-_KEYED_AT_ONCE:]
        return bool(self._unkeyed)

    def _kept_as(self, memory_id: str) -> Memory | None:
        """The memory itself, or the one that it was merged into."""
        memory, seen = self.get(memory_id), {memory_id}
        while memory and memory.state is State.MERGED and memory.successor not in seen:
            seen.add(memory.successor)
            memory = self.get(memory.successor)
        return memory if memory and memory.state in _STILL_THERE_FIRST else None

    def _drop(self, memory: Memory, *, keeps_place: bool) -> None:
        while self.index_some():
            pass
        for key in _hashed_words(self._revisions[memory.id]):
            if others := tuple(other for other in self._with_words.pop(key, ()) if other != memory.id):
                self._with_words[key] = others
        indexes = [self._special, self._perishable, self._expired, self._past_handovers, *self._of_kind.values()]
        indexes.append(self._withheld)
        self._erased.discard(memory.id)
        if not keeps_place:
            indexes += [self._usable[memory.project], self._every_usable, self._restorable, self._awaiting]
        for index in indexes:
            index.pop(memory.id, None)
        for mark in _marks(memory):
            del self._marked[mark][memory.id]
            if not self._marked[mark]:
                del self._marked[mark]
        for mark, _ in memory.unwanted:
            self._unwanted[mark].pop(memory.id, None)
            if not self._unwanted[mark]:
                del self._unwanted[mark]

    def _groups(self, project: str | None) -> list[dict[str, Memory]]:
        if project is None:
            return [self._every_usable]
        return [self._usable.get(key, {}) for key in dict.fromkeys(("", project))]


def _place(memory: Memory) -> tuple[object, ...]:
    return memory.updated, memory.state, memory.project, memory.awaits_answer


def _marks(memory: Memory) -> set[str]:
    if memory.is_waiting:
        return {*memory.favours, *memory.untyped, bare_words(memory.text)}
    if memory.is_usable:
        return set() if memory.is_own else set(memory.favours)
    return {_SUCCESSOR + memory.successor} if memory.successor else set()


def _hashed_words(revisions: Revisions) -> set[int]:
    memory = revisions[-1].memory
    texts = history.present_wordings(revisions) if len(revisions) > 1 else (memory.text,)
    return {hash(_words_key(text, memory.project)) for text in texts}


def _words_key(text: str, project: str) -> tuple[str, str]:
    """A sentence's first capital and last full stop don't make it another."""
    line = one_line(text).removesuffix(".")
    return line[:1].lower() + line[1:], project
