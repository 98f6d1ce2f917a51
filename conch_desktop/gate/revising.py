"""Appends a step to a memory's revisions."""

from msgspec.structs import replace

from conch_desktop.gate.requests import Step
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import new_id
from conch_desktop.model.revision import Revision, Revisions


def with_revision(
    revisions: Revisions, step: Step, now: float, computer: str = "", revision_id: str = "", cause: str = ""
) -> Revisions:
    """A final state keeps only the ids of the revisions before it."""
    ancestors = (*revisions[-1].ancestors, revisions[-1].id) if revisions else ()
    # Cards, erasing and the order of lists go by `updated`, and a new key for its project is no news to those.
    memory = step.memory if step.action is Action.RELINK else replace(step.memory, updated=now)
    revision = Revision(revision_id or new_id(), step.action, memory, computer, ancestors, cause, step.undoes)
    return (revision,) if memory.state.is_final else (*revisions, revision)
