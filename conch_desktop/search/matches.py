"""What a search finds, and how much of that is worth giving."""

from collections.abc import Sequence
from dataclasses import dataclass

from conch_desktop.model.memory import Memory

# The least chance of being wanted. `python -m training.recall` prints what each comes to on the corpus.
ANSWERS_A_QUERY = 0.12  # without one match as likely as this, a query finds nothing
MAY_ANSWER_A_QUERY = 0.02
BEARS_ON_A_PROMPT = 0.3
PLAINLY_WANTED = 0.3  # for a private memory in a project's chat


@dataclass(frozen=True, slots=True)
class Match:
    """One memory that a search found."""

    memory: Memory
    score: float  # for ranking
    chance: float  # that it is wanted at all
    coverage: float  # the share of the query's words that it has, by their rarity


def answering(matches: Sequence[Match]) -> list[Match]:
    """None, unless one of them is likely to answer the query. One with all of its words always may."""
    if not any(match.chance >= ANSWERS_A_QUERY or has_every_word(match) for match in matches):
        return []
    return [match for match in matches if match.chance >= MAY_ANSWER_A_QUERY or has_every_word(match)]


def has_every_word(match: Match) -> bool:
    """A long memory, a slip or another form of a word each count for less than all."""
    return match.coverage >= 0.55


def bearing(matches: Sequence[Match]) -> list[Match]:
    """Those that bear on a prompt, the likeliest first."""
    return sorted((match for match in matches if match.chance >= BEARS_ON_A_PROMPT), key=lambda match: -match.chance)


def is_plainly_wanted(match: Match) -> bool:
    return match.chance >= PLAINLY_WANTED or has_every_word(match)
