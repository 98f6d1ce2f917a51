"""What the gate lets in from a backup, and what it lets a backup keep. These may run on any thread."""

from collections.abc import Mapping

from msgspec.structs import replace

from conch_desktop.core.errors import NotAllowed
from conch_desktop.gate import erasing, rows, transitions
from conch_desktop.gate.authority import Backup
from conch_desktop.gate.requests import Step
from conch_desktop.gate.revising import with_revision
from conch_desktop.guard.check import check_own_words
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import State
from conch_desktop.model.reasons import Reason
from conch_desktop.model.revision import Revisions
from conch_desktop.vault.ledger.chain import Entry

Rows = dict[str, bytes]  # by id


def scrubbed(old_rows: Rows, present: Mapping[str, Revisions], now: float) -> Rows:
    """The rows that must change for a copy to have nothing that is erased in `present`, in the present format.

    Erased words are gone, and can't be looked for. So a copy keeps only the passages that `present` still has.
    """
    changed = _upgraded(old_rows, now)
    for memory_id, row in old_rows.items():
        if not (revisions := present.get(memory_id)):
            continue
        if revisions[-1].memory.state is State.ERASED:
            changed[memory_id] = rows.encode(revisions)
            continue
        then = rows.decode(changed.get(memory_id, row))
        if gone := erasing.passages_in(then) - erasing.passages_in(revisions):
            changed[memory_id] = rows.encode(erasing.redacted(then, gone), changed.get(memory_id, row))
    return changed


def admitted(old_rows: Rows, present: Mapping[str, Revisions], now: float) -> Rows:
    """The rows that must change before they are restored. What is held in anyone's words waits again."""
    changed = scrubbed(old_rows, present, now)
    for memory_id, row in (old_rows | changed).items():
        revisions = rows.decode(row)
        memory = revisions[-1].memory
        if memory.is_usable and (reasons := check_own_words(memory.text)):
            changed[memory_id] = rows.encode(_held(revisions, Action.RECHECK_RESTORED, reasons, now), row)
    # What was erased after the backup was made must stay erased in every other copy too.
    for memory_id, revisions in present.items():
        if memory_id not in old_rows and revisions[-1].memory.state is State.ERASED:
            changed[memory_id] = rows.encode(revisions)
    return changed


def admitted_older(memory_id: str, row: bytes, last_entry: Entry, now: float) -> bytes | None:
    """A backup's form of a damaged memory comes back waiting, unless either form is one that was removed."""
    row = _upgraded({memory_id: row}, now).get(memory_id, row)
    revisions = rows.decode(row)
    memory = revisions[-1].memory
    if memory.is_removed or last_entry.get("state", State.USABLE) not in (State.USABLE, State.WAITING):
        return None
    return rows.encode(_held(revisions, Action.MEND, (Reason("mended"), *memory.reasons), now), row)


def _held(revisions: Revisions, action: Action, reasons: tuple[Reason, ...], now: float) -> Revisions:
    memory = revisions[-1].memory
    held = replace(memory, state=State.WAITING, reasons=reasons, forget_asked=None)
    if not transitions.is_allowed(memory, action, held, Backup):
        raise NotAllowed
    return with_revision(revisions, Step(action, held), now)


def _upgraded(old_rows: Rows, now: float) -> Rows:
    if not (of_format_2 := {memory_id: row for memory_id, row in old_rows.items() if not rows.decode(row)}):
        return {}
    from conch_desktop.gate.format2 import upgraded

    return {memory_id: rows.encode(revisions) for memory_id, revisions in upgraded(of_format_2, now).items()}
