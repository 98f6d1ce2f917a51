"""A memory's history: a chain of revisions, each written once."""

from msgspec import Struct

from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory


class Revision(Struct, frozen=True, omit_defaults=True, gc=False):
    """A memory as one action left it. It never changes, except that erasing takes words out of it."""

    id: str  # random, and never used again
    action: Action
    memory: Memory
    computer: str = ""
    ancestors: tuple[str, ...] = ()  # the ids of all of this memory's earlier revisions
    cause: str = ""  # the revision of another memory that brought this one about
    undoes: str = ""  # the earlier revision that this one takes back


# One memory's revisions, oldest first. The last has the memory as it is now.
Revisions = tuple[Revision, ...]


class Wording(Struct, frozen=True):
    """Words that a memory, or one that it replaced, had until some time."""

    text: str
    until: float
