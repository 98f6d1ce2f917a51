"""What is asked of the gate, and the steps in which an outcome is given."""

from collections.abc import Callable
from dataclasses import dataclass

from conch_desktop.core.errors import EmptyMemory, PastLimit
from conch_desktop.core.i18n import tr
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.consent import Scope
from conch_desktop.gate.declined import Declined
from conch_desktop.guard import policy
from conch_desktop.guard.evidence import Evidence
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, Origin
from conch_desktop.model.options import Options
from conch_desktop.text.forms import stored_form, written_form


@dataclass(frozen=True, slots=True)
class Request:
    """One action on one memory. Each action reads only the fields that concern it."""

    action: Action
    memory: Memory  # as the asker saw it, or as they propose a new one
    text: str = ""  # the person's new words, or a model's shorter ones
    others: tuple[Memory, ...] = ()  # the rest of a merge or an import, or the memory to replace
    project: str = ""
    until: float = 0.0
    anyway: bool = False  # the person has seen what the check found in their words
    brings_back: bool = False
    asker: Origin | None = None
    quoted_by: frozenset[str] | None = None  # for erasing: the only memories to search for its words. None for all
    write_files: Callable[[], None] = lambda: None  # for LET_WRITE. If it raises, the write still waits

    @property
    def scope(self) -> Scope:
        """What the person must have agreed to."""
        others = [(other.id, other.text, other.project) for other in self.others]
        choices = (self.text, others, self.project, self.until, self.anyway, self.brings_back)
        return Scope(self.action, self.memory.id, repr((self.memory.text, choices)))


@dataclass(frozen=True, slots=True)
class Moment:
    """All that an outcome may depend on."""

    catalog: Catalog
    declined: Declined
    evidence: Evidence
    options: Options
    now: float


@dataclass(frozen=True, slots=True)
class Step:
    """One memory as an action leaves it. It becomes a revision."""

    action: Action
    memory: Memory
    undoes: str = ""  # the id of the revision that it takes back


@dataclass(frozen=True, slots=True)
class Redaction:
    """Words to take out of a memory's earlier revisions. Nothing else about those changes."""

    memory_id: str
    passages: frozenset[str] = frozenset()
    held_words: bool = False  # those that it had while it waited, which the person has now written over


Outcome = list[Step | Redaction]
# Each is given the request with its memory as that is now. It raises a ConchError to refuse, and writes nothing.
Decide = Callable[[Request, Moment], Outcome]


def validated(untrusted_text: str) -> tuple[str, str]:
    """A memory's written and stored forms. Raises EmptyMemory or PastLimit."""
    # Composing accents shortens a text at most fourfold, so anything longer is refused unread.
    trimmed = untrusted_text.strip(" \t\r\n")
    limit = policy.MEMORY_CHARACTERS
    if len(trimmed) > 4 * limit or len(written := written_form(trimmed)) > limit:
        raise PastLimit(tr("A memory can have at most {limit:,} characters.", limit=limit))
    if not (text := stored_form(written)):
        raise EmptyMemory
    return written, text
