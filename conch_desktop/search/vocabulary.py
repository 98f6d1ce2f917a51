"""The words that memories have, and which of them a word of a query may mean."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable

from conch_desktop.search.stems import COMPOUNDING, languages_of, stem_in, term_of, with_other_prefixes
from conch_desktop.search.tokens import SHORTEST_CORRECTED, slips_of

_COMPLETIONS = 30
_SHARED_START = 3  # letters that two forms of a word have in common
_SHORTEST_PART, _SHORTEST_COMPOUND = 4, 8
_SURELY_A_COMPOUND = 14  # so long a word is searched for its parts, whatever the language


class Vocabulary:
    """`terms` is all that is indexed, and is kept up by the caller."""

    def __init__(self, terms: Container[str]) -> None:
        self._terms = terms
        self._by_letter: defaultdict[str, set[str]] = defaultdict(set)
        self._languages: set[str] = set()
        self._compounds: set[str] = set()

    def learn_words(self, found: Iterable[str]) -> None:
        for word in found:
            self._by_letter[word[0]].add(word)
            if len(word) >= _SURELY_A_COMPOUND and word.isalpha():
                self._compounds.add(word)

    def learn_language(self, found: Collection[str]) -> None:
        """From one memory's words."""
        if languages := languages_of(found):
            self._languages.update(languages)
            if not COMPOUNDING.isdisjoint(languages):
                self._compounds.update(word for word in found if len(word) >= _SHORTEST_COMPOUND)

    def other_forms(self, word: str, languages: Iterable[str]) -> set[str]:
        """The terms of its other forms, in `languages` or the memories' own, and of the compounds that it is in."""
        term = term_of(word)
        found = set(with_other_prefixes(term))
        if not word.isascii() or len(word) < _SHORTEST_PART:
            return found
        if possible := self._languages.union(languages):
            start = word[:_SHARED_START]
            alike = [other for other in self._by_letter[word[0]] if other.startswith(start)]
            for language in possible:
                if len(root := stem_in(language, word)) >= _SHARED_START:
                    alike_here = (other for other in alike if other.startswith(root[:-1]))
                    found.update(term_of(other) for other in alike_here if stem_in(language, other) == root)
        part = term if len(term) >= _SHORTEST_PART else word
        return found.union(term_of(other) for other in self._compounds if part in other and _is_part(part, other))

    def meant_by(self, word: str, languages: Iterable[str]) -> set[str]:
        """For a word that no memory has: a slip, the start of a longer word, or the parts of a compound."""
        if len(word) < SHORTEST_CORRECTED or not word.isalpha():
            return set()
        slips = set(slips_of(word))
        if meant := {*map(term_of, slips & self._by_letter[word[0]]), *(s for s in slips if s in self._terms)}:
            return meant
        return self.completions(word) or self._parts_of(word, languages)

    def completions(self, start: str) -> set[str]:
        longer = [word for word in self._by_letter[start[0]] if word.startswith(start)]
        return set(map(term_of, sorted(longer, key=lambda word: (len(word), word))[:_COMPLETIONS]))

    def _parts_of(self, word: str, languages: Iterable[str]) -> set[str]:
        """Both halves; or, where words are joined freely, either."""
        halves = [(term_of(word[:cut]), term_of(word[cut:])) for cut in range(2, min(len(word), 40) - 1)]
        if both := next((pair for pair in halves if all(half in self._terms for half in pair)), None):
            return set(both)
        if COMPOUNDING.isdisjoint(self._languages.union(languages)):
            return set()
        parts = (half for pair in halves if min(map(len, pair)) >= _SHORTEST_PART for half in pair)
        return {part for part in parts if part in self._terms}


def _is_part(part: str, compound: str) -> bool:
    """It begins the compound, or ends it but for a short ending, and another word's worth of letters is left."""
    is_at_an_end = compound.startswith(part) or part in compound[-len(part) - 2 :]
    return is_at_an_end and len(compound) - len(part) >= _SHORTEST_PART
