"""What only the person may do. Each takes a consent."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from conch_desktop.core.errors import AlreadyKnown, NoConsent, NoSuchMemory, StillInJournal, WordsChanged
from conch_desktop.gate import automatic, erasing, rules
from conch_desktop.gate.consent import Consent
from conch_desktop.gate.gate import Gate
from conch_desktop.gate.proposal import Change, Proposal
from conch_desktop.gate.rules import back_in_use
from conch_desktop.guard.preferences import find_preferences
from conch_desktop.guard.verdict import Trust
from conch_desktop.model.memory import FileChange, Memory, Origin
from conch_desktop.text.values import find_values
from conch_desktop.vault.database import Database


class Answers(Gate):
    _db: Database

    def let_write(self, memory_id: str, consent: Consent, write: Callable[[], None]) -> Memory:
        """`write` runs once the consent is spent. If it raises, the call still waits."""
        memory = self._require(memory_id, "waiting")
        if not memory.changes:
            raise NoSuchMemory
        paths = tuple(FileChange(change.path) for change in memory.changes)
        done = Memory(memory_id, state="written", origin=replace(memory.origin, source=None), changes=paths)
        return self._commit(
            Proposal("let-write", done, consent=consent, consented=(memory_id, memory.text), first=write)
        )

    def add_own(self, memory_id: str, text: str, consent: Consent, *, anyway: bool = False) -> Memory:
        if self.catalog.get(memory_id):
            raise NoConsent
        blank = Memory(memory_id, "", state="usable", trust="person", origin=Origin("window"))
        proposed = replace(self._reworded(blank, text), created=self._clock(), earlier=())
        known = self.catalog.with_words(proposed.text, "")
        if known and known.is_usable:
            raise AlreadyKnown
        return self._commit(Proposal("add-own", proposed, consent=consent, anyway=anyway))

    def keep(self, memory_id: str, consent: Consent, *, anyway: bool = False) -> Memory:
        memory = self._require(memory_id, "waiting")
        trust: Trust = "person" if memory.trust == "person" else "kept"
        kept = replace(memory, state="usable", trust=trust)
        return self._commit(Proposal("keep-anyway" if anyway else "keep", kept, consent=consent, anyway=anyway))

    def claim(self, memory_id: str, consent: Consent) -> Memory:
        """The person's This is mine, on a saved or waiting memory."""
        memory = self._require(memory_id, "usable", "waiting")
        theirs = automatic.as_theirs(memory, "claim", find_preferences(memory.text).items(), self._clock())
        return self._commit(Proposal("claim", theirs, consent=consent))

    def edit(self, memory_id: str, seen: str, text: str, consent: Consent, *, anyway: bool = False) -> Memory:
        """The person's own wording of a usable or waiting memory; `seen` is what they started from."""
        memory = self._require(memory_id, "usable", "waiting")
        if memory.text != seen:
            raise WordsChanged
        edited = self._reworded(memory, text)
        self._refuse_a_twin(edited, memory.project)
        still_in = tuple(value.key for value in find_values(edited.text) if value.key in memory.untyped)
        changed = edited.text != memory.text
        theirs = not still_in and (changed or memory.trust == "person")
        edited = replace(edited, state="usable", trust="person" if theirs else "kept", untyped=still_in)
        if changed and not memory.is_usable:
            edited = self._with_unwanted(edited, memory.text, set(memory.untyped).difference(still_in))
        if changed and theirs:
            edited = replace(edited, origin=Origin("window"))
        return self._commit(Proposal("edit", replace(edited, forget_asked=None), consent=consent, anyway=anyway))

    def decline(self, memory_id: str, consent: Consent) -> Memory:
        memory = self._require(memory_id, "waiting")
        return self._commit(Proposal("decline", self._removed(memory, "declined"), consent=consent))

    def forget(self, memory_id: str, consent: Consent, *, brings_back: bool = False) -> Memory:
        """With `brings_back`, the memory that it replaced is used again."""
        memory = self._require(memory_id, "usable", "expired")
        if brings_back:
            memory = replace(memory, replaces="", stood_alone=False)
        return self._commit(Proposal("forget", self._removed(memory, "forgotten"), consent=consent))

    def refuse_to_forget(self, memory_id: str, consent: Consent) -> Memory:
        memory = self._require(memory_id, "usable")
        return self._commit(Proposal("not-forgotten", replace(memory, forget_asked=None), consent=consent))

    def pin(self, memory_id: str, consent: Consent, *, pinned: bool) -> Memory:
        memory = self._require(memory_id, "usable")
        return self._commit(Proposal("pin" if pinned else "unpin", replace(memory, pinned=pinned), consent=consent))

    def move(self, memory_id: str, project: str, consent: Consent) -> Memory:
        """To a project, or with none to everywhere."""
        memory = self._require(memory_id, "usable")
        self._refuse_a_twin(memory, project)
        return self._commit(Proposal("move", replace(memory, project=project), consent=consent))

    def erase(self, memory_id: str, consent: Consent) -> Memory:
        """Destroys the copy that Undo would use."""
        memory = self._require(memory_id, "forgotten", "declined")
        erased = self._commit(Proposal("erase", memory, consent=consent))
        if not erasing.empty_the_journal(self._db):
            raise StillInJournal
        return erased

    def restore(self, memory_id: str, consent: Consent) -> Memory:
        """Undoes Forget or Don't from Conch's own copy, with the source, trust and hold that it had."""
        memory = self._require(memory_id, "forgotten", "declined")
        self._refuse_a_twin(memory, memory.project)
        return self._commit(Proposal("restore", back_in_use(memory), consent=consent))

    def undo_save(self, memory_id: str, consent: Consent) -> Memory:
        """Brings back the words that this memory took the place of, or forgets it if there were none."""
        memory = self._require(memory_id, "usable")
        old = self._replaced_by(memory)
        if old and not (memory.earlier and memory.earlier[-1].until > old.updated):
            undone = memory if memory.stood_alone else self._removed(memory, "forgotten")
            return self._commit(Proposal("undo", replace(undone, replaces="", stood_alone=False), consent=consent))
        if not memory.earlier:
            return self.forget(memory_id, consent)
        *older, last = memory.earlier
        undone = replace(memory, text=last.text, trust=last.trust, origin=last.origin, earlier=tuple(older))
        undone = replace(undone, tidied=(), tidied_by="")
        undone = self._with_unwanted(undone, memory.text, memory.untyped)
        return self._commit(Proposal("undo", undone, consent=consent, consented=(memory_id, memory.text), anyway=True))

    def merge(self, kept: Memory, others: Sequence[Memory], consent: Consent) -> Memory:
        """The person's Keep on a merge that waited. Each memory is as it was shown."""
        automatic.require_unchanged(self.catalog, kept, *others)
        is_any_own = any(part.is_own for part in (kept, *others))
        merged = automatic.merged(kept, others)
        merged = replace(merged, trust=kept.trust if kept.is_own else "kept") if is_any_own else merged
        return self._commit(Proposal("merge-kept", merged, consent=consent, also=automatic.absorbed(kept, others)))

    def untidy(self, memory_id: str, consent: Consent) -> Memory:
        """Undoes a merge, a shortening, a recheck or Keep on an expired memory, from Conch's own record."""
        memory = self._require(memory_id, "usable")
        if not memory.tidied:
            raise WordsChanged
        was, *others = (replace(part, project=memory.project) for part in memory.tidied)
        was = replace(was, replaces=memory.replaces, stood_alone=memory.stood_alone, was_declined=not was.is_usable)
        if memory.pinned != any(part.pinned for part in memory.tidied):  # the person has changed that since
            was = replace(was, pinned=memory.pinned)
        also = self._unmerged(memory, others)
        return self._commit(Proposal("untidy", was, consent=consent, consented=(memory_id, memory.text), also=also))

    def keep_until(self, memory_id: str, until: float, consent: Consent) -> Memory:
        """Confirms a memory, also an expired one. An `until` of 0 is for good."""
        memory = self._require(memory_id, "usable", "expired")
        self._refuse_a_twin(memory, memory.project)
        trust: Trust = "kept" if memory.trust == "outside" else memory.trust
        kept = automatic.with_record(replace(memory, state="usable", trust=trust, expires=until), "keep-until", memory)
        return self._commit(Proposal("keep-until", kept, consent=consent))

    def import_memories(self, memories: Sequence[Memory], consent: Consent) -> list[Memory]:
        """What the person ticked in an import; the consent is for `import_subject`. Known words are skipped."""
        subject, words = import_subject(memories)
        new: dict[tuple[str, str], Memory] = {}
        for memory in memories:
            text, known = rules.validated(memory.text)[1], self.catalog.with_words(memory.text, memory.project)
            if not (self.catalog.get(memory.id) or (known and known.is_usable)):
                fresh = Memory(memory.id, text, memory.kind, memory.project, "usable", "unverified", memory.origin)
                created = min(memory.created or self._clock(), self._clock())
                new[text, memory.project] = replace(
                    fresh, created=created, pinned=memory.pinned, expires=memory.expires
                )
        if not new:
            return []
        *rest, last = new.values()
        also = tuple(("import", memory) for memory in rest)
        self._commit(Proposal("import", last, consent=consent, consented=(subject, words), also=also))
        return [self._require(memory.id, "usable") for memory in new.values()]

    def undo_import(self, memory_id: str, consent: Consent) -> Memory:
        """Undoes an import. It leaves no mark, so that the words can be imported or learned again."""
        memory = self._require(memory_id, "usable")
        gone = Memory(memory_id, state="withdrawn", origin=memory.origin)
        known_before = [part for part in memory.tidied[1:] if part.origin.chat != memory.tidied[0].origin.chat]
        also = self._unmerged(memory, known_before)
        return self._commit(Proposal("unimport", gone, consent=consent, consented=(memory_id, memory.text), also=also))

    def _unmerged(self, memory: Memory, parts: Sequence[Memory]) -> tuple[Change, ...]:
        """Only those that are still merged into it: a restored copy may name one that has been erased."""
        return tuple(("unmerged", p) for p in parts if (now := self.catalog.get(p.id)) and now.merged_into == memory.id)


def import_subject(memories: Sequence[Memory]) -> tuple[str, str]:
    """What a consent to bring these in is minted for."""
    return "import", repr([(memory.text, memory.project) for memory in memories])
