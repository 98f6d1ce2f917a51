"""The tidy-up. It only proposes: the gate decides each change on the store as it is at that moment."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from conch_desktop.core.errors import Cancelled, ConchError, CouldNotSave, NotAllowed, WordsChanged
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import Consent
from conch_desktop.guard.check import check_own_words
from conch_desktop.llm.tasks import LONG_MEMORY
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.memory import Memory
from conch_desktop.text.likeness import corrects
from conch_desktop.text.shortening import without_repeated_sentences
from conch_desktop.upkeep.learning import learn
from conch_desktop.upkeep.message_log import MessageLog
from conch_desktop.upkeep.rechecks import Rechecks
from conch_desktop.upkeep.repeats import find_conflicts, find_repeats
from conch_desktop.upkeep.runs import MOST_WAITING, Item, Kind, Run, Runs

NIGHT_HOUR = 3
_MERGED_AT_ONCE = 5
_MOST_REWORDED = 10
_PASSES = 4  # over the memories, for the progress bar


class Tidy:
    def __init__(self, service: MemoryService, chats: Chats, heard: MessageLog, clock: Callable[[], float]) -> None:
        self._service, self._store, self._heard, self._clock = service, service.store, heard, clock
        self.runs = Runs(self._store)
        self._rechecks = Rechecks(self._store, chats, heard)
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
                self.runs.add(Run(self._clock(), tuple(_recorded("settle", settled))), is_whole=False)

    async def run(self, progress: Progress, *, only_learns: bool = False) -> Run:
        """Raises Cancelled or CouldNotSave; what was done until then is on its card."""
        async with self._running:
            items: list[Item] = []
            problem, is_whole = "", False
            progress.total = _PASSES * self._store.catalog.count_usable()
            try:
                items += _recorded("settle", await self._rechecks.run(progress))
                problem = await self._learn(items)
                for step in () if only_learns else (self._shorten, self._merge, self._correct):
                    await step(items, progress)
                is_whole = True
            finally:
                made, waiting = ([item for item in items if item.waits == waits] for waits in (False, True))
                run = Run(self._clock(), (*waiting[:MOST_WAITING], *made), problem)
                self.runs.add(run, is_whole=is_whole)
        return run

    def undo(self, item: Item, consent: Consent) -> Memory:
        take_back = self._store.undo_save if item.kind in ("correct", "learn") else self._store.untidy
        undone = take_back(item.after.id, consent)
        self.leave_alone([undone, *item.before])
        return undone

    def leave_alone(self, undone: Iterable[Memory]) -> None:
        with suppress(CouldNotSave):  # the Undo itself is saved
            self.runs.dismiss(undone)

    async def _learn(self, items: list[Item]) -> str:
        try:
            items += [Item("learn", memory) for memory in await learn(self._service, self._heard)]
        except (Cancelled, CouldNotSave):
            raise
        except ConchError as problem:
            return str(problem)
        return ""

    async def _shorten(self, items: list[Item], progress: Progress) -> None:
        asked = 0
        for memory in self._store.catalog.all_usable():
            await progress.yield_to_loop(1)
            choice, offered = self._store.settings.now.second_look, ""
            if self.runs.is_dismissed(memory) or memory.tidied_by == "shorten":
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
                    items += _recorded("shorten", [self._store.shorten(memory, offered)])

    async def _merge(self, items: list[Item], progress: Progress) -> None:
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
                items.append(Item("repeat", now, (other,)))

    def _try_to_merge(self, merges: list[tuple[Memory, tuple[Memory, ...]]], items: list[Item]) -> bool:
        try:
            self._store.merge_repeats(merges)
        except (NotAllowed, WordsChanged):
            return False
        items += _recorded("merge", list(filter(None, (self._store.catalog.get(kept.id) for kept, _ in merges))))
        return True

    async def _correct(self, items: list[Item], progress: Progress) -> None:
        for newer, older in await find_conflicts(self._store.catalog.all_usable(), progress):
            await progress.yield_to_loop()
            if self.runs.is_dismissed(newer, older):
                continue
            with suppress(NotAllowed, WordsChanged):
                if corrects(newer.text, older.text):
                    items.append(Item("correct", self._store.correct(newer, older), (older,)))
                    continue
            items.append(Item("conflict", newer, (older,)))


def _recorded(kind: Kind, memories: list[Memory]) -> list[Item]:
    return [Item(kind, memory, memory.tidied) for memory in memories]
