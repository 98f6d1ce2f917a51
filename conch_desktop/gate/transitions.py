"""Who may do what to a memory, in each state. This table is the whole of it.

Theory of operation
-------------------
A memory changes only when `Gate.apply` is given a request and an authority for it. The gate:

1. spends the person's consent, if that is the authority. A consent is for one action on the words that they saw;
2. looks up the memory's state and the action here, and refuses what has no row or has the wrong authority;
3. works out the outcome, by `by_person.py`, `by_assistant.py` or `automatic.py`. They write nothing;
4. checks every step of that outcome against this table, also those that follow for other memories;
5. appends a revision for each step, in one transaction with its log entry.

An assistant's authority is its chat's evidence, on which the check runs in step 3. So no caller says what is safe.

A waiting memory becomes usable in two ways only: by the person's consent, or because the check finds that they have
since said it themselves (SAY_AGAIN and SETTLE). A held write has a table of its own, in which nothing is usable.
Nothing that the person removed comes back but by their consent, and nothing follows a final state.

Revisions that another computer's gate has made come in by `Gate.receive`, and `arrivals.py` decides on those.
"""

from dataclasses import dataclass

from conch_desktop.gate.authority import Authority, Automatic, Backup, ChatEvidence, Consequence
from conch_desktop.gate.consent import Consent
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State

NEW = None
USABLE, WAITING, EXPIRED = State.USABLE, State.WAITING, State.EXPIRED
FORGOTTEN, DECLINED, REPLACED, MERGED = State.FORGOTTEN, State.DECLINED, State.REPLACED, State.MERGED
ERASED, WITHDRAWN, WRITTEN = State.ERASED, State.WITHDRAWN, State.WRITTEN
WITHHELD = State.WITHHELD


@dataclass(frozen=True, slots=True)
class Rule:
    """The states that an action may lead to, and the authority that it takes."""

    to: tuple[State, ...]
    needs: type[Authority]


Rules = dict[tuple[State | None, Action], Rule]

MEMORIES: Rules = {
    (NEW, Action.ADD): Rule(to=(USABLE, WAITING), needs=ChatEvidence),
    (NEW, Action.ADD_OWN): Rule(to=(USABLE,), needs=Consent),
    (NEW, Action.IMPORT): Rule(to=(USABLE,), needs=Consent),
    (NEW, Action.KEEP_REMOVED): Rule(to=(USABLE,), needs=Consent),
    #
    (WAITING, Action.KEEP): Rule(to=(USABLE,), needs=Consent),
    (WAITING, Action.KEEP_ANYWAY): Rule(to=(USABLE,), needs=Consent),
    (WAITING, Action.CLAIM): Rule(to=(USABLE,), needs=Consent),
    (WAITING, Action.EDIT): Rule(to=(USABLE,), needs=Consent),
    (WAITING, Action.DECLINE): Rule(to=(DECLINED,), needs=Consent),
    (WAITING, Action.SAY_AGAIN): Rule(to=(USABLE,), needs=ChatEvidence),
    (WAITING, Action.SETTLE): Rule(to=(USABLE,), needs=Automatic),
    (WAITING, Action.MEND): Rule(to=(WAITING,), needs=Backup),
    #
    (USABLE, Action.CLAIM): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.EDIT): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.PIN): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.UNPIN): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.MARK_PRIVATE): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.MARK_NOT_PRIVATE): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.MOVE): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.KEEP_UNTIL): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.ACCEPT_MERGE): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.REFUSE_TO_FORGET): Rule(to=(USABLE,), needs=Consent),
    (USABLE, Action.FORGET): Rule(to=(FORGOTTEN,), needs=Consent),
    (USABLE, Action.UNDO): Rule(to=(USABLE, FORGOTTEN), needs=Consent),
    (USABLE, Action.UNDO_CLEANUP): Rule(to=(USABLE, WAITING, EXPIRED), needs=Consent),
    (USABLE, Action.UNDO_IMPORT): Rule(to=(WITHDRAWN,), needs=Consent),
    (USABLE, Action.REPLACE): Rule(to=(USABLE,), needs=ChatEvidence),
    (USABLE, Action.SAY_AGAIN): Rule(to=(USABLE,), needs=ChatEvidence),
    (USABLE, Action.RESTATE): Rule(to=(USABLE,), needs=ChatEvidence),
    (USABLE, Action.ASK_TO_FORGET): Rule(to=(USABLE, FORGOTTEN), needs=ChatEvidence),
    (USABLE, Action.SETTLE): Rule(to=(USABLE,), needs=Automatic),
    (USABLE, Action.MERGE): Rule(to=(USABLE,), needs=Automatic),
    (USABLE, Action.UNITE): Rule(to=(USABLE,), needs=Automatic),
    (USABLE, Action.SHORTEN): Rule(to=(USABLE,), needs=Automatic),
    (USABLE, Action.CORRECT): Rule(to=(USABLE,), needs=Automatic),
    (USABLE, Action.EXPIRE): Rule(to=(EXPIRED,), needs=Automatic),
    (USABLE, Action.REPLACED): Rule(to=(REPLACED,), needs=Consequence),
    (USABLE, Action.MERGED): Rule(to=(MERGED,), needs=Consequence),
    (USABLE, Action.HOLD_AGAIN): Rule(to=(WAITING,), needs=Consequence),
    (USABLE, Action.MEND): Rule(to=(WAITING,), needs=Backup),
    (USABLE, Action.RECHECK_RESTORED): Rule(to=(WAITING,), needs=Backup),
    #
    (EXPIRED, Action.KEEP_UNTIL): Rule(to=(USABLE,), needs=Consent),
    (EXPIRED, Action.FORGET): Rule(to=(FORGOTTEN,), needs=Consent),
    (EXPIRED, Action.ERASE_OVERDUE): Rule(to=(ERASED,), needs=Automatic),
    (EXPIRED, Action.LEARNED_AGAIN): Rule(to=(MERGED,), needs=Consequence),
    #
    (FORGOTTEN, Action.RESTORE): Rule(to=(USABLE,), needs=Consent),
    (FORGOTTEN, Action.ERASE): Rule(to=(ERASED,), needs=Consent),
    (FORGOTTEN, Action.ERASE_OVERDUE): Rule(to=(ERASED,), needs=Automatic),
    (FORGOTTEN, Action.LEARNED_AGAIN): Rule(to=(MERGED,), needs=Consequence),
    #
    (DECLINED, Action.RESTORE): Rule(to=(WAITING,), needs=Consent),
    (DECLINED, Action.ERASE): Rule(to=(ERASED,), needs=Consent),
    (DECLINED, Action.ERASE_OVERDUE): Rule(to=(ERASED,), needs=Automatic),
    (DECLINED, Action.LEARNED_AGAIN): Rule(to=(MERGED,), needs=Consequence),
    #
    (REPLACED, Action.BROUGHT_BACK): Rule(to=(USABLE,), needs=Consequence),
    (REPLACED, Action.REINSTATE): Rule(to=(USABLE,), needs=Automatic),
    (REPLACED, Action.ERASE_OVERDUE): Rule(to=(ERASED,), needs=Automatic),
    (REPLACED, Action.LEARNED_AGAIN): Rule(to=(REPLACED,), needs=Consequence),
    (REPLACED, Action.HISTORY_ERASED): Rule(to=(ERASED,), needs=Consequence),
    #
    (MERGED, Action.UNMERGED): Rule(to=(USABLE,), needs=Consequence),
    (MERGED, Action.HISTORY_ERASED): Rule(to=(ERASED,), needs=Consequence),
    #
    (WITHHELD, Action.CONFIRM_REMOVAL): Rule(to=(FORGOTTEN, DECLINED, ERASED, WITHDRAWN), needs=Consent),
    (WITHHELD, Action.KEEP_REMOVED): Rule(to=(USABLE, ERASED, WITHDRAWN), needs=Consent),
    #
    **{
        (state, Action.RELINK): Rule(to=(state,), needs=Automatic)
        for state in State
        if not (state.is_final or state is WITHHELD)
    },
}

HELD_WRITES: Rules = {
    (NEW, Action.HOLD_WRITE): Rule(to=(WAITING,), needs=ChatEvidence),
    (WAITING, Action.LET_WRITE): Rule(to=(WRITTEN,), needs=Consent),
    (WAITING, Action.DECLINE): Rule(to=(DECLINED,), needs=Consent),
    (WAITING, Action.MEND): Rule(to=(WAITING,), needs=Backup),
    (DECLINED, Action.RESTORE): Rule(to=(WAITING,), needs=Consent),
    (DECLINED, Action.ERASE): Rule(to=(ERASED,), needs=Consent),
    (DECLINED, Action.ERASE_OVERDUE): Rule(to=(ERASED,), needs=Automatic),
}


def rule_for(present: Memory | None, action: Action, proposed: Memory) -> Rule | None:
    """`present` is the memory as it is now, or None for a new one."""
    table = HELD_WRITES if (present or proposed).held_write else MEMORIES
    return table.get((present.state if present else NEW, action))


def is_allowed(present: Memory | None, action: Action, after: Memory, *authorities: type[Authority]) -> bool:
    rule = rule_for(present, action, after)
    return rule is not None and after.state in rule.to and rule.needs in authorities
