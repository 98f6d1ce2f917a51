"""What the gate lets in from the person's other computers. `reconciling.py` says what the revisions come to."""

import re

from msgspec.structs import replace

from conch_desktop.gate import reconciling, transitions
from conch_desktop.gate.requests import Decide, Moment, Outcome, Request, Step
from conch_desktop.guard import policy
from conch_desktop.guard.check import check_own_words
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State, new_id
from conch_desktop.model.reasons import Reason
from conch_desktop.model.revision import Revision, Revisions

_ID = re.compile("[0-9a-f]{16}")
# The person has seen the words, and whatever the check found in them.
_ANSWERS = frozenset(
    {Action.ADD_OWN, Action.IMPORT, Action.KEEP, Action.KEEP_ANYWAY, Action.CLAIM, Action.EDIT, Action.KEEP_REMOVED}
)


def travels(revisions: Revisions) -> bool:
    """Whether these are all that a memory's shared revisions can be. A held write stays on its own computer."""
    if not (revisions and revisions == reconciling.shared(revisions)):
        return False
    last, earlier = revisions[-1].memory, set[str]()
    for revision in revisions:
        memory = revision.memory
        is_in_order = revision.id not in earlier and revision.id not in revision.ancestors
        if not is_in_order or memory.id != last.id or memory.held_write or len(memory.text) > policy.MEMORY_CHARACTERS:
            return False
        earlier.update(revision.ancestors, [revision.id])
    return bool(_ID.fullmatch(last.id)) and bool(last.text) != last.state.is_final


def takes_out_of_use(ours: Revisions, theirs: Revisions) -> bool:
    """Whether it would forget or erase a memory that is in use here."""
    if not (ours and ours[-1].memory.is_usable and theirs[-1].memory.is_removed):
        return False
    return _was_thrown_away(reconciling.standing(reconciling.united(reconciling.shared(ours), theirs)))


def admitted(theirs: Revisions, moment: Moment, computer: str, *, withholds: bool) -> Revisions | None:
    """The row as it becomes; None if there is nothing new. With `withholds`, a removal waits for the person."""
    ours = moment.catalog.revisions(theirs[-1].memory.id)
    if (merged := reconciling.united(reconciling.shared(ours), theirs)) == reconciling.shared(ours):
        return None
    memory, present = reconciling.standing(merged), ours[-1].memory if ours else None
    is_in_use_here = present is not None and present.is_usable
    if present and _was_thrown_away(memory) and (present.state is State.WITHHELD or (withholds and is_in_use_here)):
        memory = replace(present, state=State.WITHHELD, forget_asked=None)
    elif (
        memory.is_usable
        and not (present and is_in_use_here and present.text == memory.text)
        and (doubts := _doubts(memory, merged, moment))
    ):
        memory = replace(memory, state=State.WAITING, reasons=(Reason("arrived"), *doubts), forget_asked=None)
    # Its 30 days among the forgotten count from now, since the other computer's clock may be wrong.
    if memory is merged[-1].memory and not memory.is_restorable:
        return merged
    ancestors = tuple(dict.fromkeys(earlier for each in merged for earlier in (*each.ancestors, each.id)))
    return (*merged, Revision(new_id(), Action.ARRIVE, replace(memory, updated=moment.now), computer, ancestors))


def _was_thrown_away(memory: Memory) -> bool:
    return memory.is_restorable or memory.state.is_final


def _doubts(memory: Memory, revisions: Revisions, moment: Moment) -> tuple[Reason, ...]:
    """Why words that are in use on the other computer must wait on this one."""
    if memory.trust == "kept" or any(each.action in _ANSWERS for each in revisions):
        return ()
    doubts = check_own_words(memory.text)
    if not moment.options.level.is_turned_down:
        doubts += memory.noted
    present = moment.catalog.get(memory.id)
    was_known = present is not None and not present.is_waiting
    if not (was_known or memory.is_own) and moment.declined.bars_these_words(memory.text):
        doubts += (Reason("turned-down"),)
    if _has_left_waiting_unasked(revisions):
        doubts += (Reason("unchecked"),)
    return tuple(dict.fromkeys(doubts))


def _has_left_waiting_unasked(revisions: Revisions) -> bool:
    waiting = {each.id: each.memory for each in revisions if each.memory.is_waiting}
    for each in revisions:
        if each.memory.is_usable and each.ancestors and (before := waiting.get(each.ancestors[-1])):
            rule = transitions.rule_for(before, each.action, each.memory)
            if each.action is not Action.ARRIVE and not (rule and State.USABLE in rule.to):
                return True
    return False


def _as_removed(memory: Memory, moment: Moment) -> Memory:
    return reconciling.standing(reconciling.shared(moment.catalog.revisions(memory.id)))


def _confirm_removal(request: Request, moment: Moment) -> Outcome:
    return [Step(Action.CONFIRM_REMOVAL, _as_removed(request.memory, moment))]


def _keep_removed(request: Request, moment: Moment) -> Outcome:
    """An erased memory's id is never used again, so its words are kept under a new one."""
    kept, removed = replace(request.memory, state=State.USABLE), _as_removed(request.memory, moment)
    if removed.state.is_final:
        return [Step(Action.KEEP_REMOVED, removed), Step(Action.KEEP_REMOVED, replace(kept, id=new_id()))]
    return [Step(Action.KEEP_REMOVED, kept)]


OUTCOMES: dict[Action, Decide] = {Action.CONFIRM_REMOVAL: _confirm_removal, Action.KEEP_REMOVED: _keep_removed}
