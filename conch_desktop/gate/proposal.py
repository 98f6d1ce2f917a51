"""What is put to the gate."""

from collections.abc import Callable
from dataclasses import dataclass

from conch_desktop.gate.consent import Consent
from conch_desktop.guard.evidence import Evidence
from conch_desktop.model.memory import Memory

Change = tuple[str, Memory]  # the action for the log, and the memory as it becomes


@dataclass(frozen=True, slots=True)
class Proposal:
    """An assistant's has `evidence` and the person's has `consent`. For Conch's own, see `unasked.py`."""

    action: str
    memory: Memory
    evidence: Evidence | None = None
    shorter: str = ""  # a model's wording of it
    parts: tuple[Memory, ...] = ()  # the others that it concerns, as they were seen
    consent: Consent | None = None
    consented: tuple[str, str] | None = None  # what the consent is for, if not the memory's id and new words
    anyway: bool = False
    also: tuple[Change, ...] = ()  # covered by the same consent
    first: Callable[[], None] = lambda: None  # run once the consent is spent
