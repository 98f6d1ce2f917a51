"""The gate: the only writer of memory rows. `transitions.py` says how it works, and what it allows."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec import Raw

from conch_desktop.core.errors import NoConsent, NoSuchMemory, NotAllowed, PastLimit, WordsChanged
from conch_desktop.core.i18n import tr
from conch_desktop.core.listeners import Listeners
from conch_desktop.gate import arrivals, automatic, by_assistant, by_person, erasing, from_backups, rows, transitions
from conch_desktop.gate.authority import Authority, Automatic, ChatEvidence, Consequence
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.consent import Consent, spend_consent
from conch_desktop.gate.declined import Declined
from conch_desktop.gate.precedents import StoredPrecedents
from conch_desktop.gate.requests import Moment, Outcome, Redaction, Request, Step
from conch_desktop.gate.revising import with_revision
from conch_desktop.guard import policy
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence
from conch_desktop.model.actions import Action
from conch_desktop.model.events import MemoryChanged
from conch_desktop.model.memory import Memory, State, new_id
from conch_desktop.model.options import Options
from conch_desktop.model.revision import Revisions
from conch_desktop.vault.ledger.chain import Entry, Row
from conch_desktop.vault.vault import RowWrite, Vault

_OUTCOMES = by_person.OUTCOMES | by_assistant.OUTCOMES | automatic.OUTCOMES | arrivals.OUTCOMES
# Log entries for a row that is written again with no new revision.
_REDACTED, _RESEALED = "quote-erased", "reseal"

_Changes = dict[str, tuple[Action | None, Revisions]]  # by id: the first action on it, and its revisions after all


class Gate:
    """Decides each request to change a memory, and writes what it allows."""

    def __init__(
        self, vault: Vault, options: Callable[[], Options], clock: Callable[[], float], *, was_rebuilt: bool = False
    ) -> None:
        """Loads the vault, and so takes its one writer of memory rows. Raises CannotOpen or CouldNotSave."""
        self._vault, self._options, self._clock = vault, options, clock
        self.catalog = Catalog()
        self.declined = Declined(vault.mark, self.catalog, clock)
        self.changes = Listeners[MemoryChanged]()
        # For sync: each row that has been written, as it was before. Some have lost a quotation, and nothing more.
        self.rewrites = Listeners[tuple[str, Revisions]]()
        loaded, self._table = vault.load(
            lambda row: rows.decode(row) or row,
            partial(from_backups.admitted_older, now=clock()),
            was_rebuilt=was_rebuilt,
        )
        self.loaded_settings: dict[str, Row] = loaded.settings
        chains = [each for each in loaded.memories.values() if isinstance(each, tuple)]
        if len(chains) < len(loaded.memories):
            chains += self._migrate({name: row for name, row in loaded.memories.items() if isinstance(row, bytes)})
        for revisions in sorted(chains, key=lambda revisions: revisions[-1].memory.updated):
            self.catalog.put(revisions)
        self.catalog.note_unwanted("", vault.salvaged_refusals)

    def apply(self, requests: Sequence[Request], authority: Authority) -> list[Memory]:
        """Returns the memories that they asked about, as those are afterwards. All land together, or none does.

        Several requests must concern different memories. Raises a ConchError to refuse.
        """
        evidence = authority.evidence if isinstance(authority, ChatEvidence | Automatic) else NO_EVIDENCE
        moment = Moment(self.catalog, self.declined, self.completed(evidence), self._options(), self._clock())
        changes: _Changes = {}
        asked_about: list[str] = []
        for request in requests:
            self._authorise(request, authority)
            outcome = _OUTCOMES[request.action](self._as_it_is_now(request), moment)
            self._take(outcome, request, type(authority), changes, moment.now)
            own = [step.memory.id for step in outcome if isinstance(step, Step) and step.action is request.action]
            asked_about += own if request.action is Action.IMPORT else [request.memory.id]
        self._commit(changes, moment.now)
        return [self.catalog.revisions(memory_id)[-1].memory for memory_id in asked_about]

    def receive(self, arrived: Iterable[Revisions], *, withholds: bool) -> None:
        """Takes in other computers' revisions of different memories. Raises NotAllowed or CouldNotSave."""
        moment = Moment(self.catalog, self.declined, NO_EVIDENCE, self._options(), self._clock())
        changes: _Changes = {}
        for theirs in arrived:
            if not arrivals.travels(theirs):
                raise NotAllowed
            if row := arrivals.admitted(theirs, moment, self._vault.computer, withholds=withholds):
                changes[row[-1].memory.id] = (Action.ARRIVE, row)
        self._commit(changes, moment.now)

    def take_out_quotations(self, quotations: erasing.Quotations) -> None:
        """Of memories that another computer has erased, since it may not have known all that quotes them."""
        changes: _Changes = {}
        for revisions in map(self.catalog.revisions, quotations.all_quoting()):
            if passages := set(filter(quotations.quoted_in, erasing.passages_in(revisions))):
                changes[revisions[-1].memory.id] = (None, erasing.redacted(revisions, passages))
        self._commit(changes, self._clock())

    def completed(self, evidence: Evidence) -> Evidence:
        """With what only the store knows. A caller can't give these."""
        return dataclasses.replace(
            evidence,
            level=self._options().level,
            precedents=StoredPrecedents(self.catalog),
            unsure_what_was_turned_down=self._vault.damage.lost_refusals,
        )

    def reseal(self, memory_ids: Iterable[str]) -> None:
        """Writes these rows again, as they were verified. A row that Conch never wrote is removed."""
        now, writes = self._clock(), []
        for memory_id in memory_ids:
            if revisions := self.catalog.revisions(memory_id):
                writes.append(self._write(_RESEALED, revisions, now))
            else:
                writes.append(RowWrite(memory_id, None, {"action": _RESEALED, "at": now}))
        self._table.write(writes)

    def _authorise(self, request: Request, authority: Authority) -> None:
        if isinstance(authority, Consent):
            spend_consent(authority, request.scope)
        present = self.catalog.get(request.memory.id)
        if isinstance(authority, Automatic):
            if any(self.catalog.get(seen.id) != seen for seen in (request.memory, *request.others)):
                raise WordsChanged
        elif present and present.text and present.text != request.memory.text:
            raise WordsChanged
        rule = transitions.rule_for(present, request.action, request.memory)
        if rule is None:
            raise NotAllowed if isinstance(authority, Automatic) else NoSuchMemory
        if type(authority) is not rule.needs or request.action not in _OUTCOMES:
            raise NoConsent

    def _as_it_is_now(self, request: Request) -> Request:
        return dataclasses.replace(request, memory=self.catalog.get(request.memory.id) or request.memory)

    def _take(
        self, outcome: Outcome, request: Request, authority: type[Authority], changes: _Changes, now: float
    ) -> None:
        """Checks each step against the table, and adds its revision to `changes`."""
        own_revision = new_id()
        for step in outcome:
            memory_id = step.memory_id if isinstance(step, Redaction) else step.memory.id
            action, revisions = changes.get(memory_id, (None, self.catalog.revisions(memory_id)))
            if isinstance(step, Redaction):
                changes[memory_id] = (action, erasing.redacted(revisions, step.passages, held_words=step.held_words))
                continue
            is_asked_for = step.action is request.action
            present = revisions[-1].memory if revisions else None
            # What is added may be shortened at once, by the rule that lets Conch shorten it later.
            authorities = (authority,) if is_asked_for else (Consequence, Automatic)
            if not transitions.is_allowed(present, step.action, step.memory, *authorities):
                raise NotAllowed
            if present is None and step.memory.is_waiting and self.catalog.count_awaiting() >= policy.MOST_WAITING:
                raise PastLimit(tr("Not saved: {limit:,} memories are waiting already.", limit=policy.MOST_WAITING))
            is_its_own = memory_id == request.memory.id
            revision_id = own_revision if is_its_own and is_asked_for else ""
            cause = "" if is_its_own or is_asked_for else own_revision
            revised = with_revision(revisions, step, now, self._vault.computer, revision_id, cause)
            changes[memory_id] = (action or step.action, revised)

    def _commit(self, changes: _Changes, now: float) -> None:
        """The catalog has every change before any listener hears of one."""
        if not changes:
            return
        self._table.write([self._write(action or _REDACTED, revisions, now) for action, revisions in changes.values()])
        successors = {each[-1].memory.successor for action, each in changes.values() if action is Action.REPLACED}
        events = [
            MemoryChanged(
                action,
                self.catalog.get(memory_id),
                revisions[-1].memory,
                memory_id in successors,
                erasing.words_lost(self.catalog.revisions(memory_id), revisions[-1].memory),
            )
            for memory_id, (action, revisions) in changes.items()
            if action
        ]
        rewrites = [(memory_id, self.catalog.revisions(memory_id)) for memory_id in changes]
        for _, revisions in changes.values():
            self.catalog.put(revisions)
        for rewrite in rewrites:
            self.rewrites.tell(rewrite)
        for event in events:
            self.changes.tell(event)

    def _migrate(self, old_rows: dict[str, bytes]) -> list[Revisions]:
        from conch_desktop.gate.format2 import upgraded

        chains, now = list(upgraded(old_rows, self._clock()).values()), self._clock()
        self._table.write([self._write(_RESEALED, revisions, now) for revisions in chains])
        self._vault.remove_old_pages()
        return chains

    def _write(self, action: str, revisions: Revisions, now: float) -> RowWrite:
        memory = revisions[-1].memory
        stored = self._table.read(memory.id) if self.catalog.revisions(memory.id) else None
        entry = self._entry(action, memory) | {"at": now}
        return RowWrite(memory.id, Raw(rows.encode(revisions, stored)), entry, erases=memory.state is State.ERASED)

    def _entry(self, action: str, memory: Memory) -> Entry:
        """It has a keyed hash in place of words, so that erasing needn't touch the log."""
        entry = {
            "action": action,
            "state": memory.state,
            "trust": memory.trust,
            "via": memory.origin.via,
            "client": (memory.forget_asked or memory.origin).client,
            "source": memory.origin.source.name if memory.origin.source else "",
            "reasons": list(dict.fromkeys(reason.code for reason in memory.reasons + memory.noted)),
            "words": self._vault.mark(b"words", memory.text),
            "refused": memory.is_refused,
            "unwanted": memory.unwanted,  # so that they outlive damage to the row
        }
        return entry | {"path": memory.file_changes[0].path} if memory.held_write else entry
