"""Who makes a call, and whether they are let in."""

from dataclasses import dataclass

from conch_desktop.core.errors import AwaitsDamageReport, Blocked, SwitchedOff
from conch_desktop.model.options import Access, Contact
from conch_desktop.store.store import Store


@dataclass(frozen=True, slots=True)
class Caller:
    """Who makes a call, as far as Conch can tell."""

    client: str = ""  # already passed through `safe_name`
    chat: str | None = None
    project: str = ""  # its key
    attended: bool = True
    by_subagent: bool = False  # so the chat's own model doesn't see the answer
    is_hooked: bool = False  # its hooks tell, prompt by prompt, which were typed


def access_of(caller: Caller, store: Store) -> Access:
    """Raises Blocked or SwitchedOff."""
    if (access := store.access_for(caller.client)) == "blocked":
        raise AwaitsDamageReport if store.vault.damage.may_have_lost_settings else Blocked
    if store.projects.get(caller.project).is_off:
        raise SwitchedOff
    return access


def admit(caller: Caller, store: Store, contact: Contact) -> Access:
    """As `access_of`, and notes the time of the call."""
    access = access_of(caller, store)
    store.assistants.note(caller.client, contact)
    return access
