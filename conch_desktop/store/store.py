"""The opened store. Use it from one thread."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.core.errors import Corrupt, NotAllowed, StillInUse, WordsChanged
from conch_desktop.core.progress import Progress
from conch_desktop.gate import from_backups
from conch_desktop.gate.authority import Automatic
from conch_desktop.gate.consent import Consent
from conch_desktop.gate.erasing import Quotations, is_overdue
from conch_desktop.gate.gate import Gate
from conch_desktop.gate.requests import Request
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence
from conch_desktop.model.actions import Action
from conch_desktop.model.events import MemoryChanged
from conch_desktop.model.memory import Memory, State, expiry_of
from conch_desktop.model.options import Access
from conch_desktop.model.revision import Revisions
from conch_desktop.settings.options import Settings
from conch_desktop.settings.permissions import Assistants
from conch_desktop.settings.preferences import Preferences
from conch_desktop.settings.projects import ProjectRecords
from conch_desktop.settings.rows import SettingRows
from conch_desktop.settings.sync import SyncSetting
from conch_desktop.store.access_log import AccessLog
from conch_desktop.store.log import Log
from conch_desktop.store.saving import Saving
from conch_desktop.store.steady_clock import SteadyClock
from conch_desktop.vault.inspection import Inspection
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.vault import Vault

if TYPE_CHECKING:
    from conch_desktop.vault.backup.managed import ManagedBackups
    from conch_desktop.vault.backup.restoring import OpenedBackup

_EXPIRED_AT_ONCE, _RECEIVED_AT_ONCE = 50, 100


class Store:
    """The vault, the gate and the settings of one home folder. Whatever changes a memory here asks the gate."""

    def __init__(self, home: Path, key: DataKey, clock: Callable[[], float] = time.time) -> None:
        """Reads and verifies every row, and repairs what it can. Raises CannotOpen or CouldNotSave."""
        self.clock = clock
        try:
            self._open(home, key, was_rebuilt=False)
        except Corrupt:
            from conch_desktop.vault.backup.restoring import rebuild_database

            if not rebuild_database(home, key, partial(from_backups.admitted, present={}, now=clock()), clock()):
                raise
            self._open(home, key, was_rebuilt=True)
        vault, self.catalog, self.changes = self.vault, self._gate.catalog, self._gate.changes
        self._setting_rows = SettingRows(vault.settings, self._gate.loaded_settings, clock)
        self.settings = Settings(self._setting_rows)
        self.preferences = Preferences(self._setting_rows, self.catalog, clock)
        self.assistants = Assistants(self._setting_rows, vault.side_table("contacts", most=100), clock)
        self.projects = ProjectRecords(self._setting_rows, vault.mark)
        self.sync = SyncSetting(self._setting_rows, self._gate.declined.know_keys)
        self.rewrites = self._gate.rewrites
        self.saving, self.log = Saving(self._gate, clock), Log(vault, clock)
        # Without its row a chat has no evidence, and that is never taken as clean.
        self.chat_sources = vault.side_table("chats", most=2000)
        self.chat_states, self.chat_texts = vault.side_table("chat_states"), vault.side_table("chat_texts")
        self.memory_files, self.messages = vault.side_table("memory_files"), vault.side_table("heard")
        self.upkeep, self.vectors = vault.side_table("upkeep"), vault.side_table("vectors")
        self.access_log = AccessLog(vault.side_table("showings"))
        last_logged = [entry["at"] for entry in self.log.entries(1)]
        self._steady_clock = SteadyClock(clock, self.upkeep, max(last_logged, default=clock()))
        self.changes.add(self._drop_what_was_shown)

    def access_for(self, client: str) -> Access:
        """After damage that may have cost settings, nobody has any until the person has seen the report."""
        return "blocked" if self.vault.damage.may_have_lost_settings else self.assistants.permissions(client).access

    def answer(self, request: Request, consent: Consent) -> list[Memory]:
        """The person's request. Returns its memory as that becomes, or for an import those that came in."""
        memories = self._gate.apply([request], consent)
        if request.action is Action.ERASE and not self.vault.remove_old_pages():
            raise StillInUse
        return memories

    def tidy(self, *requests: Request, evidence: Evidence = NO_EVIDENCE) -> list[Memory]:
        """Conch's own requests. Raises NotAllowed, or WordsChanged if a memory is no longer as it was seen."""
        return self._gate.apply(requests, Automatic(evidence))

    async def receive(self, arrived: Sequence[Revisions], progress: Progress, *, withholds: bool) -> None:
        """Takes in different memories from other computers, a few at a time. Raises CouldNotSave."""
        finals = (self.catalog.get(each[-1].memory.id) for each in arrived if each[-1].memory.state.is_final)
        if erased := [memory for memory in finals if memory and memory.text]:
            self._gate.take_out_quotations(await self.quotations_of(erased, progress))
        for start in range(0, len(arrived), _RECEIVED_AT_ONCE):
            self._gate.receive(arrived[start : start + _RECEIVED_AT_ONCE], withholds=withholds)
            self.catalog.index_some()
            await progress.yield_to_loop()
        if erased:
            self.vault.remove_old_pages()

    async def quotations_of(self, memories: Sequence[Memory], progress: Progress) -> Quotations:
        """What erasing these needs to know of the other memories."""
        quotations = Quotations(memories, self.catalog)
        for _ in quotations.search():
            await progress.yield_to_loop()
        return quotations

    async def erase_overdue(self, progress: Progress) -> None:
        """Erases what was forgotten or turned down too long ago, and hand-overs that have been out of use as long."""
        now = self._steady_clock()
        removed = (*self.catalog.restorable(), *self.catalog.past_handovers())
        if overdue := [memory for memory in removed if is_overdue(memory, now)]:
            quotations = await self.quotations_of(overdue, progress)
            for memory in overdue:
                with suppress(NotAllowed, WordsChanged):  # the person has brought it back meanwhile
                    self.tidy(Request(Action.ERASE_OVERDUE, self._again(memory), quoted_by=quotations.quoting(memory)))
                await progress.yield_to_loop()
        self.vault.remove_old_pages()

    def expiring(self) -> Iterator[None]:
        """Takes the memories whose time is up out of use, and yields often so that the caller can give way."""
        now, perishable = self._steady_clock(), self.catalog.perishable()
        for start in range(0, len(perishable), _EXPIRED_AT_ONCE):
            days, some = self.settings.now.expiry_days, perishable[start : start + _EXPIRED_AT_ONCE]
            due = [each for each in some if 0 < expiry_of(each, days) <= now and self.catalog.get(each.id) is each]
            if due:
                self.tidy(*(Request(Action.EXPIRE, memory) for memory in due))
            yield

    def backups(self) -> "ManagedBackups":
        """For use on another thread. Raises FileProblem."""
        from conch_desktop.vault.backup.managed import Erasures

        self.vault.use_backup_folder(self.settings.now.backup_folder)
        scrub = partial(from_backups.scrubbed, present=self.catalog.all_revisions(), now=self.clock())
        return self.vault.backups(Erasures(self.catalog.erased_ids(), scrub))

    async def open_backup(self, path: Path, code: str) -> "OpenedBackup | None":
        """None if it takes a recovery code, and `code` is empty. What is erased here is erased in it too."""
        admit = partial(from_backups.admitted, present=self.catalog.all_revisions(), now=self.clock())
        return await self.vault.open_backup(path, code, admit)

    def reseal(self, found: Inspection) -> None:
        """Writes again what was changed on disk, as it was verified when the store opened."""
        self._gate.reseal(found.bad_memories)
        self._setting_rows.reseal(found.bad_settings)
        self.vault.reseal()

    def catch_up(self) -> None:
        """Writes what is allowed to lag."""
        if self.access_log.has_unsaved:
            self.access_log.save()
        self.vault.flush()

    def close(self) -> None:
        self.assistants.save_all()
        self.catch_up()
        self.vault.close()

    def _open(self, home: Path, key: DataKey, *, was_rebuilt: bool) -> None:
        self.vault = Vault(home, key, self.clock)
        try:
            self._gate = Gate(self.vault, lambda: self.settings.now, self.clock, was_rebuilt=was_rebuilt)
        except BaseException:
            self.vault.close()
            raise

    def _again(self, seen: Memory) -> Memory:
        """Erasing one memory may have taken a passage out of the next."""
        return self.catalog.revisions(seen.id)[-1].memory

    def _drop_what_was_shown(self, change: MemoryChanged) -> None:
        if change.after.state is State.ERASED:
            self.access_log.erase(change.after.id)
