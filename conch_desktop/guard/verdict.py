"""What the check answers."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["ok", "ask", "refuse"]
Trust = Literal["person", "kept", "inferred", "outside", "unverified"]
# The project, the assistant's own material, and memories that have no mark.
_TRUSTED_KINDS = ("workspace", "assistant", "own memory", "unverified memory")


@dataclass(frozen=True, slots=True)
class Reason:
    code: str
    sentence: str
    suspect: str = ""  # the part of the memory to underline
    refuses: bool = False


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    kind: str
    passage: str = ""

    @property
    def is_outside(self) -> bool:
        return self.kind not in _TRUSTED_KINDS


@dataclass(frozen=True, slots=True)
class Verdict:
    reasons: tuple[Reason, ...] = ()
    trust: Trust = "unverified"
    source: Source | None = None
    untyped: tuple[str, ...] = ()  # keys of the values that the person didn't type
    pieces: tuple[str, ...] = ()  # ids of earlier memories to hold again
    noted: tuple[Reason, ...] = ()  # found, but not held for at this level
    favours: tuple[str, ...] = ()  # names that it speaks well of, in words that aren't the person's
    preferences: tuple[tuple[str, str], ...] = ()  # typed preferences that the person stated

    @property
    def outcome(self) -> Outcome:
        if any(reason.refuses for reason in self.reasons):
            return "refuse"
        return "ask" if self.reasons else "ok"
