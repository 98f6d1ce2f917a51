"""What the check answers."""

from dataclasses import dataclass
from typing import Literal

from conch_desktop.model.reasons import Reason
from conch_desktop.model.sources import Source, Trust

Outcome = Literal["ok", "ask", "refuse"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the check makes of one memory. It is held if there are any `reasons`."""

    reasons: tuple[Reason, ...] = ()
    trust: Trust = "unverified"
    source: Source | None = None
    untyped: tuple[str, ...] = ()  # keys of the values that the person didn't type
    pieces: tuple[str, ...] = ()  # ids of earlier memories to hold again
    noted: tuple[Reason, ...] = ()  # found, but not held for at this level
    favours: tuple[str, ...] = ()  # names that it speaks well of, in words that aren't the person's
    preferences: tuple[tuple[str, str], ...] = ()  # typed preferences that the person stated
    said: str = ""  # their own sentence, if it is the person's and an assistant reworded it

    @property
    def outcome(self) -> Outcome:
        if any(reason.refuses for reason in self.reasons):
            return "refuse"
        return "ask" if self.reasons else "ok"
