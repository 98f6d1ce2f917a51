"""One memory taking another's place, and giving it back."""

from msgspec.structs import replace

from conch_desktop.gate import history
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.requests import Moment, Step
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.forget_requests import reads_as_a_correction
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State
from conch_desktop.model.sources import Trust


def may_displace(new: Memory, trust: Trust, old: Memory, evidence: Evidence) -> bool:
    """Whether an assistant may put `new`, whose words have `trust` in this chat, in the place of `old` with no card."""
    narrows_its_scope = new.project not in ("", old.project)
    if evidence.via != "chat" or not evidence.attended or narrows_its_scope:
        return False
    was_chosen = old.pinned or old.origin.via == "import"
    if (old.is_own or was_chosen) and trust != "person":
        return False
    # A page, or a slip, could have an assistant put any words, the person's too, in the place of any memory.
    needs_a_likeness = was_chosen or old.is_own or bool(evidence.outside_sources)
    return not needs_a_likeness or reads_as_a_correction(new.text, old.text, evidence)


def would_replace(waiting: Memory, catalog: Catalog) -> Memory | None:
    """The memory whose place Remember would give it. One that has changed since it was held keeps its place."""
    old = catalog.usable(waiting.replaces)
    return old if old and old.updated <= waiting.updated else None


def taking_the_place(action: Action, new: Memory, old: Memory | None, moment: Moment) -> list[Step]:
    """The steps by which `new` is usable, and `old`, if there is one, no longer."""
    new = replace(new, replaces="")
    old = old or _earlier_handover(new, moment.catalog)
    if old is None:
        return [Step(action, new)]
    replaced = replace(old, state=State.REPLACED, successor=new.id, forget_asked=None)
    new = replace(new, private=new.private if new.private is not None else old.private or None)
    if new.is_own and new.kind != "handover":
        # What the person corrected isn't learned again from a chat that still has the old words.
        replaced = moment.declined.barring(replaced, [old.text])
        new = replace(new, pinned=new.pinned or old.pinned)
    return [Step(Action.REPLACED, replaced), Step(action, new)]


def _earlier_handover(new: Memory, catalog: Catalog) -> Memory | None:
    """A project has one, so the next takes its place unasked."""
    handovers = catalog.of_kind("handover") if new.kind == "handover" else []
    return next((each for each in handovers if each.project == new.project and each.created < new.created), None)


def replaced_by(memory: Memory, catalog: Catalog, cause: str | None = None) -> list[Memory]:
    return [older for older in catalog.predecessors(memory.id, cause) if older.state is State.REPLACED]


def back_in_use(memory: Memory, catalog: Catalog) -> Memory:
    """As it was before it was last forgotten, turned down, replaced or merged."""
    state = State.WAITING if memory.state is State.DECLINED else State.USABLE
    unwanted = history.before_removal(catalog.revisions(memory.id)).unwanted
    return replace(memory, state=state, successor="", unwanted=unwanted)


def bringing_back(replaced: list[Memory], catalog: Catalog) -> list[Step]:
    return [Step(Action.BROUGHT_BACK, back_in_use(older, catalog)) for older in replaced]
