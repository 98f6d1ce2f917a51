"""What an assistant may propose."""

from contextlib import suppress
from dataclasses import replace

from conch_desktop.core.errors import NotAllowed
from conch_desktop.gate import automatic, rules
from conch_desktop.gate.gate import Gate
from conch_desktop.gate.proposal import Proposal
from conch_desktop.guard.check import check
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence
from conch_desktop.guard.verdict import Verdict
from conch_desktop.model.memory import FileChange, Memory, Origin, new_id
from conch_desktop.text.forms import bare_words, stored_form, written_form


class Requests(Gate):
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
        written, text = rules.validated(untrusted_text)
        known = self.catalog.with_words(text, project)
        if known and not known.is_removed:
            known = self.said_again(known, evidence)
            old = self.catalog.usable(replaces) if known.is_usable and replaces != known.id else None
            if old and rules.may_displace(known, old, evidence):
                return self._commit(
                    Proposal("replace", replace(known, replaces=old.id, stood_alone=True), evidence=evidence)
                )
            if old:
                self._commit(Proposal("ask-to-forget", replace(old, forget_asked=origin), evidence=evidence))
            return known
        if replaces:
            self._require(replaces, "usable")
        if self._unwanted.blocks(text, evidence):
            return None
        proposed = Memory(
            known.id if known and bare_words(known.text) == bare_words(text) else new_id(),
            text,
            kind,
            project,
            origin=origin,
            created=self._clock(),
            written="" if written == text else written,
            replaces=replaces,
        )
        return self._commit(Proposal("add", proposed, evidence=evidence, shorter=shorter))

    def said_again(self, known: Memory, evidence: Evidence) -> Memory:
        """A memory that an assistant saves once more. It becomes the person's if this time they said it."""
        if evidence.typed and automatic.may_become_theirs(known):
            with suppress(NotAllowed):
                return self._commit(Proposal("said-again", known, evidence=evidence))
        return known

    def ask_to_forget(self, memory_id: str, evidence: Evidence, asker: Origin) -> Memory:
        """Forgotten, or, if it is the person's own and they didn't ask for that, waiting for their answer."""
        memory = self._require(memory_id, "usable")
        proposed = replace(self._removed(memory, "forgotten"), forget_asked=asker)
        return self._commit(Proposal("ask-to-forget", proposed, evidence=evidence))

    def hold_write(self, changes: tuple[FileChange, ...], added: str, verdict: Verdict, origin: Origin) -> Memory:
        """A write to memory files, which waits like a memory and never becomes one."""
        if again := next((memory for memory in self.catalog.awaiting_answer() if memory.changes == changes), None):
            return again
        written, text = written_form(added), stored_form(added)
        held = Memory(new_id(), text, origin=origin, created=self._clock(), written="" if written == text else written)
        held = replace(held, reasons=verdict.reasons, trust=verdict.trust, untyped=verdict.untyped, changes=changes)
        return self._commit(Proposal("hold-write", held, evidence=NO_EVIDENCE))

    def preview_verdict(self, untrusted_text: str, evidence: Evidence, project: str) -> Verdict | None:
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
