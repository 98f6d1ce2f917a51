"""The opened store. Every change to a memory passes `_commit`, the one gate.

The public methods only propose. The gate spends the person's consent or runs the check, then writes words,
verdict and log entry in one transaction. Use a Store from one thread.
"""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from conch_desktop.guard.check import check
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence
from conch_desktop.guard.policy import Level
from conch_desktop.guard.verdict import Trust, Verdict
from conch_desktop.store import erasing, key_slots, rules
from conch_desktop.store.assistants import Assistants
from conch_desktop.store.catalog import Catalog
from conch_desktop.store.consent import Consent, spend_consent
from conch_desktop.store.database import open_database, opening, saving
from conch_desktop.store.errors import AlreadyKnown, Damage, NoConsent, NoSuchMemory, StillInJournal, WordsChanged
from conch_desktop.store.ledger import MEMORIES, Ledger, Write
from conch_desktop.store.log import Log
from conch_desktop.store.options import Settings
from conch_desktop.store.precedents import StoredPrecedents
from conch_desktop.store.preferences import Preferences
from conch_desktop.store.records import FileChange, Memory, Origin, State, from_fields, new_id, to_fields
from conch_desktop.store.sealing import Key
from conch_desktop.store.showings import Showings
from conch_desktop.store.side_table import SideTable
from conch_desktop.store.unwanted import Unwanted
from conch_desktop.text.forms import plain_form, stored_form, written_form
from conch_desktop.text.values import find_values

# Called after each change with the action, and the memory before and after it.
Watcher = Callable[[str, Memory | None, Memory], None]


class Store:
    def __init__(self, home: Path, key: Key, clock: Callable[[], float] = time.time) -> None:
        """Reads and verifies every row. Raises CannotOpen or CouldNotSave."""
        self._key = key
        self._clock = clock
        self.catalog = Catalog()
        self.watchers: list[Watcher] = []
        self._unwanted = Unwanted(key, self.catalog)
        self._precedents = StoredPrecedents(self.catalog)
        memories: list[Memory] = []
        with opening():
            self._db = open_database(home)
            try:
                self._ledger = Ledger(home, self._db, key)
                settings = self._ledger.load(clock(), lambda *row: memories.append(from_fields(*row)))
                slots = key_slots.read_slots(self._db)
                self.unsaved_recovery_code = key_slots.unsaved_recovery_code(slots, key)
                self.has_passphrase = key_slots.PASSPHRASE in slots
            except BaseException:
                self._db.close()
                raise
        for memory in sorted(memories, key=lambda memory: memory.updated):
            self.catalog.put(memory)
        # Without its row a chat has no evidence, and that is never taken as clean.
        self.chat_sources = SideTable(self._db, key, "chats", most=2000)
        self.memory_files = SideTable(self._db, key, "memory_files")
        self.vectors = SideTable(self._db, key, "vectors")
        self.showings = Showings(SideTable(self._db, key, "showings"))
        self.preferences = Preferences(self._ledger, settings, self.catalog, clock)
        self.log = Log(self._ledger, key, clock)
        self.settings = Settings(self._ledger, settings, clock)
        self.catalog.note_unwanted("", self._ledger.salvaged_refusals)
        contacts = SideTable(self._db, key, "contacts", most=100)
        self.assistants = Assistants(self._ledger, settings, contacts, clock)

    # What an assistant may propose.

    def add(
        self,
        untrusted_text: str,
        evidence: Evidence = NO_EVIDENCE,
        origin: Origin = Origin(),  # noqa: B008
        *,
        kind: str = "fact",
        project: str = "",
        replaces: str = "",
    ) -> Memory | None:
        """The memory with these words, usable or waiting; None if the person doesn't want them."""
        written, text = rules.validated(untrusted_text)
        known = self.catalog.with_words(text, project)
        if known and not known.is_removed:
            old = self.catalog.usable(replaces) if known.is_usable and replaces != known.id else None
            if old and rules.may_displace(known, old, evidence):
                return self._commit("replace", replace(known, replaces=old.id, stood_alone=True), evidence=evidence)
            if old:
                self._commit("ask-to-forget", replace(old, forget_asked=origin), evidence=evidence)
            return known
        if replaces:
            self._require(replaces, "usable")
        if self._unwanted.blocks(text, evidence):
            return None
        proposed = Memory(
            known.id if known else new_id(),
            text,
            kind,
            project,
            origin=origin,
            created=self._clock(),
            written="" if written == text else written,
            replaces=replaces,
        )
        return self._commit("add", proposed, evidence=evidence)

    def reword(self, memory_id: str, untrusted_text: str, evidence: Evidence = NO_EVIDENCE) -> Memory:
        """New words without a person's answer. A waiting memory still waits."""
        memory = self._require(memory_id, "usable", "waiting")
        return self._commit("reword", self._reworded(memory, untrusted_text), evidence=evidence)

    def ask_to_forget(self, memory_id: str, evidence: Evidence, asker: Origin) -> Memory:
        """Forgotten, or, if it is the person's own and they didn't ask for that, waiting for their answer."""
        memory = self._require(memory_id, "usable")
        proposed = replace(self._removed(memory, "forgotten"), forget_asked=asker)
        return self._commit("ask-to-forget", proposed, evidence=evidence)

    def hold_write(self, changes: tuple[FileChange, ...], added: str, verdict: Verdict, origin: Origin) -> Memory:
        """A write to memory files, which waits like a memory and never becomes one."""
        if again := next((memory for memory in self.catalog.awaiting_answer() if memory.changes == changes), None):
            return again
        written, text = written_form(added), stored_form(added)
        held = Memory(new_id(), text, origin=origin, created=self._clock(), written="" if written == text else written)
        held = replace(held, reasons=verdict.reasons, trust=verdict.trust, untyped=verdict.untyped, changes=changes)
        return self._commit("hold-write", held, evidence=NO_EVIDENCE)

    # What only the person may do.

    def let_write(self, memory_id: str, consent: Consent, write: Callable[[], None]) -> Memory:
        """`write` runs once the consent is spent. If it raises, the call still waits."""
        memory = self._require(memory_id, "waiting")
        if not memory.changes:
            raise NoSuchMemory
        paths = tuple(FileChange(change.path) for change in memory.changes)
        done = Memory(memory_id, state="written", origin=replace(memory.origin, source=None), changes=paths)
        return self._commit("let-write", done, consent=consent, consented_words=memory.text, first=write)

    def add_own(self, memory_id: str, text: str, consent: Consent, *, anyway: bool = False) -> Memory:
        if self.catalog.get(memory_id):
            raise NoConsent
        blank = Memory(memory_id, "", state="usable", trust="person", origin=Origin("window"))
        proposed = replace(self._reworded(blank, text), created=self._clock(), earlier=())
        known = self.catalog.with_words(proposed.text, "")
        if known and known.is_usable:
            raise AlreadyKnown
        return self._commit("add-own", proposed, consent=consent, anyway=anyway)

    def keep(self, memory_id: str, consent: Consent, *, anyway: bool = False) -> Memory:
        memory = self._require(memory_id, "waiting")
        trust: Trust = "person" if memory.trust == "person" else "kept"
        kept = replace(memory, state="usable", trust=trust)
        return self._commit("keep-anyway" if anyway else "keep", kept, consent=consent, anyway=anyway)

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
        return self._commit("edit", replace(edited, forget_asked=None), consent=consent, anyway=anyway)

    def decline(self, memory_id: str, consent: Consent) -> Memory:
        memory = self._require(memory_id, "waiting")
        return self._commit("decline", self._removed(memory, "declined"), consent=consent)

    def forget(self, memory_id: str, consent: Consent, *, brings_back: bool = False) -> Memory:
        """With `brings_back`, the memory that it replaced is used again."""
        memory = self._require(memory_id, "usable")
        if brings_back:
            memory = replace(memory, replaces="", stood_alone=False)
        return self._commit("forget", self._removed(memory, "forgotten"), consent=consent)

    def refuse_to_forget(self, memory_id: str, consent: Consent) -> Memory:
        memory = self._require(memory_id, "usable")
        return self._commit("not-forgotten", replace(memory, forget_asked=None), consent=consent)

    def pin(self, memory_id: str, consent: Consent, *, pinned: bool) -> Memory:
        memory = self._require(memory_id, "usable")
        return self._commit("pin" if pinned else "unpin", replace(memory, pinned=pinned), consent=consent)

    def move(self, memory_id: str, project: str, consent: Consent) -> Memory:
        """To a project, or with none to everywhere."""
        memory = self._require(memory_id, "usable")
        self._refuse_a_twin(memory, project)
        return self._commit("move", replace(memory, project=project), consent=consent)

    def erase(self, memory_id: str, consent: Consent) -> Memory:
        """Destroys the copy that Undo would use."""
        memory = self._require(memory_id, "forgotten", "declined")
        erased = self._commit("erase", memory, consent=consent)
        if not erasing.empty_the_journal(self._db):
            raise StillInJournal
        return erased

    def restore(self, memory_id: str, consent: Consent) -> Memory:
        """Undoes Forget or Don't from Conch's own copy, with the source, trust and hold that it had."""
        memory = self._require(memory_id, "forgotten", "declined")
        self._refuse_a_twin(memory, memory.project)
        return self._commit("restore", _back_in_use(memory), consent=consent)

    def undo_save(self, memory_id: str, consent: Consent) -> Memory:
        """Brings back the words that this memory took the place of, or forgets it if there were none."""
        memory = self._require(memory_id, "usable")
        old = self._replaced_by(memory)
        if old and not (memory.earlier and memory.earlier[-1].until > old.updated):
            undone = memory if memory.stood_alone else self._removed(memory, "forgotten")
            return self._commit("undo", replace(undone, replaces="", stood_alone=False), consent=consent)
        if not memory.earlier:
            return self.forget(memory_id, consent)
        *older, last = memory.earlier
        undone = replace(memory, text=last.text, trust=last.trust, origin=last.origin, earlier=tuple(older))
        undone = self._with_unwanted(undone, memory.text, memory.untyped)
        return self._commit("undo", undone, consent=consent, consented_words=memory.text, anyway=True)

    # What time does.

    def erase_overdue(self, most: int) -> bool:
        """Erases what was forgotten too long ago. True if there may be more."""
        now = self._clock()
        overdue = [memory for memory in self.catalog.restorable() if erasing.is_overdue(memory, now)]
        for memory in overdue[:most]:
            self._commit("erase-overdue", memory)
        erasing.empty_the_journal(self._db)
        return len(overdue) > most

    # Housekeeping, which changes no memory.

    @property
    def damage(self) -> Damage:
        return self._ledger.damage

    def dismiss_damage(self) -> None:
        self._ledger.dismiss_damage(self._clock())

    def foresee(self, untrusted_text: str, evidence: Evidence, project: str) -> Verdict | None:
        """The verdict that `add` would reach now; None where it would run no check."""
        written, text = rules.validated(untrusted_text)
        known = self.catalog.with_words(text, project)
        if (known and not known.is_removed) or self._unwanted.blocks(text, evidence):
            return None
        return check(written, self._completed(evidence))

    def verdict_on(self, written: str, evidence: Evidence) -> Verdict:
        """For words that go somewhere other than the store."""
        return check(written, self._completed(evidence))

    def was_turned_down(self, untrusted_text: str, evidence: Evidence) -> bool:
        return self._unwanted.blocks(stored_form(untrusted_text), evidence)

    def note_recovery_code_saved(self) -> None:
        with saving(self._db):
            key_slots.write_slots(self._db, {key_slots.UNSAVED_CODE: None})
        self.unsaved_recovery_code = None
        self.log.note("recovery-code-saved")

    def replace_recovery_code(self, code: str, consent: Consent) -> None:
        """Only once the person has saved `code`: from then on the old one opens nothing."""
        spend_consent(consent, key_slots.RECOVERY, code)
        with saving(self._db):
            key_slots.write_slots(self._db, key_slots.recovery_slots(self._key, code) | {key_slots.UNSAVED_CODE: None})
        self.unsaved_recovery_code = None
        self.log.note("new-recovery-code")

    def catch_up(self) -> None:
        """Writes what is allowed to lag."""
        if self.showings.has_unsaved:
            self.showings.save()
        self._ledger.save_head()

    def close(self) -> None:
        self.assistants.save_all()
        self.catch_up()
        self._db.close()

    def _commit(
        self,
        action: str,
        proposed: Memory,
        *,
        evidence: Evidence | None = None,
        consent: Consent | None = None,
        consented_words: str | None = None,
        anyway: bool = False,
        first: Callable[[], None] = lambda: None,
    ) -> Memory:
        """The gate. Pass `evidence` for an assistant's proposal; anything else needs `consent`, or be overdue."""
        now = self._clock()
        before, displaced = self.catalog.get(proposed.id), self.catalog.usable(proposed.replaces)
        changes: dict[str, tuple[str, Memory]] = {}
        if evidence is None and not (action == "erase-overdue" and before and erasing.is_overdue(before, now)):
            spend_consent(consent, proposed.id, proposed.text if consented_words is None else consented_words)
        if proposed.changes and (proposed.is_usable or action == "reword"):
            raise NoSuchMemory
        first()
        if action in ("erase", "erase-overdue"):
            changes = {memory.id: (name, memory) for name, memory in erasing.erasure(proposed, self.catalog)}
            after = changes[proposed.id][1]
        elif action == "hold-write":
            after = replace(proposed, state="waiting")
        elif evidence is None:
            after = rules.answered(before, proposed, anyway, now)
            if before and not after.replaces and (old := self._replaced_by(before)):
                changes[old.id] = ("brought-back", _back_in_use(old))
        else:
            after, verdict = rules.unanswered(before, proposed, displaced, self._completed(evidence), now)
            for piece in filter(None, map(self.catalog.usable, verdict.pieces)):
                if not piece.is_own:
                    if old := self._replaced_by(piece):
                        changes[old.id] = ("brought-back", _back_in_use(old))
                    changes[piece.id] = ("hold-again", rules.held_again(piece, verdict, old))
        if displaced and rules.takes_place_of(before, after, displaced):
            old = replace(displaced, state="replaced", forget_asked=None)
            after = replace(after, pinned=after.pinned or old.pinned)
            # What the person corrected isn't learned again from a chat that still has the old words.
            changes[old.id] = ("replaced", self._with_unwanted(old, old.text, ()) if after.is_own else old)
        changes[after.id] = (action, after)

        stamped = [(name, m if name == "quote-erased" else replace(m, updated=now)) for name, m in changes.values()]
        self._ledger.write([self._logged(*change, now) for change in stamped])
        for name, memory in stamped:
            previous = self.catalog.get(memory.id)
            self.catalog.put(memory)
            if memory.state == "erased":
                self.showings.erase(memory.id)
            for watcher in self.watchers:
                watcher(name, previous, memory)
        return self._require(after.id, after.state)

    def _completed(self, evidence: Evidence) -> Evidence:
        return replace(
            evidence,
            level=Level(self.settings.now.level),
            precedents=self._precedents,
            unsure_what_was_turned_down=self.damage.lost_refusals,
        )

    def _logged(self, action: str, memory: Memory, now: float) -> Write:
        entry = {
            "action": action,
            "at": now,
            "state": memory.state,
            "trust": memory.trust,
            "client": (memory.forget_asked or memory.origin).client,
            "source": memory.origin.source.name if memory.origin.source else "",
            "reasons": list(dict.fromkeys(reason.code for reason in memory.reasons + memory.noted)),
            "words": self.log.mark_of(memory.text),
            "refused": memory.is_refused,
            "unwanted": memory.unwanted,  # so that they outlive damage to the row
        }
        entry |= {"path": memory.changes[0].path} if memory.changes else {}
        return Write(MEMORIES, memory.id, to_fields(memory), entry, erases=memory.state == "erased")

    def _replaced_by(self, memory: Memory) -> Memory | None:
        old = self.catalog.get(memory.replaces)
        return old if old and old.state == "replaced" else None

    def _refuse_a_twin(self, memory: Memory, project: str) -> None:
        twin = self.catalog.with_words(memory.text, project)
        if twin and twin.is_usable and twin.id != memory.id:
            raise AlreadyKnown

    def _require(self, memory_id: str, *states: State) -> Memory:
        memory = self.catalog.get(memory_id)
        if memory is None or memory.state not in states:
            raise NoSuchMemory
        return memory

    def _reworded(self, memory: Memory, untrusted_text: str) -> Memory:
        written, text = rules.validated(untrusted_text)
        reworded = replace(memory, text=text, written="" if written == text else written)
        # Held words never enter the history: Undo would make them usable.
        if memory.is_usable and text != memory.text:
            return rules.with_history_of(reworded, memory, self._clock())
        return reworded

    def _removed(self, memory: Memory, state: State) -> Memory:
        values = [value.key for value in find_values(memory.text)]
        if state == "declined":
            nudged = (plain_form(reason.suspect) for reason in memory.reasons if reason.code == "slow-burn")
            values = [*memory.untyped, *nudged]
        return self._with_unwanted(replace(memory, state=state, forget_asked=None), memory.text, values)

    def _with_unwanted(self, memory: Memory, text: str, value_keys: Iterable[str]) -> Memory:
        return replace(memory, unwanted=memory.unwanted + self._unwanted.marks(text, value_keys, self._clock()))


def _back_in_use(memory: Memory) -> Memory:
    """As it was before it was last forgotten, turned down or replaced."""
    state: State = "waiting" if memory.state == "declined" else "usable"
    latest = max((since for _, since in memory.unwanted), default=0.0)
    return replace(memory, state=state, unwanted=tuple(mark for mark in memory.unwanted if mark[1] < latest))
