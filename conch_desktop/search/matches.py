"""What a search finds, and how much of that is worth giving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from conch_desktop.model.memory import Memory
from conch_desktop.search.index import WORDS_WEIGHT
from conch_desktop.search.relevance import Means, Purpose, Signs, log_odds

# The least log-odds, against nothing being wanted. `python -m training.recall` prints what they come to.
_ANSWERS_A_QUERY = -2.0  # without one match as likely as this, a query finds nothing
_MAY_ANSWER_A_QUERY = -3.5  # beside such a one, if it has some of the words
_CLOSE_BEHIND, _FAR_BEHIND = 2.0, 4.5  # the best. One is always given, and the other never
_BEARS_ON_A_PROMPT = -1.0
_PLAINLY_WANTED = -0.5
# Half of the corpus's queries share no word with their answers. Real ones mostly do, so ranking leans that way.
_PLAIN_WEIGHT = 6.0
_EVERY_WORD = 0.69  # a slip, or another form of a word, counts for less than the word


@dataclass(frozen=True, slots=True)
class Match:
    """One memory that a search found."""

    memory: Memory
    score: float  # for ranking
    log_odds: float
    share_of_words: float  # of the query's, by their rarity

    @property
    def has_every_word(self) -> bool:
        return self.share_of_words >= _EVERY_WORD

    @property
    def answers(self) -> bool:
        return self.log_odds >= _ANSWERS_A_QUERY or self.has_every_word

    @property
    def is_plainly_wanted(self) -> bool:
        """The bar for a private memory in a project's chat."""
        return self.log_odds >= _PLAINLY_WANTED or self.has_every_word


def matches_of(memories: Sequence[Memory], signs: Signs, purpose: Purpose, means: Means) -> Iterator[Match]:
    odds = log_odds(signs, purpose, means)
    plain = signs["nearness"] + WORDS_WEIGHT * signs["coverage"]
    scores = odds + _PLAIN_WEIGHT * plain if purpose is Purpose.QUERY else odds
    return map(Match, memories, scores.tolist(), odds.tolist(), signs["share of words"].tolist())


def answering(matches: Sequence[Match]) -> list[Match]:
    """None, unless one of them is likely to answer the query."""
    if not any(match.answers for match in matches):
        return []
    best = max(match.log_odds for match in matches)
    least = max(min(_ANSWERS_A_QUERY, best - _CLOSE_BEHIND), best - _FAR_BEHIND)
    return [
        match
        for match in matches
        if match.log_odds >= (_MAY_ANSWER_A_QUERY if match.share_of_words else least) or match.has_every_word
    ]


def bearing(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.log_odds >= _BEARS_ON_A_PROMPT]
