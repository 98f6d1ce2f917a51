"""On whose word a memory may change. The person's is a `Consent`."""

from dataclasses import dataclass

from conch_desktop.gate.consent import Consent
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence


@dataclass(frozen=True, slots=True)
class ChatEvidence:
    """An assistant's word, which counts for as much as its chat's evidence bears out."""

    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True, slots=True)
class Automatic:
    """Conch's own upkeep, with nobody asking. It may do only what a rule in `automatic.py` allows."""

    evidence: Evidence = NO_EVIDENCE


class Consequence:
    """What follows for one memory from an allowed change to another. Nobody can ask for it."""


class Backup:
    """A row that comes in from a backup. It can only become stricter on the way."""


Authority = Consent | ChatEvidence | Automatic | Consequence | Backup
