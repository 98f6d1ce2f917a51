"""The record of each tidy-up. It has ids and keyed hashes but no words, so that erasing a memory needn't touch it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from conch_desktop.model.memory import Memory
from conch_desktop.store.store import Store

ItemKind = Literal["merge", "shorten", "correct", "learn", "settle", "repeat", "conflict"]

WAITING_KINDS = ("repeat", "conflict")
MOST_WAITING = 50
_MOST_RUNS = 10
_MOST_DISMISSED = 10_000
_RUNS, _DISMISSED, _LAST = "runs", "dismissed", "last run"


@dataclass(frozen=True, slots=True)
class RunItem:
    """One small change, made or waiting."""

    kind: ItemKind
    after: Memory
    before: tuple[Memory, ...] = ()

    @property
    def waits(self) -> bool:
        return self.kind in WAITING_KINDS


@dataclass(frozen=True, slots=True)
class Run:
    """One tidy-up, and what it did or proposes."""

    at: float
    items: tuple[RunItem, ...]
    problem: str = ""


class Runs:
    """The latest tidy-ups, and the proposals that the person dismissed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._dismissed = dict.fromkeys(store.upkeep.load(_DISMISSED) or [])

    @property
    def last_finished(self) -> float:
        return float(self._store.upkeep.load(_LAST) or 0)

    def add(self, run: Run, *, is_whole: bool) -> None:
        """Only the latest whole run has questions, since each finds those that are still open."""
        rows = self._store.upkeep.load(_RUNS) or []
        for row in rows if is_whole else ():
            row["items"] = [item for item in row["items"] if item[0] not in WAITING_KINDS]
        items = [[item.kind, item.after.id, [m.id for m in item.before], self._mark(item)] for item in run.items]
        rows = [{"at": run.at, "items": items, "problem": run.problem}, *(row for row in rows if row["items"])]
        self._store.upkeep.save(_RUNS, rows[:_MOST_RUNS])
        if is_whole:
            self._store.upkeep.save(_LAST, run.at)

    def latest(self) -> list[Run]:
        """Newest first, without what has been undone, answered or changed since."""
        return [
            Run(row["at"], tuple(filter(None, (self._item(*item) for item in row["items"]))), row["problem"])
            for row in self._store.upkeep.load(_RUNS) or []
        ]

    def dismiss(self, memories: Iterable[Memory]) -> None:
        """These stay as they are, in every later run."""
        self._dismissed |= dict.fromkeys(map(self._key, memories))
        self._store.upkeep.save(_DISMISSED, list(self._dismissed)[-_MOST_DISMISSED:])

    def is_dismissed(self, *memories: Memory) -> bool:
        return bool(self._dismissed) and all(self._key(memory) in self._dismissed for memory in memories)

    def _item(self, kind: ItemKind, after_id: str, before_ids: list[str], mark: str) -> RunItem | None:
        catalog = self._store.catalog
        if not (after := catalog.usable(after_id)):
            return None
        before: Iterable[Memory | None] = ()
        if kind in WAITING_KINDS:
            before = map(catalog.usable, before_ids)
        elif kind == "correct":
            before = [older for older in catalog.predecessors(after.id) if older.id in before_ids]
        elif (cleanup := catalog.cleaned_up_from(after))[0] == kind:
            before = cleanup[1]
        item = RunItem(kind, after, tuple(filter(None, before)))
        is_answered = item.waits and self.is_dismissed(after, *item.before)
        return item if self._mark(item) == mark and not is_answered else None

    def _key(self, memory: Memory) -> str:
        return self._store.log.mark_of(memory.id + memory.text)

    def _mark(self, item: RunItem) -> str:
        return self._store.log.mark_of(repr([memory.text for memory in (item.after, *item.before)]))
