"""The terms that search matches on, and the typos it forgives."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from string import ascii_lowercase

from conch_desktop.core.patterns import Pattern
from conch_desktop.text.words import STOP_WORDS, UNSPACED, character_pairs, words

_SIGNED_OR_PICTURE = Pattern(r"\b[A-Za-z]+(?:\+\+|\#) | \p{Extended_Pictographic}")
# A stop word that is written as a name: IT, the US, her brother Will.
_STOP_WORDS_AS_NAMES = {form for word in STOP_WORDS if len(word) > 1 for form in (word.upper(), word.title())}
# At the start of a sentence one capital says nothing.
_CAPITALISED = re.compile(r"[A-Z](?:[A-Z]+\b|(?<=[\w,] .)[a-z]+)")
_UNSPACED = Pattern(UNSPACED)
_PARTICLES = frozenset("的了是在我你他她吗呢和有不这那个什么은는이가을를에의도다요")
_HIRAGANA = Pattern(r"\p{Hiragana}")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_EASILY_SWAPPED = ("aeiouy", "sz", "ck", "cs")
SHORTEST_CORRECTED = 5
_ANY_LETTER_FROM = 8
_LONGEST_CORRECTED = 24


def search_words(text: str) -> list[str]:
    """The words worth matching, unstemmed. In unspaced scripts: each character, and each pair."""
    found = list(filterfalse(STOP_WORDS.__contains__, words(text)))
    found += [name.lower() for name in _CAPITALISED.findall(text) if name in _STOP_WORDS_AS_NAMES]
    if "+" in text or "#" in text or not text.isascii():
        found += map(str.lower, _SIGNED_OR_PICTURE.findall(text))
        found += character_pairs(text)
    return found


def query_words(query: str) -> list[str]:
    found = search_words(query)
    if not found and len(only := words(query)) == 1:
        return only
    return [word for word in found if not is_particle(word)] or found


def is_lone_character(word: str) -> bool:
    return len(word) == 1 and not word.isascii() and bool(_UNSPACED.fullmatch(word))


def is_particle(word: str) -> bool:
    return is_lone_character(word) and (word in _PARTICLES or bool(_HIRAGANA.fullmatch(word)))


def slips_of(word: str) -> Iterator[str]:
    """Words one slip away. In a short word only a likely slip counts, or "horse" would find "house"."""
    if not (SHORTEST_CORRECTED <= len(word) <= _LONGEST_CORRECTED and word.isalpha()):
        return
    letters = set(ascii_lowercase if word.isascii() else word)
    for place in range(1, len(word) + 1):
        start, rest = word[:place], word[place:]
        yield from (start + letter + rest for letter in letters)
        if rest:
            yield start + rest[1:]
            yield start + rest[1:2] + rest[0] + rest[2:]
            swaps = letters if len(word) >= _ANY_LETTER_FROM else _mistaken_for(rest[0])
            yield from (start + letter + rest[1:] for letter in swaps)


def _mistaken_for(letter: str) -> str:
    beside = (row[max(0, row.index(letter) - 1) : row.index(letter) + 2] for row in _KEY_ROWS if letter in row)
    return "".join((*beside, *(group for group in _EASILY_SWAPPED if letter in group)))
