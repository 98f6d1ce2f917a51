"""The tidy-up. It only proposes: the gate decides each change on the store as it is at that moment."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from conch_desktop.core.background import without_full_collections
from conch_desktop.core.errors import Cancelled, ConchError, CouldNotSave, NotAllowed, WordsChanged
from conch_desktop.core.progress import Progress
from conch_desktop.gate.requests import Request
from conch_desktop.guard.check import check_own_words
from conch_desktop.llm.tasks import LONG_MEMORY
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory
from conch_desktop.text.likeness import corrects
from conch_desktop.text.shortening import without_repeated_sentences
from conch_desktop.upkeep.learning import learn
from conch_desktop.upkeep.message_log import MessageLog
from conch_desktop.upkeep.rechecks import Rechecks
from conch_desktop.upkeep.repeats import find_conflicts, find_repeats
from conch_desktop.upkeep.runs import MOST_WAITING, ItemKind, Run, RunItem, Runs

NIGHT_HOUR = 3
_MERGED_AT_ONCE = 5
_MOST_REWORDED = 10
_PASSES = 4  # over the memories, for the progress bar


class Tidy:
    """Runs a tidy-up."""

    def __init__(
        self, service: MemoryService, chats: Chats, message_log: MessageLog, clock: Callable[[], float]
    ) -> None:
        self._service, self._store, self._message_log, self._clock = service, service.store, message_log, clock
        self.runs = Runs(self._store)
        self._rechecks = Rechecks(self._store, chats, message_log)
        self._asked_about: set[str] = set()  # so that the model isn't asked about the same ten each night
        self._running = asyncio.Lock()

    @property
    def is_due(self) -> bool:
        """Also after a night that the computer slept through."""
        now, options = datetime.fromtimestamp(self._clock()), self._store.settings.now
        night = now.replace(hour=NIGHT_HOUR, minute=0, second=0) - timedelta(now.hour < NIGHT_HOUR)
        return (options.tidies_nightly or options.learns) and self.runs.last_finished < night.timestamp()

    async def recheck(self) -> None:
        async with self._running:
            if settled := await self._rechecks.run(Progress()):
                self.runs.add(Run(self._clock(), tuple(self._recorded("settle", settled))), is_whole=False)

    async def run(self, progress: Progress, *, only_learns: bool = False) -> Run:
        """Raises Cancelled or CouldNotSave; what was done until then is on its card."""
        async with self._running:
            items: list[RunItem] = []
            problem, is_whole = "", False
            progress.total = _PASSES * self._store.catalog.count_usable()
            try:
                items += self._recorded("settle", await self._rechecks.run(progress))
                problem = await self._learn(items)
                if not only_learns:
                    with without_full_collections():
                        for step in (self._shorten, self._merge, self._correct):
                            await step(items, progress)
                is_whole = True
            finally:
                made, waiting = ([item for item in items if item.waits == waits] for waits in (False, True))
                run = Run(self._clock(), (*waiting[:MOST_WAITING], *made), problem)
                self.runs.add(run, is_whole=is_whole)
        return run

    def leave_alone(self, undone: Iterable[Memory]) -> None:
        with suppress(CouldNotSave):  # the Undo itself is saved
            self.runs.dismiss(undone)

    async def _learn(self, items: list[RunItem]) -> str:
        try:
            items += [RunItem("learn", memory) for memory in await learn(self._service, self._message_log)]
        except (Cancelled, CouldNotSave):
            raise
        except ConchError as problem:
            return str(problem)
        return ""

    async def _shorten(self, items: list[RunItem], progress: Progress) -> None:
        asked = 0
        for memory in self._store.catalog.all_usable():
            await progress.yield_to_loop(1)
            choice, offered = self._store.settings.now.second_look, ""
            if self.runs.is_dismissed(memory) or self._store.catalog.cleaned_up_from(memory)[0] is Action.SHORTEN:
                continue
            is_long = len(memory.text) > LONG_MEMORY and memory.id not in self._asked_about
            if choice and is_long and asked < _MOST_REWORDED and self._store.catalog.usable(memory.id) is memory:
                self._asked_about.add(memory.id)
                asked += 1
                offered = (
                    "" if check_own_words(memory.text) else await self._service.advisers.shorter(choice, memory.text)
                )
            if offered or without_repeated_sentences(memory.text) != memory.text:
                with suppress(NotAllowed, WordsChanged):
                    items += self._recorded("shorten", self._store.tidy(Request(Action.SHORTEN, memory, offered)))

    async def _merge(self, items: list[RunItem], progress: Progress) -> None:
        catalog = self._store.catalog
        found = await find_repeats(catalog.all_usable(), progress)
        merges = [
            (kept, tuple(o for o in others if not self.runs.is_dismissed(kept, o))) for kept, others in found.merges
        ]
        for start in range(0, len(merges), _MERGED_AT_ONCE):
            some = [(kept, others) for kept, others in merges[start : start + _MERGED_AT_ONCE] if others]
            # Together to save writes; one at a time if any is refused.
            if some and not self._try_to_merge(some, items):
                for merge in some:
                    self._try_to_merge([merge], items)
            await progress.yield_to_loop()
        for kept, other in found.doubtful:
            if (now := catalog.usable(kept.id)) and not self.runs.is_dismissed(now, other):
                items.append(RunItem("repeat", now, (other,)))

    def _try_to_merge(self, merges: list[tuple[Memory, tuple[Memory, ...]]], items: list[RunItem]) -> bool:
        try:
            merged = self._store.tidy(*(Request(Action.MERGE, kept, others=others) for kept, others in merges))
        except (NotAllowed, WordsChanged):
            return False
        items += self._recorded("merge", merged)
        return True

    async def _correct(self, items: list[RunItem], progress: Progress) -> None:
        for newer, older in await find_conflicts(self._store.catalog.all_usable(), progress):
            await progress.yield_to_loop()
            if self.runs.is_dismissed(newer, older):
                continue
            with suppress(NotAllowed, WordsChanged):
                if corrects(newer.text, older.text):
                    (corrected,) = self._store.tidy(Request(Action.CORRECT, newer, others=(older,)))
                    items.append(RunItem("correct", corrected, (older,)))
                    continue
            items.append(RunItem("conflict", newer, (older,)))

    def _recorded(self, kind: ItemKind, memories: list[Memory]) -> list[RunItem]:
        return [RunItem(kind, memory, tuple(self._store.catalog.cleaned_up_from(memory)[1])) for memory in memories]
