"""Between the store and the files: gives records to write, and takes in those that were read."""

import time
from collections.abc import Iterable

from msgspec.structs import replace

from conch_desktop.core.progress import Progress
from conch_desktop.gate.arrivals import takes_out_of_use, travels
from conch_desktop.gate.reconciling import has_erased_words, shared
from conch_desktop.memory.projects import Projects
from conch_desktop.model.project import Project
from conch_desktop.model.revision import Revisions
from conch_desktop.store.store import Store
from conch_desktop.sync import doubles
from conch_desktop.sync.batch import COMPUTER, GROUP, PROJECT, Batch
from conch_desktop.sync.computers import Computers
from conch_desktop.sync.holdings import File, Holdings

MASS_REMOVAL = 20  # more than this many at once, or most of a small store, and the person is asked
_FEWEST_TO_ASK, _AT_ONCE_SECONDS = 5, 600
_WORTH_SORTING = 50


class Records:
    """Nothing is stored about what has been sent: a start reads the folder, and writes whatever that lacks."""

    def __init__(self, store: Store, projects: Projects, computers: Computers) -> None:
        self._store, self._projects, self._computers = store, projects, computers
        self._known_projects, self._projects_at = self._shared_projects(), store.projects.changes
        others = [GROUP, *(COMPUTER + each.id for each in computers), *(PROJECT + key for key in self._known_projects)]
        self.holdings = Holdings([*others, *store.catalog.all_revisions()])
        self._changed: dict[str, None] = {}  # the memories that may have a double since they were last looked at
        self._has_received = False
        self._removals: list[tuple[float, int]] = []  # the recent ones: when, and how many
        store.rewrites.add(self._note_rewrite)

    def close(self) -> None:
        self._store.rewrites.remove(self._note_rewrite)

    def speak(self, *, is_leaving: bool = False) -> None:
        self._computers.speak(is_leaving=is_leaving)
        self.holdings.note_change(COMPUTER + self._computers.own_id)

    def batch_of(self, keys: Iterable[str]) -> Batch:
        """A key that stands for nothing that travels is dropped from those to write."""
        batch = Batch()
        for key in keys:
            if key == GROUP:
                batch.group = self._store.sync.link.group
            elif key.startswith(PROJECT):
                batch.projects.append(self._known_projects[key.removeprefix(PROJECT)])
            elif key.startswith(COMPUTER) and (computer := self._computers.get(key.removeprefix(COMPUTER))):
                batch.computers.append(computer)
            elif travels(revisions := self._ours(key)):
                batch.memories.append(revisions)
            else:
                del self.holdings.unwritten[key]
        return batch

    async def receive(self, batch: Batch, file: File, progress: Progress) -> None:
        """Raises CouldNotSave."""
        store, holdings = self._store, self.holdings
        self._has_received = True
        self._receive_the_rest(batch, file)
        news = [theirs for theirs in batch.memories if theirs != self._ours(theirs[-1].memory.id)]
        await store.receive(news, progress, withholds=self._is_a_mass_removal(news))
        for theirs in batch.memories:
            if theirs == (ours := self._ours(theirs[-1].memory.id)):
                holdings.note_present_form(theirs[-1].memory.id, file)
            else:
                file.has_erased_words |= has_erased_words(theirs, ours)

    async def unite_doubles(self, progress: Progress) -> None:
        """Raises CouldNotSave."""
        for _ in doubles.uniting_projects(self._store, self._projects) if self._has_received else ():
            await progress.yield_to_loop()
        self._has_received = False
        changed, self._changed = list(self._changed), {}
        for _ in doubles.uniting_memories(self._store, changed):
            await progress.yield_to_loop()
        for _ in self._store.catalog.sorting() if len(changed) > _WORTH_SORTING else ():
            await progress.yield_to_loop()
        self._look_at_projects()

    def _receive_the_rest(self, batch: Batch, file: File) -> None:
        store, holdings = self._store, self.holdings
        if batch.group:
            before = store.sync.link.group
            store.sync.change(replace(store.sync.link, group=before | batch.group), "sync-noted")
            self._compare(GROUP, before, batch.group, store.sync.link.group, file)
        for computer in batch.computers:
            known = self._computers.get(computer.id)
            self._computers.receive(computer)
            self._compare(COMPUTER + computer.id, known, computer, self._computers.get(computer.id), file)
        for project in batch.projects:
            store.projects.receive(project)
        self._look_at_projects()
        for project in batch.projects:
            if project == self._known_projects[project.key]:
                holdings.note_present_form(PROJECT + project.key, file)

    def _compare(self, key: str, before: object, theirs: object, now: object, file: File) -> None:
        if now != before:
            self.holdings.note_change(key)
        if now == theirs:
            self.holdings.note_present_form(key, file)

    def _is_a_mass_removal(self, news: list[Revisions]) -> bool:
        catalog, now = self._store.catalog, time.monotonic()
        count = sum(takes_out_of_use(catalog.revisions(theirs[-1].memory.id), theirs) for theirs in news)
        self._removals = [(when, many) for when, many in self._removals if now - when < _AT_ONCE_SECONDS]
        self._removals += [(now, count)] if count else []
        lately = sum(many for _, many in self._removals)
        return lately > MASS_REMOVAL or lately >= max(_FEWEST_TO_ASK, catalog.count_usable() - count)

    def _look_at_projects(self) -> None:
        if self._projects_at != self._store.projects.changes:
            before, self._known_projects = self._known_projects, self._shared_projects()
            self._projects_at = self._store.projects.changes
            for key, project in self._known_projects.items():
                if project != before.get(key):
                    self.holdings.note_change(PROJECT + key)

    def _shared_projects(self) -> dict[str, Project]:
        return {project.key: replace(project, checkouts=()) for project in self._store.projects}

    def _ours(self, memory_id: str) -> Revisions:
        return shared(self._store.catalog.revisions(memory_id))

    def _note_rewrite(self, rewrite: tuple[str, Revisions]) -> None:
        memory_id, before = rewrite[0], shared(rewrite[1])
        self._changed[memory_id] = None
        if (now := self._ours(memory_id)) != before:
            self.holdings.note_change(memory_id, erased_words=has_erased_words(before, now))
