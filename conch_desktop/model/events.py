"""What the service tells its listeners."""

from msgspec import Struct

from conch_desktop.core.errors import CannotOpen
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory


class MemoryChanged(Struct, frozen=True):
    """A change to a memory has been saved."""

    action: Action
    before: Memory | None
    after: Memory
    replaced_another: bool = False
    erased_words: frozenset[str] = frozenset()  # for whatever else keeps them: each wording that it had


class FilesChanged(Struct, frozen=True):
    """What Conch knows of the assistants' own memory files has changed."""

    has_new_finding: bool = False


class SyncChanged(Struct, frozen=True):
    """What there is to say about sync has changed."""


class SyncRequested(Struct, frozen=True):
    """A command asked for the Sync page."""


class Opened(Struct, frozen=True):
    """The store is open."""


class StillLocked(Struct, frozen=True):
    """An attempt to open the store has failed."""

    problem: CannotOpen


class WindowRequested(Struct, frozen=True):
    """Someone started Conch while it was running."""

    activation_token: str = ""  # from the desktop that it was started on


class QuickPanelRequested(Struct, frozen=True):
    """A command asked for the quick panel."""

    activation_token: str = ""


class ReviewRequested(Struct, frozen=True):
    """A command asked for the card of this memory, or with no id for the first."""

    memory_id: str


class ImportRequested(Struct, frozen=True):
    """A command asked for the plan of an import."""

    path: str


Event = (
    MemoryChanged
    | FilesChanged
    | SyncChanged
    | Opened
    | StillLocked
    | WindowRequested
    | QuickPanelRequested
    | ReviewRequested
    | ImportRequested
    | SyncRequested
)
