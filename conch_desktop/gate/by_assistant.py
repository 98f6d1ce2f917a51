"""The outcome of what an assistant asks. The check runs here, and nothing gets less strict on an assistant's word."""

from msgspec.structs import replace

from conch_desktop.core.errors import NotAllowed
from conch_desktop.gate import automatic, replacing
from conch_desktop.gate.requests import Decide, Moment, Outcome, Request, Step
from conch_desktop.guard.check import check, is_persons
from conch_desktop.guard.forget_requests import asked_to_forget
from conch_desktop.guard.verdict import Verdict
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import HANDOVER_SECONDS, Memory, State, past
from conch_desktop.model.reasons import Reason, came_from
from conch_desktop.text.forms import bare_words


def _add(request: Request, moment: Moment) -> Outcome:
    proposed, evidence = request.memory, moment.evidence
    verdict, old = check(proposed.written or proposed.text, evidence), moment.catalog.usable(proposed.replaces)
    reasons = verdict.reasons
    # A card always says what Remember would replace.
    if old and (reasons or not replacing.may_displace(proposed, verdict.trust, old, evidence)):
        reasons += (Reason("replaces", about=old.id),)
    if evidence.unsure_what_was_turned_down and verdict.trust != "person":
        reasons += (Reason("unchecked", detail="damage"),)
    checked = replace(
        proposed,
        state=State.WAITING if reasons else State.USABLE,
        trust=verdict.trust,
        origin=replace(proposed.origin, source=verdict.source or proposed.origin.source),
        reasons=reasons,
        noted=verdict.noted,
        favours=verdict.favours,
        untyped=verdict.untyped,
        preferences=tuple((name, value, moment.now) for name, value in verdict.preferences),
        said=verdict.said,
        expires=moment.now + HANDOVER_SECONDS if proposed.kind == "handover" else 0.0,
    )
    outcome: Outcome = [*_holding_pieces_again(verdict, moment), *_learned_again(checked, moment)]
    if reasons:
        return [*outcome, Step(Action.ADD, checked)]
    steps = replacing.taking_the_place(Action.ADD, checked, old, moment)
    return [*outcome, *steps, *automatic.shortening(steps[-1].memory, request.text, evidence)]


def _holding_pieces_again(verdict: Verdict, moment: Moment) -> list[Step]:
    steps = []
    why = next((reason for reason in verdict.reasons if reason.code == "slow-burn"), Reason("pieces"))
    for piece in filter(None, map(moment.catalog.usable, verdict.pieces)):
        if not piece.is_own:
            replaced = replacing.replaced_by(piece, moment.catalog)
            replaces = replaced[-1].id if replaced else ""
            reasons = [came_from(piece.origin.source), why]
            if replaces:
                reasons.append(Reason("replaces", about=replaces))
            held = replace(piece, state=State.WAITING, reasons=tuple(reasons), replaces=replaces, forget_asked=None)
            steps += [*replacing.bringing_back(replaced, moment.catalog), Step(Action.HOLD_AGAIN, held)]
    return steps


def _learned_again(new: Memory, moment: Moment) -> list[Step]:
    """A removed memory with the same words bars them no longer, and becomes part of the new one's history."""
    twin = moment.catalog.with_words(new.text, new.project)
    if not (twin and twin.is_removed and bare_words(twin.text) == bare_words(new.text)):
        return []
    if twin.state is not State.REPLACED:
        twin = replace(twin, state=State.MERGED, successor=new.id)
    return [Step(Action.LEARNED_AGAIN, replace(twin, unwanted=()))]


def _hold_write(request: Request, _: Moment) -> Outcome:
    return [Step(Action.HOLD_WRITE, replace(request.memory, state=State.WAITING))]


def _replace(request: Request, moment: Moment) -> Outcome:
    known, old = request.memory, moment.catalog.usable(request.others[0].id)
    trust = check(known.text, moment.evidence).trust
    if not (old and old.id != known.id and replacing.may_displace(known, trust, old, moment.evidence)):
        raise NotAllowed
    return [*replacing.taking_the_place(Action.REPLACE, known, old, moment)]


def _say_again(request: Request, moment: Moment) -> Outcome:
    return automatic.becoming_theirs(Action.SAY_AGAIN, request.memory, moment.evidence, moment.now)


def _restate(request: Request, moment: Moment) -> Outcome:
    memory = request.memory
    if not is_persons(memory.text, moment.evidence.said_since(past(memory.dated, moment.now))):
        raise NotAllowed
    return [Step(Action.RESTATE, replace(memory, restated=moment.now))]


def _ask_to_forget(request: Request, moment: Moment) -> Outcome:
    """What the person chose, and didn't ask to have forgotten, waits for their answer. So does a failed REPLACE."""
    memory = request.memory
    said_since = moment.evidence.said_since(past(memory.created, moment.now))
    if not request.others and asked_to_forget(memory.text, said_since):
        return [Step(Action.ASK_TO_FORGET, moment.declined.removed(memory, State.FORGOTTEN))]
    if not (request.others or memory.is_own or memory.pinned or memory.origin.via == "import"):
        return [Step(Action.ASK_TO_FORGET, replace(memory, state=State.FORGOTTEN, forget_asked=None))]
    return [] if memory.forget_asked else [Step(Action.ASK_TO_FORGET, replace(memory, forget_asked=request.asker))]


OUTCOMES: dict[Action, Decide] = {
    Action.ADD: _add,
    Action.HOLD_WRITE: _hold_write,
    Action.REPLACE: _replace,
    Action.SAY_AGAIN: _say_again,
    Action.RESTATE: _restate,
    Action.ASK_TO_FORGET: _ask_to_forget,
}
