"""BM25 over postings in memory. Memories are known by their slot, a small number that is never reused.

SQLite's FTS5 scores its matches a row at a time, and is too slow for recall's targets: see docs/recall.md.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray

from conch_desktop.search.tokens import (
    SHORTEST_CORRECTED,
    is_lone_character,
    query_words,
    search_words,
    slips_of,
    term_of,
)
from conch_desktop.text.words import words

Scores = NDArray[np.float32]

# A memory is a sentence or two, where a repeated word means little: each term counts once.
_K1, _B = 0.9, 0.4  # Anserini's defaults
_GUESS_WEIGHT = 0.7  # a corrected or completed word
_CHARACTER_WEIGHT = 0.4  # one character of a longer word in an unspaced script
_QUERY_WORDS = 64
_COMPLETIONS = 30
_ADDED_AT_ONCE = 4000


class WordIndex:
    """The memories that have each term."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        """`texts` take the first slots."""
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._vocabulary: defaultdict[str, set[str]] = defaultdict(set)  # words, by their first letter
        self._lengths = array("f")
        self._total_length = 0
        for start in range(0, len(texts), _ADDED_AT_ONCE):
            self._add_many(texts[start : start + _ADDED_AT_ONCE])

    def add(self, text: str) -> None:
        """Takes the next slot. A removed memory stays here, and is filtered out by its caller."""
        slot, found = len(self._lengths), search_words(text)
        self._learn(found)
        for term in set(map(term_of, found)):
            self._postings[term].append(slot)
        self._lengths.append(len(found))
        self._total_length += len(found)

    def _add_many(self, texts: Sequence[str]) -> None:
        """The same as `add` for each, but faster."""
        found = list(map(search_words, texts))
        every, lengths = list(chain.from_iterable(found)), list(map(len, found))
        distinct = set(every)
        terms = list(set(map(term_of, distinct)))
        term_numbers = dict(zip(terms, count()))
        word_numbers = {word: term_numbers[term_of(word)] for word in distinct}
        first = len(self._lengths)
        slots = np.repeat(np.arange(first, first + len(texts)), lengths)
        pairs = np.sort(np.fromiter(map(word_numbers.__getitem__, every), np.int64, len(every)) << 32 | slots)
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        bounds = np.searchsorted(pairs >> 32, np.arange(len(terms) + 1)).tolist()
        ordered = array("i", (pairs & 0xFFFFFFFF).astype(np.intc).tobytes())
        for term, (start, end) in zip(terms, pairwise(bounds), strict=True):
            self._postings[term] += ordered[start:end]
        self._learn(distinct)
        self._lengths.extend(lengths)
        self._total_length += len(every)

    def score(self, query: str, in_scope: NDArray[np.bool_], *, unfinished: bool = False) -> Scores:
        """For each slot; 0 where no word matches. With `unfinished`, the last word may be only begun.

        Rarity is counted within `in_scope`, so that what can't be recalled doesn't change the order.
        """
        scores = np.zeros(len(self._lengths), np.float32)
        lengths, in_all = np.frombuffer(self._lengths, np.float32), int(np.count_nonzero(in_scope))
        average = max(1.0, self._total_length / max(1, len(lengths)))
        for term, weight in self._weighted_terms(query, unfinished).items():
            slots = np.frombuffer(self._postings[term], np.intc)
            slots = slots[in_scope[slots]]
            rarity = math.log(1 + (in_all - len(slots) + 0.5) / (len(slots) + 0.5))
            scores[slots] += weight * rarity * (_K1 + 1) / (1 + _K1 * (1 - _B) + _K1 * _B / average * lengths[slots])
        return scores

    def _weighted_terms(self, query: str, unfinished: bool) -> dict[str, float]:
        asked = list(dict.fromkeys(query_words(query)))[:_QUERY_WORDS]
        weights: dict[str, float] = {}
        guesses: list[str] = []
        for word in asked:
            if term_of(word) in self._postings:
                weights[term_of(word)] = _CHARACTER_WEIGHT if is_lone_character(word) and len(asked) > 1 else 1.0
            else:
                guesses += self._meant_by(word)
        guesses += (term_of(first + second) for first, second in pairwise(words(query))) if "-" in query else ()
        if unfinished and (typed := words(query)):
            guesses += self._completions(typed[-1])
        return {term: _GUESS_WEIGHT for term in guesses if term in self._postings} | weights

    def _meant_by(self, word: str) -> list[str]:
        """For a word that no memory has: a slip, the start of a longer word, or two words run together."""
        if len(word) < SHORTEST_CORRECTED or not word.isalpha():
            return []
        slips = set(slips_of(word))
        if meant := [*map(term_of, slips & self._vocabulary[word[0]]), *(slips & self._postings.keys())]:
            return meant
        halves = ((term_of(word[:cut]), term_of(word[cut:])) for cut in range(2, min(len(word), 30) - 1))
        joined = next((pair for pair in halves if all(half in self._postings for half in pair)), ())
        return self._completions(word) or list(joined)

    def _completions(self, start: str) -> list[str]:
        longer = [word for word in self._vocabulary[start[0]] if word.startswith(start)]
        return list(map(term_of, sorted(longer, key=lambda word: (len(word), word))[:_COMPLETIONS]))

    def _learn(self, found: Iterable[str]) -> None:
        for word in found:
            self._vocabulary[word[0]].add(word)
