"""BM25 over postings in memory. Memories are known by their slot, a small number that is never reused.

SQLite's FTS5 scores its matches a row at a time, and is too slow for recall's targets: see docs/judge.md.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray

from conch_desktop.search.stems import is_small_word, languages_of, term_of
from conch_desktop.search.tokens import is_lone_character, query_words, search_words
from conch_desktop.search.vocabulary import Vocabulary
from conch_desktop.text.words import words

Scores = NDArray[np.float32]

# A memory is a sentence or two, where a repeated word means little: each term counts once.
_K1, _B = 0.9, 0.4  # Anserini's defaults
_FORM_WEIGHT = 0.9  # another form in some language, or a compound that has the word
_GUESS_WEIGHT = 0.7  # a corrected or completed word
_CHARACTER_WEIGHT = 0.4  # one character of a longer word in an unspaced script
_QUERY_WORDS = 64
_ADDED_AT_ONCE = 4000


class WordIndex:
    """The memories that have each term."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        """`texts` take the first slots."""
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._vocabulary = Vocabulary(self._postings)
        self._lengths = array("f")
        self._total_length = 0
        for start in range(0, len(texts), _ADDED_AT_ONCE):
            self._add_many(texts[start : start + _ADDED_AT_ONCE])

    def add(self, text: str) -> None:
        """Takes the next slot. A removed memory stays here, and is filtered out by its caller."""
        slot, found = len(self._lengths), search_words(text)
        self._vocabulary.learn_words(found)
        self._vocabulary.learn_language(found)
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
        self._vocabulary.learn_words(distinct)
        for of_one in found:
            self._vocabulary.learn_language(of_one)
        self._lengths.extend(lengths)
        self._total_length += len(every)

    def score(self, query: str, in_scope: NDArray[np.bool_], *, unfinished: bool = False) -> Scores:
        """For each slot: 0 where no word matches, and 1 for a memory of usual length that has them all.

        Rarity is counted within `in_scope`, so that what can't be recalled doesn't change the order.
        With `unfinished`, the last word may be only begun.
        """
        scores, best_possible = np.zeros(len(self._lengths), np.float32), 0.0
        in_all = int(np.count_nonzero(in_scope))
        for importance, terms in self._wanted(query, unfinished):
            slots, weights = self._having(terms, in_scope)
            # A word that no memory has counts as much as the rarest that one could have.
            having = max(1, len(slots))
            rarity = importance * math.log(1 + (max(in_all, having) - having + 0.5) / (having + 0.5))
            scores[slots] += weights * rarity * self.brevity(slots)
            best_possible += rarity
        return scores / np.float32(best_possible or 1)

    def brevity(self, slots: NDArray[np.integer]) -> Scores:
        """What BM25 multiplies each one's score by: over 1 for a short memory, and under for a long one."""
        average = max(1.0, self._total_length / max(1, len(self._lengths)))
        lengths: Scores = np.frombuffer(self._lengths, np.float32)[slots]
        return np.asarray((_K1 + 1) / (1 + _K1 * (1 - _B) + _K1 * _B / average * lengths), np.float32)

    def _having(self, terms: dict[str, float], in_scope: NDArray[np.bool_]) -> tuple[NDArray[np.intc], Scores]:
        """The slots with any of the terms, each once, and the weight of the best that each has."""
        best_first = sorted((term for term in terms if term in self._postings), key=terms.__getitem__, reverse=True)
        postings = [np.frombuffer(self._postings[term], np.intc) for term in best_first]
        slots = np.concatenate([np.empty(0, np.intc), *postings])
        weights = np.repeat(np.array([terms[term] for term in best_first], np.float32), list(map(len, postings)))
        kept = np.unique(slots, return_index=True)[1] if len(postings) > 1 else slice(None)
        slots, weights = slots[kept], weights[kept]
        return slots[in_scope[slots]], weights[in_scope[slots]]

    def _wanted(self, query: str, unfinished: bool) -> Iterator[tuple[float, dict[str, float]]]:
        """For each word of the query: how much it counts, and the terms that stand for it, each with a weight."""
        asked, typed = list(dict.fromkeys(query_words(query)))[:_QUERY_WORDS], words(query)
        languages = languages_of(asked)
        small = [word for word in asked if is_small_word(word, languages)]
        # One alone may be an English word that a memory has: "son", "hat", "van".
        if not (len(small) == 1 and query.isascii() and term_of(small[0]) in self._postings):
            asked = [word for word in asked if word not in small] or asked
        begun = typed[-1] if unfinished and typed else ""
        joined = {word: term_of("".join(pair)) for pair in pairwise(typed) for word in pair if "-".join(pair) in query}
        for word in dict.fromkeys([*asked, begun] if begun else asked):
            terms = dict.fromkeys(self._vocabulary.other_forms(word, languages), _FORM_WEIGHT) | {term_of(word): 1.0}
            is_known = any(term in self._postings for term in terms)
            guesses = set() if is_known else self._vocabulary.meant_by(word, languages)
            guesses |= self._vocabulary.completions(word) if word == begun else set()
            guesses |= {joined[word]} if word in joined else set()
            importance = _CHARACTER_WEIGHT if is_lone_character(word) and len(asked) > 1 else 1.0
            yield importance, dict.fromkeys(guesses, _GUESS_WEIGHT) | terms
