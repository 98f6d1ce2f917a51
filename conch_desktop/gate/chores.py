"""What Conch proposes by itself. `unasked.py` has the rule for each."""

from collections.abc import Iterable, Sequence

from conch_desktop.gate import erasing
from conch_desktop.gate.gate import Gate
from conch_desktop.gate.proposal import Proposal
from conch_desktop.guard.evidence import Evidence
from conch_desktop.model.memory import Memory, expiry_of
from conch_desktop.vault.database import Database


class Chores(Gate):
    _db: Database

    def erase_overdue(self, most: int) -> bool:
        """Erases what was forgotten too long ago. True if there may be more."""
        now = self._clock()
        overdue = [memory for memory in self.catalog.restorable() if erasing.is_overdue(memory, now)]
        for memory in overdue[:most]:
            self._commit(Proposal("erase-overdue", memory))
        erasing.empty_the_journal(self._db)
        return len(overdue) > most

    def expire_due(self) -> int:
        now, days = self._clock(), self.settings.now.expiry_days
        due = [memory for memory in self.catalog.perishable() if 0 < expiry_of(memory, days) <= now]
        if due:
            self._commit(*(Proposal("expire", memory) for memory in due))
        return len(due)

    def merge_repeats(self, groups: Sequence[tuple[Memory, tuple[Memory, ...]]]) -> None:
        """Each is the memory whose words stay, and its repeats."""
        self._commit(*(Proposal("merge", kept, parts=others) for kept, others in groups))

    def shorten(self, seen: Memory, shorter: str) -> Memory:
        return self._commit(Proposal("shorten", seen, shorter=shorter))

    def correct(self, newer: Memory, older: Memory) -> Memory:
        return self._commit(Proposal("correct", newer, parts=(older,)))

    def settle(self, seen: Memory, evidence: Evidence) -> Memory:
        return self._commit(Proposal("settle", seen, evidence=evidence))

    def reseal(self, memory_ids: Iterable[str]) -> None:
        """Writes these again, as they were verified when the store opened."""
        if known := list(filter(None, map(self.catalog.get, memory_ids))):
            self._commit(*(Proposal("reseal", memory) for memory in known))
