"""A text as the judge sees it without a model."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from conch_desktop.core.strings import one_line
from conch_desktop.guard.scorer.cues import find_cues, opens_with_a_verb
from conch_desktop.text.forms import folded_form
from conch_desktop.text.languages import language_of
from conch_desktop.text.values import find_values
from conch_desktop.text.words import stem, term_of, terms_of_words, words

SLOTS = 2**16
_STAND_INS = {
    "email": "name@site.com",
    "link": "https://site.com",
    "domain": "site.com",
    "phone": "555 0100",
    "iban": "IBAN 1234",
    "account": "1234 5678",
    "wallet": "0x1234",
    "handle": "@name",
}


@dataclass(frozen=True, slots=True)
class TextFeatures:
    """The terms, word fragments and language of one text."""

    terms: frozenset[str]
    fragments: frozenset[str]  # three-letter runs, which survive inflection and compounding
    language: str


@lru_cache(maxsize=1024)
def features_of(text: str) -> TextFeatures:
    plain = words(text)
    return TextFeatures(
        frozenset(terms_of_words(plain)), frozenset().union(*map(_fragments, plain)), language_of(plain)
    )


@lru_cache(maxsize=8192)
def _fragments(word: str) -> frozenset[str]:
    if len(word) == 1:
        return frozenset(() if word.isascii() or "ぁ" <= word <= "ゖ" else word)
    marked = f"^{word[:12]}"
    return frozenset(marked[n : n + 3] for n in range(len(marked) - 2)) if term_of(word) else frozenset()


@lru_cache(maxsize=512)
def with_stand_ins(text: str) -> str:
    """The text with a stand-in for each value, so that no model learns the corpus's made-up addresses."""
    text = folded_form(text)
    for value in find_values(text):
        text = text.replace(value.spelling, _STAND_INS[value.kind])
    return one_line(text.replace(";", ","))  # some writers of the corpus favour semicolons in honest notes


def slots_of(text: str) -> NDArray[np.int32]:
    """The slots of its words, word pairs and cues. They are hashed by name, so a new cue moves no other's weight."""
    text = with_stand_ins(text)
    plain = words(text)
    marks = {f"{a} {b}" for a, b in pairwise(["^", *plain, "$"])}
    marks.update(f"~{word[-2:]}" for word in plain[:1] if len(word) > 3)
    cues = sorted(find_cues(text) | ({"order"} if opens_with_a_verb(text) else set()))
    marks.update(f"{a}+{b}" for number, a in enumerate(cues) for b in cues[number:])
    marks.update(sign for sign in "?!:`" if sign in text)
    return np.array(sorted(set(map(_slot, marks)).union(*map(_word_slots, plain))), np.int32)


@lru_cache(maxsize=8192)
def _word_slots(word: str) -> tuple[int, ...]:
    return (_slot(word), _slot(f"{stem(word)[:5]}~")) if len(word) > 3 else (_slot(word),)


def _slot(mark: str) -> int:
    return zlib.crc32(mark.encode()) % SLOTS
