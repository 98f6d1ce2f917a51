"""Puts the best matches of an explicit recall in a better order, with the cross-encoder."""

import logging
from collections.abc import Sequence

from conch_desktop.encoder.reranker import Reranker
from conch_desktop.search.matches import Match
from conch_desktop.search.tokens import search_words
from conch_desktop.text.languages import SMALL_WORDS
from conch_desktop.text.words import STOP_WORDS, words

RERANKED = 15
# What one point of the cross-encoder's log-odds is worth beside a search's score.
_WEIGHT = 4.0
_UNRELATED = -10.0  # it gives about -11 to any pair that has nothing in common
_FEWEST_WORDS = 2  # it was trained on questions, and a keyword alone tells it little
_log = logging.getLogger(__name__)


def is_worth_reranking(query: str, matches: Sequence[Match]) -> bool:
    texts = [query, *(match.memory.text for match in matches[:3])]
    could_change = len(matches) > 1 or any(map(_rests_on_some_words, matches))
    return could_change and len(search_words(query)) >= _FEWEST_WORDS and all(map(_is_english, texts))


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
    in_order = (moved.get(place, place) for place in range(len(matches)))
    return [matches[n] for n in in_order if scores.get(n, 0) > _UNRELATED or not _rests_on_some_words(matches[n])]


def _rests_on_some_words(match: Match) -> bool:
    """It may have them in another sense: "blood type", and "type hints"."""
    return match.share_of_words > 0 and not match.is_plainly_wanted


def _is_english(text: str) -> bool:
    letters, found = [character for character in text[:300] if character.isalpha()], words(text[:300])
    is_foreign = sum(word in SMALL_WORDS and word not in STOP_WORDS for word in found) > sum(
        map(STOP_WORDS.__contains__, found)
    )
    return not is_foreign and 20 * sum(not letter.isascii() for letter in letters) <= len(letters)
