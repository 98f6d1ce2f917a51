"""The one gate. Every change to a memory passes `Gate._commit`.

It spends the person's consent or runs the check, then writes words, verdict and log entry in one transaction.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from conch_desktop.core.errors import AlreadyKnown, Damage, NoSuchMemory, PastLimit
from conch_desktop.core.i18n import tr
from conch_desktop.gate import automatic, erasing, rules
from conch_desktop.gate.access_log import AccessLog
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.consent import spend_consent
from conch_desktop.gate.declined import Unwanted
from conch_desktop.gate.log import Log
from conch_desktop.gate.options import Settings
from conch_desktop.gate.precedents import StoredPrecedents
from conch_desktop.gate.proposal import Change, Proposal
from conch_desktop.gate.rules import back_in_use
from conch_desktop.guard import policy
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence
from conch_desktop.guard.policy import Level
from conch_desktop.model.memory import Memory, State, to_fields
from conch_desktop.text.forms import plain_form
from conch_desktop.text.values import find_values
from conch_desktop.vault.ledger.ledger import MEMORIES, Ledger, Write

# Called after each change with the action, and the memory before and after it.
Watcher = Callable[[str, Memory | None, Memory], None]
# These put back, or bring in, exactly what the person was shown.
_AS_SHOWN = ("untidy", "import")
_KEEP_THEIR_TIME = ("quote-erased", "reseal")


class Gate:
    """The part of `Store` that its other parts propose to."""

    catalog: Catalog
    log: Log
    settings: Settings
    showings: AccessLog
    watchers: list[Watcher]
    _clock: Callable[[], float]
    _ledger: Ledger
    _unwanted: Unwanted

    @property
    def damage(self) -> Damage:
        return self._ledger.damage

    def _commit(self, *proposals: Proposal) -> Memory:
        """Returns the last one's memory. Several must concern different memories, and land together or not at all."""
        now = self._clock()
        changes = {memory.id: (name, memory) for proposal in proposals for name, memory in self._decide(proposal, now)}
        stamped = [(name, m if name in _KEEP_THEIR_TIME else replace(m, updated=now)) for name, m in changes.values()]
        self._ledger.write([self._logged(*change, now) for change in stamped])
        for name, memory in stamped:
            previous = self.catalog.get(memory.id)
            self.catalog.put(memory)
            if memory.state == "erased":
                self.showings.erase(memory.id)
            for watcher in self.watchers:
                watcher(name, previous, memory)
        return next(memory for _, memory in reversed(stamped) if memory.id == proposals[-1].memory.id)

    def _decide(self, proposal: Proposal, now: float) -> list[Change]:
        action, proposed = proposal.action, proposal.memory
        if proposed.changes and proposed.is_usable:
            raise NoSuchMemory
        if action in automatic.RULES:
            evidence = self._completed(proposal.evidence or NO_EVIDENCE)
            changes = automatic.decide(proposal, automatic.Moment(self.catalog, evidence, self.settings.now, now))
        elif proposal.evidence is None:
            changes = self._answered(proposal, now)
        elif action == "hold-write":
            changes = [(action, replace(proposed, state="waiting"))]
        else:
            changes = self._unanswered(proposal, self._completed(proposal.evidence), now)
        *others, (name, after) = changes
        is_one_more = proposal.evidence and after.state == "waiting" and not self.catalog.waits(after.id)
        if is_one_more and self.catalog.count_awaiting() >= policy.MOST_WAITING:
            raise PastLimit(tr("Not saved: {limit:,} memories are waiting already.", limit=policy.MOST_WAITING))
        displaced = self.catalog.usable(after.replaces)
        if displaced and rules.takes_place_of(self.catalog.get(after.id), after, displaced):
            old = replace(displaced, state="replaced", forget_asked=None)
            # What the person corrected isn't learned again from a chat that still has the old words.
            others.append(("replaced", self._with_unwanted(old, old.text, ()) if after.is_own else old))
            after = replace(after, pinned=after.pinned or old.pinned)
        return [*others, (name, after)]

    def _answered(self, proposal: Proposal, now: float) -> list[Change]:
        action, proposed = proposal.action, proposal.memory
        spend_consent(proposal.consent, *(proposal.consented or (proposed.id, proposed.text)))
        proposal.first()
        if action == "erase":
            return list(erasing.erasure(proposed, self.catalog))
        before = self.catalog.get(proposed.id)
        after = proposed if action in _AS_SHOWN else rules.answered(before, proposed, proposal.anyway, now)
        old = self._replaced_by(before) if before and not after.replaces else None
        return [*proposal.also, *([("brought-back", back_in_use(old))] if old else []), (action, after)]

    def _unanswered(self, proposal: Proposal, evidence: Evidence, now: float) -> list[Change]:
        proposed = proposal.memory
        before, displaced = self.catalog.get(proposed.id), self.catalog.usable(proposed.replaces)
        after, verdict = rules.unanswered(before, proposed, displaced, evidence, now)
        if proposal.action == "add" and after.is_usable:
            after = automatic.shortened_if_it_may_be(after, proposal.shorter, evidence)
        changes: list[Change] = []
        for piece in filter(None, map(self.catalog.usable, verdict.pieces)):
            if not piece.is_own:
                if old := self._replaced_by(piece):
                    changes.append(("brought-back", back_in_use(old)))
                changes.append(("hold-again", rules.held_again(piece, verdict, old)))
        return [*changes, (proposal.action, after)]

    def _completed(self, evidence: Evidence) -> Evidence:
        return replace(
            evidence,
            level=Level(self.settings.now.level),
            precedents=StoredPrecedents(self.catalog),
            unsure_what_was_turned_down=self.damage.lost_refusals,
        )

    def _logged(self, action: str, memory: Memory, now: float) -> Write:
        entry = {
            "action": action,
            "at": now,
            "state": memory.state,
            "trust": memory.trust,
            "via": memory.origin.via,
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
        reworded = reworded if text == memory.text else replace(reworded, tidied=(), tidied_by="")
        # Held words never enter the history: Undo would make them usable.
        if memory.is_usable and text != memory.text:
            return rules.with_history_of(reworded, memory, self._clock())
        return reworded

    def _removed(self, memory: Memory, state: State) -> Memory:
        values = [value.key for value in find_values(memory.text)]
        if state == "declined":
            nudged = (plain_form(reason.suspect) for reason in memory.reasons if reason.code == "slow-burn")
            values = [*memory.untyped, *nudged]
        removed = replace(
            memory, state=state, forget_asked=None, was_declined=memory.was_declined or state == "declined"
        )
        marks = self._unwanted.marks(memory.wordings, values, self._clock())
        return replace(removed, unwanted=memory.unwanted + marks)

    def _with_unwanted(self, memory: Memory, text: str, value_keys: Iterable[str]) -> Memory:
        return replace(memory, unwanted=memory.unwanted + self._unwanted.marks([text], value_keys, self._clock()))
