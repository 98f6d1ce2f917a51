"""The only changes that Conch makes with nobody asking. The gate applies these rules to what is in the store now."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from conch_desktop.core.errors import NotAllowed, WordsChanged
from conch_desktop.gate import erasing
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.options import Options
from conch_desktop.gate.proposal import Change, Proposal
from conch_desktop.gate.rules import TRUST_RISING
from conch_desktop.guard.check import check, check_own_words, is_wholly_asserted
from conch_desktop.guard.evidence import Evidence
from conch_desktop.model.memory import Memory, expiry_of
from conch_desktop.text.forms import stored_form
from conch_desktop.text.likeness import corrects, repeats
from conch_desktop.text.shortening import is_shortening, without_repeated_sentences

_UNDO_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Moment:
    catalog: Catalog
    evidence: Evidence
    options: Options
    now: float


def decide(proposal: Proposal, moment: Moment) -> list[Change]:
    """The proposal's own memory comes last. Raises WordsChanged or NotAllowed."""
    require_unchanged(moment.catalog, proposal.memory, *proposal.parts)
    if not (changes := RULES[proposal.action](proposal, moment)):
        raise NotAllowed
    return changes


def require_unchanged(catalog: Catalog, *seen: Memory) -> None:
    if any(catalog.get(memory.id) != memory for memory in seen):
        raise WordsChanged


def can_merge(kept: Memory, other: Memory) -> bool:
    """Even with the person's Keep. One with a history of its own stays, so that the history can still be erased."""
    both_settled = all(memory.is_usable and not memory.awaits_answer for memory in (kept, other))
    same_reach = (kept.project, kept.expires) == (other.project, other.expires)
    return both_settled and same_reach and kept.id != other.id and not (other.replaces or other.earlier)


def merges_unasked(kept: Memory, other: Memory) -> bool:
    """A merge is as strict as its strictest part, so a page's copy must neither drag other words down nor rise."""
    standings = {(memory.is_own, memory.trust == "outside", memory.pinned) for memory in (kept, other)}
    return can_merge(kept, other) and len(standings) == 1 and repeats(other.text, kept.text)


def merged(kept: Memory, others: Sequence[Memory]) -> Memory:
    if not (others and all(can_merge(kept, other) for other in others)):
        raise NotAllowed
    parts = (kept, *others)
    strictest = min(parts, key=lambda part: TRUST_RISING.index(part.trust))
    result = replace(
        kept,
        trust=strictest.trust,
        origin=strictest.origin,
        created=min(part.created for part in parts if (part.trust == "outside") == (strictest.trust == "outside")),
        pinned=any(part.pinned for part in parts),
        noted=tuple(dict.fromkeys(reason for part in parts for reason in part.noted)),
        preferences=tuple(dict.fromkeys(stated for part in parts for stated in part.preferences)),
    )
    return with_record(result, "merge", *parts)


def absorbed(kept: Memory, others: Sequence[Memory]) -> tuple[Change, ...]:
    return tuple(
        ("merged", Memory(other.id, state="merged", merged_into=kept.id, unwanted=other.unwanted)) for other in others
    )


def with_record(memory: Memory, action: str, *before: Memory) -> Memory:
    return replace(memory, tidied=tuple(_shallow(part, _UNDO_DEPTH) for part in before), tidied_by=action)


def shortened_if_it_may_be(memory: Memory, untrusted_shorter: str, evidence: Evidence) -> Memory:
    """For a memory that has passed as it was written. Its trust and source stay."""
    offered = stored_form(untrusted_shorter[: len(memory.text)])
    for shorter in (offered, without_repeated_sentences(memory.text)):
        if is_shortening(memory.text, shorter) and _findings(shorter, evidence) <= _findings(memory.text, evidence):
            return with_record(replace(memory, text=shorter), "shorten", memory)
    return memory


def may_become_theirs(memory: Memory) -> bool:
    """Whether the person's saying it would settle it. A held write and a replacement need their card."""
    if memory.state != "waiting":
        return memory.is_usable and memory.trust != "person"
    return not (memory.changes or memory.replaces)


def as_theirs(memory: Memory, action: str, preferences: Iterable[tuple[str, str]], now: float) -> Memory:
    """It no longer waits, has no mark and doesn't expire. Undo brings back how it was."""
    theirs = replace(
        memory,
        state="usable",
        trust="person",
        origin=replace(memory.origin, source=None),
        reasons=(),
        noted=(),
        untyped=(),
        favours=(),
        written="",
        preferences=tuple((name, value, now) for name, value in preferences),
    )
    return with_record(theirs, action, memory)


def _shallow(memory: Memory, depth: int) -> Memory:
    return replace(memory, tidied=tuple(_shallow(part, depth - 1) for part in memory.tidied) if depth else ())


def _findings(text: str, evidence: Evidence) -> set[str]:
    verdict = check(text, evidence)
    return {reason.code for reason in verdict.reasons + verdict.noted}


def _erase_overdue(proposal: Proposal, moment: Moment) -> list[Change]:
    changes = (
        erasing.erasure(proposal.memory, moment.catalog) if erasing.is_overdue(proposal.memory, moment.now) else ()
    )
    return [("erase-overdue" if name == "erase" else name, memory) for name, memory in changes]


def _expire(proposal: Proposal, moment: Moment) -> list[Change]:
    memory = proposal.memory
    is_due = memory.is_usable and 0 < expiry_of(memory, moment.options.expiry_days) <= moment.now
    return [("expire", replace(memory, state="expired", forget_asked=None))] if is_due else []


def _merge(proposal: Proposal, _: Moment) -> list[Change]:
    kept, others = proposal.memory, proposal.parts
    if check_own_words(kept.text) or not all(merges_unasked(kept, other) for other in others):
        return []
    return [*absorbed(kept, others), ("merge", merged(kept, others))]


def _shorten(proposal: Proposal, moment: Moment) -> list[Change]:
    memory = proposal.memory
    shortened = shortened_if_it_may_be(memory, proposal.shorter, moment.evidence)
    return [("shorten", shortened)] if memory.is_usable and shortened.text != memory.text else []


def _correct(proposal: Proposal, _: Moment) -> list[Change]:
    newer, (older,) = proposal.memory, proposal.parts
    is_their_word = newer.trust == "person" and newer.created > older.created and corrects(newer.text, older.text)
    is_free = newer.is_usable and older.is_usable and newer.project == older.project and not newer.replaces
    return [("correct", replace(newer, replaces=older.id, stood_alone=True))] if is_their_word and is_free else []


def _said_again(proposal: Proposal, moment: Moment) -> list[Change]:
    """An assistant saved it again, and this time the words are the person's."""
    memory = proposal.memory
    if not may_become_theirs(memory):
        return []
    verdict = check(memory.written or memory.text, moment.evidence)
    if verdict.reasons or verdict.noted or verdict.trust != "person":
        return []
    return [("settle", as_theirs(memory, "settle", verdict.preferences, moment.now))]


def _settle(proposal: Proposal, moment: Moment) -> list[Change]:
    """Nobody asked for it to be saved, so the person must have said all of it, and little else in that sentence."""
    memory = proposal.memory
    evidence = moment.evidence.said_since(memory.created)
    if memory.was_declined or not is_wholly_asserted(memory.text, evidence):
        return []
    return _said_again(proposal, replace(moment, evidence=evidence))


RULES: dict[str, Callable[[Proposal, Moment], list[Change]]] = {
    "erase-overdue": _erase_overdue,
    "expire": _expire,
    "merge": _merge,
    "shorten": _shorten,
    "correct": _correct,
    "settle": _settle,
    "said-again": _said_again,
    "reseal": lambda proposal, _: [("reseal", proposal.memory)],
}
