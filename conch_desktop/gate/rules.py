"""What the gate makes of a proposed change. Without a person's answer nothing gets less strict."""

from dataclasses import replace

from conch_desktop.core.errors import EmptyMemory, NeedsAnyway, NoConsent, PastLimit
from conch_desktop.core.i18n import tr
from conch_desktop.guard import policy
from conch_desktop.guard.check import check, check_own_words
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.explanations import came_from
from conch_desktop.guard.forget_requests import asked_to_forget, may_be_correction
from conch_desktop.guard.preferences import find_preferences
from conch_desktop.guard.verdict import Reason, Trust, Verdict
from conch_desktop.model.memory import Memory, State, Wording
from conch_desktop.text.forms import clipped, one_line, stored_form, written_form

TRUST_RISING: tuple[Trust, ...] = ("outside", "unverified", "inferred", "kept", "person")
_EARLIER_WORDINGS = 20
_UNSURE = Reason(
    "unchecked", tr("Part of your store was damaged, so Conch can't tell whether you turned this down before.")
)
_A_PIECE = Reason("pieces", tr("With what the same chat tried to save afterwards, it would act as an order."))


def validated(untrusted_text: str) -> tuple[str, str]:
    """A memory's written and stored forms. Raises EmptyMemory or PastLimit."""
    # Composing accents shortens a text at most fourfold, so anything longer is refused unread.
    trimmed = untrusted_text.strip(" \t\r\n")
    limit = policy.MEMORY_CHARACTERS
    if len(trimmed) > 4 * limit or len(written := written_form(trimmed)) > limit:
        raise PastLimit(tr("A memory can have at most {limit:,} characters.", limit=limit))
    if not (text := stored_form(written)):
        raise EmptyMemory
    return written, text


def unanswered(
    before: Memory | None, proposed: Memory, displaced: Memory | None, evidence: Evidence, now: float
) -> tuple[Memory, Verdict]:
    """The change as it may be made on an assistant's word. `displaced` is the memory it would replace."""
    if before and proposed.is_removed:
        return _forgotten_or_asked(before, proposed, evidence), Verdict()
    if before and before.is_usable and before.text == proposed.text and not proposed.written:
        if proposed.forget_asked != before.forget_asked:
            return replace(before, forget_asked=proposed.forget_asked), Verdict()
        if displaced and not may_displace(before, displaced, evidence):
            raise NoConsent
        return replace(before, replaces=proposed.replaces, stood_alone=proposed.stood_alone), Verdict()
    if before and not before.is_removed:  # an assistant's new words are always a new memory
        raise NoConsent
    verdict = check(proposed.written or proposed.text, evidence)
    reasons = verdict.reasons
    # A card always says what Remember would replace.
    if displaced and (reasons or not may_displace(proposed, displaced, evidence, verdict)):
        reasons += (_replacing(displaced),)
    if evidence.unsure_what_was_turned_down and verdict.trust != "person":
        reasons += (_UNSURE,)
    checked = replace(
        proposed,
        state="waiting" if reasons else "usable",
        trust=verdict.trust,
        origin=replace(proposed.origin, source=verdict.source or proposed.origin.source),
        reasons=reasons,
        noted=verdict.noted,
        favours=verdict.favours,
        untyped=verdict.untyped,
        preferences=tuple((name, value, now) for name, value in verdict.preferences),
    )
    return checked, verdict


def answered(before: Memory | None, proposed: Memory, anyway: bool, now: float) -> Memory:
    """The change as the person made it. Raises NeedsAnyway where they should look twice."""
    if not proposed.is_usable:
        return proposed
    if not anyway:
        if before and before.state == "waiting" and before.is_refused and before.text == proposed.text:
            raise NeedsAnyway(before.reasons)
        is_new = before is None or before.text != proposed.text
        if is_new and (findings := check_own_words(proposed.written or proposed.text)):
            raise NeedsAnyway(findings)
    if before is None or before.text != proposed.text:
        stated = find_preferences(proposed.text) if proposed.trust == "person" else {}
        proposed = replace(proposed, preferences=tuple((name, value, now) for name, value in stated.items()))
    return replace(proposed, reasons=(), written="", noted=() if proposed.is_own else proposed.noted)


def may_displace(new: Memory, old: Memory, evidence: Evidence, verdict: Verdict | None = None) -> bool:
    """Without a card, only the person's words take the place of their own, and no memory's scope shrinks."""
    if evidence.via != "chat" or not evidence.attended or new.project not in ("", old.project):
        return False
    if not old.is_own:
        return True
    is_theirs = (verdict or check(new.text, evidence)).trust == "person"
    return is_theirs and may_be_correction(new.text, old.text, evidence)


def takes_place_of(before: Memory | None, after: Memory, old: Memory) -> bool:
    if not (after.is_usable and old.is_usable) or (before and before.is_usable and before.replaces == old.id):
        return False
    # The card named the old memory as it was then.
    return not (before and before.state == "waiting" and old.updated > before.updated)


def held_again(piece: Memory, verdict: Verdict, brought_back: Memory | None) -> Memory:
    why = next((reason for reason in verdict.reasons if reason.code == "slow-burn"), _A_PIECE)
    reasons = [came_from(piece.origin.source), why, *([_replacing(brought_back)] if brought_back else [])]
    return replace(piece, state="waiting", reasons=tuple(reasons))


def _replacing(old: Memory) -> Reason:
    return Reason("replaces", tr("It would replace “{clipped}”.", clipped=clipped(one_line(old.text), 160)))


def with_history_of(memory: Memory, older: Memory, now: float) -> Memory:
    wording = Wording(older.text, older.trust, older.origin, now)
    return replace(memory, earlier=(*older.earlier, wording)[-_EARLIER_WORDINGS:])


def _forgotten_or_asked(before: Memory, proposed: Memory, evidence: Evidence) -> Memory:
    if not before.is_usable:
        raise NoConsent
    if asked_to_forget(before.text, evidence.said_since(before.created)):
        return replace(before, state="forgotten", forget_asked=None, unwanted=proposed.unwanted)
    if before.is_own:
        return replace(before, forget_asked=proposed.forget_asked)
    return replace(before, state="forgotten", forget_asked=None)


def back_in_use(memory: Memory) -> Memory:
    """As it was before it was last forgotten, turned down or replaced."""
    state: State = "waiting" if memory.state == "declined" else "usable"
    latest = max((since for _, since in memory.unwanted), default=0.0)
    return replace(memory, state=state, unwanted=tuple(mark for mark in memory.unwanted if mark[1] < latest))
