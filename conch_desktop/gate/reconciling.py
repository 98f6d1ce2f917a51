"""What two computers' revisions of one memory come to. It depends on no clock, and on no order of arrival."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from conch_desktop.gate import erasing
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State
from conch_desktop.model.reasons import Reason
from conch_desktop.model.revision import Revision, Revisions

# One computer's own view of a row. It isn't sent, or the computers could echo each other's for ever.
_VERDICTS = frozenset({Action.ARRIVE, Action.MEND, Action.RECHECK_RESTORED})
_BRINGING_BACK = frozenset({Action.RESTORE, Action.BROUGHT_BACK, Action.KEEP_UNTIL, Action.KEEP_REMOVED})
_MAKING_CURRENT = frozenset({Action.EDIT, Action.REPLACE, Action.CORRECT})
# The strictest comes last. Conch's own tidying yields to anything, since it is done again if it still applies.
_PRECEDENCE = (
    State.MERGED,
    State.EXPIRED,
    State.USABLE,
    State.WAITING,
    State.REPLACED,
    State.FORGOTTEN,
    State.DECLINED,
)
_SET_APART_FROM_THE_WORDS = ("project", "pinned", "private", "expires", "forget_asked")


def shared(revisions: Revisions) -> Revisions:
    """What other computers are sent. A verdict goes along only once something has followed it."""
    while revisions and revisions[-1].action in _VERDICTS:
        revisions = revisions[:-1]
    return revisions


def united(ours: Revisions, theirs: Revisions) -> Revisions:
    """All the revisions of both, each after its ancestors. What either has erased is gone."""
    if not ours and len(theirs) == 1:
        return theirs
    finals = [each for each in (*ours, *theirs) if each.memory.state.is_final]
    living = _barest([each for each in (*ours, *theirs) if not each.memory.state.is_final])
    if not finals:
        return living
    marker = _one_marker(finals)
    # A computer that was away for 30 days must not erase what the person has brought back meanwhile.
    is_overtaken = marker.action is Action.ERASE_OVERDUE and _missed(marker, living, _BRINGING_BACK)
    return living if is_overtaken else (marker,)


def standing(revisions: Revisions) -> Memory:
    """The memory that they come to. Where several are the latest, the strictest has its way."""
    if len(_latest(revisions)) == 1:
        return revisions[-1].memory
    deeds = [each for each in revisions if each.action not in _VERDICTS]
    heads = _latest([each for each in deeds if each.action is not Action.RELINK] or revisions)
    heads = [
        head for head in heads if head.memory.state is not State.REPLACED or not _missed(head, deeds, _MAKING_CURRENT)
    ] or heads
    wordings, trusts = _last_to_set("text", revisions), _last_to_set("trust", revisions)
    winner = max(
        heads,
        key=lambda head: (
            _PRECEDENCE.index(head.memory.state),
            bool(_seen_by(head, wordings)),
            bool(_seen_by(head, trusts)),
            head.id,
        ),
    )
    settings = {name: _last_value_of(name, revisions) for name in _SET_APART_FROM_THE_WORDS}
    memory = replace(winner.memory, unwanted=_all_unwanted(heads), **settings)
    rivals = {
        head.memory.text
        for head in heads
        if not head.memory.is_removed and _seen_by(head, wordings) - _seen_by(winner, wordings)
    }.difference([memory.text], memory.other_wordings)
    if rivals and not memory.is_removed:
        reasons = (*memory.reasons, *(Reason("two-wordings", detail=text) for text in sorted(rivals)))
        memory = replace(memory, state=State.WAITING, reasons=reasons)
    return memory if memory.is_usable else replace(memory, forget_asked=None)


def has_erased_words(older: Revisions, present: Revisions) -> bool:
    """Whether `older` has words that have since been taken out of the memory."""
    if present[-1].memory.state.is_final:
        return any(each.memory.text for each in older)
    by_id = {each.id: each for each in present}
    return any(by_id.get(each.id, each) != each for each in older)


def _barest(copies: Sequence[Revision]) -> Revisions:
    """Two copies of one revision differ only in what erasing took out, and that then goes from them all."""
    by_id, gone = dict[str, Revision](), set[str]()
    for copy in copies:
        if (other := by_id.setdefault(copy.id, copy)) != copy:
            gone |= erasing.passages_in((copy,)) ^ erasing.passages_in((other,))
            by_id[copy.id] = min(copy, other, key=lambda each: (bool(each.memory.text), msgspec.json.encode(each)))
    revisions = tuple(sorted(by_id.values(), key=lambda each: (len(each.ancestors), each.id)))
    return erasing.redacted(revisions, gone) if gone else revisions


def _one_marker(finals: Sequence[Revision]) -> Revision:
    marker = max(
        finals, key=lambda each: (each.action is not Action.ERASE_OVERDUE, each.memory.state is State.ERASED, each.id)
    )
    if all(each == marker for each in finals):
        return marker
    ancestors = tuple(sorted({ancestor for each in finals for ancestor in each.ancestors} - {marker.id}))
    return replace(marker, memory=replace(marker.memory, unwanted=_all_unwanted(finals)), ancestors=ancestors)


def _all_unwanted(revisions: Iterable[Revision]) -> tuple[tuple[str, float], ...]:
    return tuple(sorted({mark for each in revisions for mark in each.memory.unwanted}))


def _missed(revision: Revision, others: Iterable[Revision], actions: frozenset[Action]) -> bool:
    """Whether one of these actions was taken without its knowledge."""
    return any(each.action in actions and each.id not in revision.ancestors for each in others)


def _latest(revisions: Sequence[Revision]) -> list[Revision]:
    """Those that no other follows."""
    followed = {ancestor for each in revisions for ancestor in each.ancestors}
    return [each for each in revisions if each.id not in followed]


def _seen_by(head: Revision, revisions: Iterable[Revision]) -> set[str]:
    return {each.id for each in revisions if each is head or each.id in head.ancestors}


def _last_to_set(field: str, revisions: Revisions) -> list[Revision]:
    """The latest of those that changed it. Choosing between two wordings counts, and a mere shortening doesn't."""
    memories = {each.id: each.memory for each in revisions}

    def sets_it(revision: Revision) -> bool:
        if (before := memories.get(revision.ancestors[-1]) if revision.ancestors else None) is None:
            return True
        if revision.action in _VERDICTS or revision.action is Action.SHORTEN:
            return False
        chooses = field == "text" and bool(before.other_wordings) and revision.memory.is_usable
        return chooses or getattr(before, field) != getattr(revision.memory, field)

    return _latest(list(filter(sets_it, revisions)))


def _last_value_of(field: str, revisions: Revisions) -> object:
    """Of two set at once, a pin, a private mark, a project or a question wins over having none."""
    setter = max(_last_to_set(field, revisions), key=lambda each: (bool(getattr(each.memory, field)), each.id))
    return getattr(setter.memory, field)
