"""What becomes of words that an assistant saves: a new memory, one that is known already, or nothing."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from conch_desktop.core.errors import NoSuchMemory, NotAllowed
from conch_desktop.gate.authority import ChatEvidence
from conch_desktop.gate.automatic import may_become_theirs
from conch_desktop.gate.gate import Gate
from conch_desktop.gate.requests import Request, validated
from conch_desktop.guard.check import check
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence
from conch_desktop.guard.verdict import Verdict
from conch_desktop.model.actions import Action
from conch_desktop.model.held_write import FileChange, HeldWrite
from conch_desktop.model.memory import Memory, Origin, new_id
from conch_desktop.text.forms import stored_form, written_form

_HOUR = 3600


class Saving:
    """Turns an assistant's calls into requests. It chooses which to make, and the gate decides what comes of them."""

    def __init__(self, gate: Gate, clock: Callable[[], float]) -> None:
        self._gate, self._catalog, self._clock = gate, gate.catalog, clock

    def add(
        self,
        untrusted_text: str,
        evidence: Evidence = NO_EVIDENCE,
        origin: Origin = Origin(),  # noqa: B008
        *,
        kind: str = "fact",
        project: str = "",
        replaces: str = "",
        shorter: str = "",
    ) -> Memory | None:
        """The memory with these words, usable or waiting; None if the person doesn't want them."""
        written, text = validated(untrusted_text)
        known = self._catalog.with_words(text, project)
        if known and not known.is_removed:
            return self._replacing_with(self.said_again(known, evidence), replaces, evidence, origin)
        if replaces and not self._catalog.usable(replaces):
            raise NoSuchMemory
        if self._gate.declined.blocks(text, evidence):
            return None
        new = Memory(new_id(), text, kind, project, origin=origin, created=self._clock(), replaces=replaces)
        new = replace(new, written="" if written == text else written)
        return self._ask(Request(Action.ADD, new, text=shorter), evidence)

    def said_again(self, known: Memory, evidence: Evidence) -> Memory:
        """A memory that an assistant saves once more. It becomes the person's if this time they said it."""
        if evidence.typed and may_become_theirs(known):
            with suppress(NotAllowed):
                return self._ask(Request(Action.SAY_AGAIN, known), evidence)
        elif evidence.typed and known.is_usable and self._is_out_of_date(known):
            with suppress(NotAllowed):
                return self._ask(Request(Action.RESTATE, known), evidence)
        return known

    def ask_to_forget(self, memory_id: str, evidence: Evidence, asker: Origin) -> Memory:
        """Forgotten, or, if the person chose it and didn't ask for that, waiting for their answer."""
        if not (memory := self._catalog.usable(memory_id)):
            raise NoSuchMemory
        return self._ask(Request(Action.ASK_TO_FORGET, memory, asker=asker), evidence)

    def hold_write(self, changes: tuple[FileChange, ...], added: str, verdict: Verdict, origin: Origin) -> Memory:
        """A write to memory files, which waits like a memory and never becomes one."""
        write = HeldWrite(changes)
        if again := next((memory for memory in self._catalog.awaiting_answer() if memory.held_write == write), None):
            return again
        written, text = written_form(added), stored_form(added)
        held = Memory(new_id(), text, origin=origin, created=self._clock(), written="" if written == text else written)
        held = replace(held, reasons=verdict.reasons, trust=verdict.trust, untyped=verdict.untyped, held_write=write)
        return self._ask(Request(Action.HOLD_WRITE, held), NO_EVIDENCE)

    def preview_verdict(self, untrusted_text: str, evidence: Evidence, project: str) -> Verdict | None:
        """The verdict that `add` would reach now; None where it would run no check."""
        written, text = validated(untrusted_text)
        known = self._catalog.with_words(text, project)
        if (known and not known.is_removed) or self._gate.declined.blocks(text, evidence):
            return None
        return self.verdict_on(written, evidence)

    def verdict_on(self, written: str, evidence: Evidence) -> Verdict:
        """At the store's level, and with what it knows from other chats. Nothing is saved."""
        return check(written, self._gate.completed(evidence))

    def was_turned_down(self, untrusted_text: str, evidence: Evidence) -> bool:
        return self._gate.declined.blocks(stored_form(untrusted_text), evidence)

    def _is_out_of_date(self, known: Memory) -> bool:
        """Whether a later memory, or a later day, could make it look as if it no longer held."""
        return next(self._catalog.newest_usable(known.project)) is not known or self._clock() - known.dated > _HOUR

    def _replacing_with(self, known: Memory, replaces: str, evidence: Evidence, origin: Origin) -> Memory:
        """Where the gate won't let known words take the other memory's place, the person is asked to forget that."""
        old = self._catalog.usable(replaces)
        if not (old and known.is_usable and old.id != known.id):
            return known
        try:
            return self._ask(Request(Action.REPLACE, known, others=(old,)), evidence)
        except NotAllowed:
            self._ask(Request(Action.ASK_TO_FORGET, old, others=(known,), asker=origin), evidence)
            return known

    def _ask(self, request: Request, evidence: Evidence) -> Memory:
        return self._gate.apply([request], ChatEvidence(evidence))[0]
