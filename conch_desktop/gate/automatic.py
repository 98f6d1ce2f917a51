"""The only changes that Conch makes with nobody asking. Each is decided on the store as it is at that moment."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from conch_desktop.core.errors import NotAllowed
from conch_desktop.gate import erasing, replacing
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.requests import Decide, Moment, Outcome, Request, Step
from conch_desktop.guard.check import check, check_own_words, is_wholly_asserted
from conch_desktop.guard.evidence import Evidence
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State, expiry_of, past
from conch_desktop.model.sources import TRUST_RISING
from conch_desktop.text.forms import stored_form
from conch_desktop.text.likeness import corrects, repeats
from conch_desktop.text.shortening import is_shortening, without_repeated_sentences


def can_merge(kept: Memory, other: Memory) -> bool:
    """Whether they may be merged at all, even on the person's word."""
    both_settled = all(memory.is_usable and not memory.awaits_answer for memory in (kept, other))
    same_reach = (kept.project, kept.expires) == (other.project, other.expires)
    return both_settled and same_reach and kept.id != other.id


def merges_automatically(kept: Memory, other: Memory) -> bool:
    """A merge is as strict as its strictest part, so a page's copy must neither drag other words down nor rise."""
    standings = {(memory.is_own, memory.trust == "outside", memory.pinned) for memory in (kept, other)}
    return can_merge(kept, other) and len(standings) == 1 and repeats(other.text, kept.text)


def merging(action: Action, kept: Memory, others: Sequence[Memory]) -> list[Step]:
    """The last step is that of `kept`. Raises NotAllowed."""
    if not (others and all(can_merge(kept, other) for other in others)):
        raise NotAllowed
    parts = (kept, *others)
    strictest = min(parts, key=lambda part: TRUST_RISING.index(part.trust))
    merged = replace(
        kept,
        trust=strictest.trust,
        origin=strictest.origin,
        created=min(part.created for part in parts if (part.trust == "outside") == (strictest.trust == "outside")),
        pinned=any(part.pinned for part in parts),
        private=any(part.private for part in parts) or kept.private,
        said=kept.said if strictest.trust == "person" else "",
        noted=tuple(dict.fromkeys(reason for part in parts for reason in part.noted)),
        preferences=tuple(dict.fromkeys(stated for part in parts for stated in part.preferences)),
    )
    absorbed = (Step(Action.MERGED, replace(other, state=State.MERGED, successor=kept.id)) for other in others)
    return [*absorbed, Step(action, merged)]


def most_trusted(twins: Iterable[Memory]) -> Memory:
    """Every computer chooses the same one. One that doesn't expire comes before one that does."""
    return max(twins, key=lambda each: (TRUST_RISING.index(each.trust), not each.expires, each.id))


def lost_its_place_for_nothing(memory: Memory, catalog: Catalog) -> bool:
    """Whether what replaced it has been turned down."""
    successor = catalog.get(memory.successor) if memory.state is State.REPLACED else None
    return successor is not None and successor.state is State.DECLINED


def shortening(memory: Memory, untrusted_shorter: str, evidence: Evidence) -> list[Step]:
    """No step unless a shorter wording says the same, and the check finds no more in it. Trust and source stay."""
    offered = stored_form(untrusted_shorter[: len(memory.text)])
    for shorter in (offered, without_repeated_sentences(memory.text)):
        if is_shortening(memory.text, shorter) and _codes(shorter, evidence) <= _codes(memory.text, evidence):
            return [Step(Action.SHORTEN, replace(memory, text=shorter))]
    return []


def may_become_theirs(memory: Memory) -> bool:
    """Whether the person's saying it would settle it. A held write and a replacement need their card."""
    if memory.is_waiting:
        return not (memory.held_write or memory.replaces)
    return memory.is_usable and memory.trust != "person"


def becoming_theirs(action: Action, memory: Memory, evidence: Evidence, now: float) -> Outcome:
    """Raises NotAllowed unless the check finds that the words are the person's, and nothing against them."""
    verdict = check(memory.written or memory.text, evidence)
    if verdict.reasons or verdict.noted or verdict.trust != "person" or not may_become_theirs(memory):
        raise NotAllowed
    return [Step(action, as_theirs(memory, verdict.preferences, now))]


def as_theirs(memory: Memory, preferences: Iterable[tuple[str, str]], now: float) -> Memory:
    """It no longer waits, has no mark and doesn't expire."""
    return replace(
        memory,
        state=State.USABLE,
        trust="person",
        origin=replace(memory.origin, source=None),
        reasons=(),
        noted=(),
        untyped=(),
        favours=(),
        written="",
        preferences=tuple((name, value, now) for name, value in preferences),
    )


def _codes(text: str, evidence: Evidence) -> set[str]:
    verdict = check(text, evidence)
    return {reason.code for reason in verdict.reasons + verdict.noted}


def _settle(request: Request, moment: Moment) -> Outcome:
    """Nobody asked for it to be saved, so the person must have said all of it, and little else in that sentence."""
    memory = request.memory
    evidence = moment.evidence.said_since(past(memory.created, moment.now))
    if memory.was_declined or not is_wholly_asserted(memory.text, evidence):
        raise NotAllowed
    return becoming_theirs(Action.SETTLE, memory, evidence, moment.now)


def _merge(request: Request, _: Moment) -> Outcome:
    kept, others = request.memory, request.others
    if check_own_words(kept.text) or not all(merges_automatically(kept, other) for other in others):
        raise NotAllowed
    return [*merging(Action.MERGE, kept, others)]


def _unite(request: Request, moment: Moment) -> Outcome:
    """The words are the very same, so the most trusted copy can stand for all."""
    twins = moment.catalog.twins(request.memory)
    if (
        not (others := [each for each in twins if each.id != request.memory.id])
        or most_trusted(twins) != request.memory
    ):
        raise NotAllowed
    private = any(each.private for each in twins) or request.memory.private
    kept = replace(request.memory, pinned=any(each.pinned for each in twins), private=private)
    absorbed = (replace(each, state=State.MERGED, successor=kept.id) for each in others)
    return [*(Step(Action.MERGED, each) for each in absorbed), Step(Action.UNITE, kept)]


def _reinstate(request: Request, moment: Moment) -> Outcome:
    if not lost_its_place_for_nothing(request.memory, moment.catalog):
        raise NotAllowed
    return [Step(Action.REINSTATE, replacing.back_in_use(request.memory, moment.catalog))]


def _shorten(request: Request, moment: Moment) -> Outcome:
    if not (steps := shortening(request.memory, request.text, moment.evidence)):
        raise NotAllowed
    return [*steps]


def _correct(request: Request, moment: Moment) -> Outcome:
    newer, (older,) = request.memory, request.others
    is_their_word = newer.trust == "person" and newer.created > older.created and corrects(newer.text, older.text)
    if not (is_their_word and older.is_usable and newer.project == older.project):
        raise NotAllowed
    return [*replacing.taking_the_place(Action.CORRECT, newer, older, moment)]


def _relink(request: Request, _: Moment) -> Outcome:
    """A project's memory never becomes one for everywhere, nor the other way round."""
    if not (request.memory.project and request.project):
        raise NotAllowed
    return [Step(Action.RELINK, replace(request.memory, project=request.project))]


def _expire(request: Request, moment: Moment) -> Outcome:
    if not 0 < expiry_of(request.memory, moment.options.expiry_days) <= moment.now:
        raise NotAllowed
    return [Step(Action.EXPIRE, replace(request.memory, state=State.EXPIRED, forget_asked=None))]


def _erase_overdue(request: Request, moment: Moment) -> Outcome:
    if not erasing.is_overdue(request.memory, moment.now):
        raise NotAllowed
    return erasing.erasure(request, moment)


OUTCOMES: dict[Action, Decide] = {
    Action.SETTLE: _settle,
    Action.MERGE: _merge,
    Action.UNITE: _unite,
    Action.REINSTATE: _reinstate,
    Action.SHORTEN: _shorten,
    Action.CORRECT: _correct,
    Action.RELINK: _relink,
    Action.EXPIRE: _expire,
    Action.ERASE_OVERDUE: _erase_overdue,
}
