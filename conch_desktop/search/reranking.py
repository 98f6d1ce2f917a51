"""Puts the best matches of an explicit recall in a better order, with the cross-encoder."""

import logging
from collections.abc import Sequence

from conch_desktop.encoder.reranker import Reranker
from conch_desktop.search.matches import Match
from conch_desktop.search.stems import languages_of
from conch_desktop.search.tokens import search_words

RERANKED = 15
# What one point of the cross-encoder's log-odds is worth beside a search's score.
_WEIGHT = 4.0
_FEWEST_WORDS = 2  # it was trained on questions, and a keyword alone tells it little
_log = logging.getLogger(__name__)


def is_worth_reranking(query: str, matches: Sequence[Match]) -> bool:
    texts = [query, *(match.memory.text for match in matches[:3])]
    return len(matches) > 1 and len(search_words(query)) >= _FEWEST_WORDS and all(map(_is_english, texts))


def reranked(query: str, matches: Sequence[Match], reranker: Reranker) -> list[Match]:
    """Blocks. A memory in another language keeps its place, and so do all if the model fails."""
    places = [place for place, match in enumerate(matches[:RERANKED]) if _is_english(match.memory.text)]
    try:
        scores = {place: reranker.score(query, matches[place].memory.text) for place in places}
    except Exception:
        _log.exception("The reranker failed")
        return list(matches)
    best_first = sorted(places, key=lambda place: -(matches[place].score + _WEIGHT * scores[place]))
    moved = dict(zip(places, best_first, strict=True))
    return [matches[moved.get(place, place)] for place in range(len(matches))]


def _is_english(text: str) -> bool:
    letters = [character for character in text[:300] if character.isalpha()]
    return 20 * sum(not letter.isascii() for letter in letters) <= len(letters) and not languages_of(search_words(text))
