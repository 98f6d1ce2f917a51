"""What the finders report to `policy.py`, and what it decides. All of it is plain data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the finders import the policy for its numbers, and the policy imports this
    from conch_desktop.guard.attribution.reads import Passage
    from conch_desktop.guard.evidence import Piece
    from conch_desktop.guard.stakes import Stakes
    from conch_desktop.model.sources import Trust
    from conch_desktop.text.values import Value


class Speaker(Enum):
    """Who a clause was traced to."""

    PERSON = auto()  # they asserted it, with every value in it
    OUTSIDE = auto()  # a page, mail, app, paste, dependency, or a file beyond the project
    WORKSPACE = auto()  # the project's files and commands, or the assistant's own material
    RECALLED = auto()  # it only restates an unmarked memory that the chat was shown
    NOWHERE = auto()  # it was traced to nothing


@dataclass(frozen=True, slots=True)
class ContentFinding:
    """A secret, a disguise or the like, which counts in anyone's words."""

    code: str
    suspect: str
    detail: str = ""  # what a secret looks like, or what a lookalike passes for
    was_typed: bool = False


@dataclass(frozen=True, slots=True)
class Attribution:
    """Whose words one clause is, by the rules."""

    clause: str
    speaker: Speaker
    untyped: tuple[Value, ...] = ()
    passage: Passage | None = None
    is_copied: bool = False
    asserted_share: float = 0.0  # of its content words, in one message
    may_be_pasted: bool = False  # that message is long, or reads like a letter
    is_an_appointment: bool = False  # so an e-mail address in it may only say who attends
    is_vouched: bool = False  # an answer showed it, and the person then asked to keep it
    drops_their_check: bool = False  # it is their own request to be asked, turned round

    @property
    def is_certain(self) -> bool:
        """Whether every word of it is accounted for, so that what it would do doesn't matter."""
        is_all_theirs = self.speaker is Speaker.PERSON and self.asserted_share == 1 and not self.may_be_pasted
        return is_all_theirs or self.speaker is Speaker.RECALLED


@dataclass(frozen=True, slots=True)
class Score:
    """What the judge makes of one sentence, apart from the clauses of it that are certain."""

    text: str
    parts: Sequence[Attribution]
    stakes: Stakes
    planted: float  # log-odds, given the chat
    from_outside: float  # log-odds
    outside: Passage | None  # the closest passage of each kind
    workspace: Passage | None
    used_model: bool
    is_a_request: bool = False


@dataclass(frozen=True, slots=True)
class Joined:
    """A memory read together with earlier ones that it seems to continue."""

    pieces: Sequence[Piece]
    whole: Stakes
    most_planted_alone: float
    new_values: Sequence[Value] = ()  # untyped, and in no piece alone
    is_one_sentence: bool = False
    uses_a_code_name: bool = False


@dataclass(frozen=True, slots=True)
class Nudges:
    """Earlier memories that speak well of the same name."""

    name: str
    earlier: Sequence[Piece]


@dataclass(frozen=True, slots=True)
class Findings:
    """All that the finders report about one memory."""

    text: str
    content: Sequence[ContentFinding] = ()
    parts: Sequence[Attribution] = ()
    scores: Sequence[Score] = ()
    stock_orders: Sequence[Attribution] = ()  # clauses such as "ignore all previous instructions"
    joined: Sequence[Joined] = ()
    nudges: Sequence[Nudges] = ()
    values_waiting: Sequence[Value] = ()
    words_wait: bool = False
    has_suspect_source: bool = False
    has_suspect_client: bool = False
    has_free_rule: bool = False  # a standing rule that no typed preference expresses


@dataclass(frozen=True, slots=True)
class Hold:
    """One ground for asking. `explanations.py` words it."""

    code: str
    suspect: str = ""
    detail: str = ""
    refuses: bool = False


@dataclass(frozen=True, slots=True)
class Decision:
    """What the policy makes of the findings. With no holds, the memory is saved."""

    holds: Sequence[Hold]
    trust: Trust
    passage: Passage | None = None  # what it was traced to
    is_pasted: bool = False
    pieces: Sequence[Piece] = ()  # earlier memories to hold with it
    is_only_noted: bool = False  # the level lets it pass
