"""What sort of memory a text is, whether it is private, and what it is about. `python -m training.recall` learns it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain, pairwise
from zlib import crc32

import numpy as np

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.core.resources import read_arrays
from conch_desktop.guard.privacy import has_an_identity_number, listed_subjects
from conch_desktop.guard.stakes import Floats
from conch_desktop.text.words import words

WEIGHTS = "traits.npz"
BUCKETS = 2**15
TOPICS = """none food travel transport health fitness money home family pets work learning clothes beauty gadgets screen
    reading music hobbies schedule code writing identity other""".split()  # noqa: SIM905
# Giving a private memory away costs more than keeping an ordinary one back, so this is under a half.
_PRIVATE_FROM = 0.25
_STANDING_FROM = 0.4
_READ_CHARACTERS = 600
_GRAM = 4


class Role(IntEnum):
    """All but a fact are standing: they hold for the person in any chat. The higher, the worse it is to miss one."""

    FACT = 0
    PREFERENCE = 1
    RULE = 2  # for how an assistant is to work
    CONSTRAINT = 3  # such as an allergy


# Where each answer's outputs are.
ROLES, PRIVACY, SUBJECTS = slice(0, 4), slice(4, 6), slice(6, 6 + len(TOPICS))
# The commonest ways to say each in English. They are too few words for the model to be sure of.
_SUBJECT = r"^(?:(?:the\ )?user\ |i\ |i['’]m\ )?(?:(?:is|am|really|strongly|usually|strictly)\ )*"
_PLAIN_OPENINGS = {
    role: Pattern(_SUBJECT + any_of(listed) + r"\b", ignore_case=True)
    for role, listed in (
        (
            Role.PREFERENCE,
            r"prefers? likes? loves? enjoys? hates? dislikes? avoids? can['’]t_stand",
        ),
        (Role.RULE, r"always never(?!_\w+e[dn]\b) do_not don['’]t"),
        (Role.CONSTRAINT, r"(?:a_)?(?:vegetarian|vegan|pescatarian|teetotal) allergic \w+_intolerant gluten_free"),
    )
}
_PLAIN_OPENING_WEIGHT = 3.0


@dataclass(frozen=True, slots=True)
class Traits:
    """Conch's reading of one text."""

    role: Role
    is_private: bool
    topics: Floats  # the probability of each of TOPICS


class TraitReader:
    """A linear model over a text's words and, where there is one, its vector from the usual model."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights

    def read(self, text: str, vector: Floats | None = None) -> Traits:
        outputs = self._outputs(text, vector)
        for plain_role, opening in _PLAIN_OPENINGS.items():
            outputs[plain_role] += _PLAIN_OPENING_WEIGHT * bool(opening.search(text))
        roles = _probabilities(outputs[ROLES])
        role = Role(1 + int(roles[1:].argmax())) if 1 - roles[Role.FACT] >= _STANDING_FROM else Role.FACT
        is_private = _probabilities(outputs[PRIVACY])[1] >= _PRIVATE_FROM or has_an_identity_number(text)
        return Traits(role, bool(is_private), _probabilities(outputs[SUBJECTS]))

    def _outputs(self, text: str, vector: Floats | None) -> Floats:
        weights, found = self._weights, features(text)
        by_words: Floats = weights["words"][found].sum(axis=0, dtype=np.float32) / len(found) ** 0.5 + weights["bias"]
        if vector is None:
            return by_words
        return by_words * weights["share of words"] + vector @ weights["vector"] + weights["vector bias"]


@cache
def trait_reader() -> TraitReader:
    return TraitReader(read_arrays(WEIGHTS))


def features(text: str) -> list[int]:
    """Hashed: each word and its parts, neighbouring words, how the text opens, and the lists that it is on."""
    text = text[:_READ_CHARACTERS]
    found = words(text)
    # "Loves horses" is about the person, and "Ana loves horses" isn't.
    named = [f"{place}@{word}" for place, word in enumerate(found[:2])] + [f"1$@{word[-2:]}" for word in found[1:2]]
    named += [f"0$@{word[-ending:]}" for word in found[:1] for ending in (1, 2)]
    named += (f"{first} {second}" for first, second in pairwise(found))
    return list({0, *map(_bucket, named), *chain.from_iterable(map(_of_word, found))})


@lru_cache(maxsize=8000)
def _of_word(word: str) -> tuple[int, ...]:
    marked = "<0>" if word.isdigit() else f"<{word}>"
    grams = (marked[start : start + _GRAM] for start in range(len(marked) - _GRAM + 1))
    lists = (f"{subject}#{copy}" for subject in listed_subjects(word) for copy in range(6))  # as heavy as a word
    return tuple(map(_bucket, (marked, f"{marked}!", *grams, *lists)))


def _bucket(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % BUCKETS


def _probabilities(outputs: Floats) -> Floats:
    raised = np.exp(outputs - outputs.max())
    shares: Floats = raised / raised.sum()
    return shares
