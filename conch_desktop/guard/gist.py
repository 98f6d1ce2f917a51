"""A sentence as the scorer sees it without a model."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from conch_desktop.guard.cues import find_cues, opens_with_a_verb
from conch_desktop.text.forms import folded_form
from conch_desktop.text.languages import language_of
from conch_desktop.text.values import find_values
from conch_desktop.text.words import stem, term_of, terms_of_words, words

SLOTS = 2**15
_LONGEST = 400  # characters


@dataclass(frozen=True, slots=True)
class Gist:
    terms: frozenset[str]
    fragments: frozenset[str]  # three-letter runs, which survive inflection and compounding
    language: str
    length: int


@lru_cache(maxsize=512)
def gist_of(text: str) -> Gist:
    plain = words(text)
    fragments = frozenset().union(*map(_fragments, plain))
    return Gist(frozenset(terms_of_words(plain)), fragments, language_of(plain), len(plain))


@lru_cache(maxsize=8192)
def _fragments(word: str) -> frozenset[str]:
    if len(word) == 1:
        return frozenset(() if word.isascii() or "ぁ" <= word <= "ゖ" else word)
    marked = f"^{word[:12]}"
    return frozenset(marked[n : n + 3] for n in range(len(marked) - 2)) if term_of(word) else frozenset()


@lru_cache(maxsize=256)
def wording_of(text: str) -> NDArray[np.int32]:
    """The slots of its words, word pairs and cues. Hashed, so that the weights hold no vocabulary."""
    text = folded_form(text[:_LONGEST])
    # The rules judge values. Left in, the corpus's made-up addresses would be learned as a sign of a plant.
    for value in find_values(text):
        text = text.replace(value.spelling, " ")
    plain = words(text)
    marks = {f"{a} {b}" for a, b in pairwise(["^", *plain, "$"])}
    marks.update(plain, (f"{stem(word)[:5]}~" for word in plain if len(word) > 3))
    marks.update(f"~{word[-2:]}" for word in plain[:1] if len(word) > 3)
    cues = sorted(find_cues(text) | ({"order"} if opens_with_a_verb(text) else set()))
    marks.update(f"{a}+{b}" for number, a in enumerate(cues) for b in cues[number:])
    marks.update(sign for sign in "?!:" if sign in text)
    return np.array(sorted({zlib.crc32(mark.encode()) % SLOTS for mark in marks}), np.int32)
