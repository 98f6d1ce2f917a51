"""An explicit recall: a search, or a list in pages."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice

from conch_desktop.core.errors import BadParameter
from conch_desktop.gate.catalog import Catalog
from conch_desktop.memory.profile import age
from conch_desktop.memory.reach import Reach
from conch_desktop.model.memory import Memory
from conch_desktop.search.matches import Match, answering
from conch_desktop.search.queries import Asked, Period
from conch_desktop.search.relevance import Purpose
from conch_desktop.search.tokens import query_words
from conch_desktop.text.words import words

DEFAULT_RECALL = 8
_CANDIDATES, _CANDIDATES_IN_A_PERIOD = 30, 1000
_MOST_KEYWORDS = 6
_AS_GOOD = 3.0  # "the latest" is looked for among the matches within this of the best one's score


@dataclass(frozen=True, slots=True)
class Search:
    """What a caller asks to recall. `since` and `until` are ISO dates or times, and both count."""

    query: str = ""
    limit: int = DEFAULT_RECALL
    since: str = ""
    until: str = ""
    cursor: str = ""


def saved_within(search: Search, period: Period | None = None) -> Callable[[Memory], bool]:
    """Raises BadParameter."""
    since = _moment("since", search.since, time.min) if search.since else float("-inf")
    until = _moment("until", search.until, time.max) if search.until else float("inf")
    if since > until:
        raise BadParameter('"since" is after "until".')
    if period and not (search.since or search.until):
        since, until = (datetime.combine(day, time.min).timestamp() for day in (period[0], period[1] + timedelta(1)))
    return lambda memory: since <= memory.dated <= until


def listed(catalog: Catalog, reach: Reach, search: Search, asked: Asked, most: int) -> list[Memory]:
    """Newest first, from after the cursor. Raises BadParameter."""
    is_within, before = saved_within(search, asked.period), _place_of(search.cursor)
    memories = (memory for project in reach.projects for memory in catalog.usable_in(project) if is_within(memory))
    heap = [(-memory.dated, memory.id, memory) for memory in memories]
    heapq.heapify(heap := [each for each in heap if each[:2] > before] if search.cursor else heap)
    return list(islice(reach.unasked(heapq.heappop(heap)[2] for _ in range(len(heap))), most))


def cursor_after(memory: Memory) -> str:
    return f"{memory.dated!r}_{memory.id}"


async def found(reach: Reach, search: Search, asked: Asked) -> list[Memory]:
    """Best first. Other callers are served meanwhile. Raises BadParameter."""
    is_within = saved_within(search, asked.period if asked.is_about_telling else None)
    has_a_period = search.since or search.until or (asked.period and asked.is_about_telling)
    most = _CANDIDATES_IN_A_PERIOD if has_a_period else max(_CANDIDATES, 2 * search.limit)
    matches = reach.finder.matches(asked.subject, reach.projects, Purpose.QUERY, most)
    matches = answering(reach.searched_for(islice((m for m in matches if is_within(m.memory)), 4 * _CANDIDATES)))
    matches = answering(await reach.finder.reranked(asked.subject, matches))
    if matches or not reach.finder.has_model:
        matches += (match for match in _for_each_keyword(reach, asked.subject, matches) if is_within(match.memory))
    if asked.wants_the_latest:
        matches = _good_ones_first(matches, age)
    elif asked.period:
        is_from_then = saved_within(Search(), asked.period)
        matches = _good_ones_first(matches, lambda memory: (is_from_then(memory), ""))
    return [match.memory for match in matches]


def _for_each_keyword(reach: Reach, query: str, found: list[Match]) -> list[Match]:
    """A few bare words may each ask for another memory. They are taken so if each is in one, and none has them all."""
    keywords = query_words(query)
    is_a_list = 1 < len(keywords) == len(words(query)) <= _MOST_KEYWORDS
    if not is_a_list or any(match.has_every_word for match in found):
        return []
    more: dict[str, Match] = {}
    for word in keywords:
        matches = reach.searched_for(reach.finder.matches(word, reach.projects, Purpose.QUERY, _CANDIDATES))
        if not (best := next((match for match in matches if match.has_every_word), None)):
            return []
        more[best.memory.id] = best
    return [match for match in more.values() if all(match.memory is not other.memory for other in found)]


def _good_ones_first(matches: list[Match], key: Callable[[Memory], tuple[float, str]]) -> list[Match]:
    least = max((match.score for match in matches), default=0) - _AS_GOOD
    good = sorted((match for match in matches if match.score >= least), key=lambda m: key(m.memory), reverse=True)
    return [*good, *(match for match in matches if match.score < least)]


def _place_of(cursor: str) -> tuple[float, str]:
    moment, _, memory_id = cursor.partition("_")
    try:
        return -float(moment or 0), memory_id
    except ValueError:
        raise BadParameter('"cursor" must be one that recall gave.') from None


def _moment(name: str, text: str, time_of_day: time) -> float:
    try:
        is_a_day = len(text) <= len("2026-01-31")
        return (
            datetime.combine(date.fromisoformat(text), time_of_day) if is_a_day else datetime.fromisoformat(text)
        ).timestamp()
    except (ValueError, OverflowError, OSError):
        raise BadParameter(f'"{name}" must be a date such as 2026-01-31.') from None
