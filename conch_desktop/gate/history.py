"""Reads a memory's revisions: what Undo would take back, and which words it has had."""

from itertools import pairwise
from typing import NamedTuple

from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory
from conch_desktop.model.revision import Revision, Revisions, Wording

# These change how a memory is kept, and not what it says. UNDO_CLEANUP takes the last one back.
_CLEANUPS = frozenset(
    {
        Action.MERGE,
        Action.ACCEPT_MERGE,
        Action.SHORTEN,
        Action.SETTLE,
        Action.SAY_AGAIN,
        Action.CLAIM,
        Action.KEEP_UNTIL,
    }
)


class Change(NamedTuple):
    """A revision, with the memory as it was just before."""

    before: Memory
    revision: Revision

    @property
    def is_rewording(self) -> bool:
        """Words that only waited don't count: Undo would make them usable."""
        is_edit = self.revision.action is Action.EDIT and self.before.is_usable
        return is_edit and self.before.text != self.revision.memory.text


def standing_changes(revisions: Revisions) -> list[Change]:
    """Those after the first revision that haven't been undone, and aren't an Undo. The latest comes first."""
    undone = {revision.undoes for revision in revisions}
    # Where two computers changed it at once, the one before a revision in the row may not be the one that it followed.
    by_id = {revision.id: revision for revision in revisions}
    changes = (
        Change(by_id.get(later.ancestors[-1], earlier).memory, later)
        for earlier, later in pairwise(revisions)
        if later.ancestors
    )
    return [change for change in changes if change.revision.id not in undone and not change.revision.undoes][::-1]


def last_cleanup(revisions: Revisions) -> Change | None:
    """None if the memory has been reworded since."""
    last = next((change for change in standing_changes(revisions) if change.revision.action in _CLEANUPS), None)
    return last if last and last.revision.memory.text == revisions[-1].memory.text else None


def present_wordings(revisions: Revisions) -> set[str]:
    """Its words, and the longer ones that they were shortened from."""
    texts = {revisions[-1].memory.text}
    for before, revision in standing_changes(revisions):
        if revision.action is Action.SHORTEN and revision.memory.text in texts:
            texts.add(before.text)
    return texts


def earlier_wordings(revisions: Revisions) -> list[Wording]:
    """Those that the person edited away, the latest first; then their edits that gave way to another computer's."""
    changes = standing_changes(revisions)
    earlier = [Wording(change.before.text, change.revision.memory.updated) for change in changes if change.is_rewording]
    typed = {revision.memory.text for _, revision in changes if revision.action is Action.EDIT}
    outdone = typed.difference((wording.text for wording in earlier), present_wordings(revisions))
    return [*earlier, *(Wording(text, revisions[-1].memory.updated) for text in sorted(outdone))]


def before_removal(revisions: Revisions) -> Memory:
    """The memory as it last was while it was in use or waiting."""
    live = (revision.memory for revision in reversed(revisions) if not revision.memory.is_removed)
    return next(live, revisions[-1].memory)
