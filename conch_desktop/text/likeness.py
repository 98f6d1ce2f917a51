"""How two memories' words stand to each other: one repeats the other, or they differ in one detail."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from conch_desktop.core.patterns import Pattern
from conch_desktop.text.languages import SMALL_WORDS
from conch_desktop.text.shortening import NEGATIONS, STOP, Tokens, spelled, substance, with_stops
from conch_desktop.text.words import STOP_WORDS, stem, words

_ANY = "\0"
_LONGEST_OPENING = 40
_LONGEST_STATEMENT = 20
# What follows one of these adds to a statement. After "at", "on" or "before" it may narrow it instead.
_ADDS = frozenset({STOP, "because", "called", "named"})
_LIMITS = NEGATIONS | frozenset("unless except only if until but when whenever however though although or ?".split())  # noqa: SIM905
_SAYS_IT_CHANGED = Pattern(r"\b(?:now|currently|nowadays|anymore|(?<=\bno\ )longer)\b", ignore_case=True)
# A person or thing has one of these at a time. "Now takes X" doesn't end "Takes Y".
_EXCLUSIVE = frozenset({"live", "based", "favourite", "favorite", "port", "version"})
# One works at a firm, or for it. What works on Linux, or with it, may work elsewhere too.
_EMPLOYED = frozenset({("work", "at"), ("work", "for")})
# One can do these to many things at once.
_NOT_EXCLUSIVE = frozenset(
    "like love enjoy hate dislike visited speak know own met read watched play also allergic friend".split()  # noqa: SIM905
)


def openings(text: str) -> Iterator[Tokens]:
    """The substance of each shorter statement that `text` begins with, and doesn't go on to limit."""
    tokens = with_stops(text)
    limited_to = max((place for place, token in enumerate(tokens) if _limits(token)), default=0)
    shortest = 2 if tokens and tokens[0].isascii() else 1  # without spaces, a whole statement is one token
    for end in range(max(shortest, limited_to + 1), min(len(tokens), _LONGEST_OPENING)):
        if tokens[end] in _ADDS:
            yield tuple(token for token in tokens[:end] if token != STOP)


def repeats(text: str, other: str) -> bool:
    """Whether `other` surely says all that `text` does."""
    said = substance(text)
    return bool(said) and (said == substance(other) or said in openings(other))


def may_repeat(said: Tokens, other: Tokens) -> bool:
    """Whether `other` has all of `said` in order, about the same subject. Only a person can tell."""
    rest = iter(other)
    is_opening = other[: len(said)] == said and not STOP_WORDS.isdisjoint(other[len(said) : len(said) + 1])
    is_within = len(said) >= (2 if is_opening else 3) and all(token in rest for token in said)
    same_subject = said[0] in other[:1] or (other[0] == "always" and said[0] in other[1:2])
    more = set(other).difference(said)
    return is_within and same_subject and not any(_limits(token) or token.endswith(("'s", "’s")) for token in more)


def frames(text: str) -> Iterator[tuple[Tokens, Tokens]]:
    """The statement with one detail left out, and that detail: a name, a number, or whether it is denied."""
    tokens = [token for token in spelled(_SAYS_IT_CHANGED.sub("", text)) if token != STOP]
    if len(tokens) > _LONGEST_STATEMENT:
        return
    plain = tuple(token.casefold() for token in tokens)
    affirmed = tuple(token.removesuffix("s") for token in plain if token not in NEGATIONS and token != "do")
    yield (_ANY, *affirmed), (str(NEGATIONS.isdisjoint(plain)),)
    start = 0
    for is_detail, run in groupby(tokens, _is_detail) if _NOT_EXCLUSIVE.isdisjoint(affirmed) else ():
        end = start + len(list(run))
        rest = tuple(token.removesuffix("s") for token in (*plain[:start], _ANY, *plain[end:]))
        # A name that comes first is who it is about, and two people can do the same.
        if is_detail and start and len(rest) > 1:
            yield rest, plain[start:end]
        start = end


def corrects(text: str, older: str) -> bool:
    """Whether `text` itself says that one detail of `older` has changed."""
    if not _SAYS_IT_CHANGED.search(text) or "also" in words(text):
        return False
    before = dict(frames(older))
    changed = (frame for frame, detail in frames(text) if before.get(frame, detail) != detail)
    return any(frame[0] == _ANY or _is_exclusive(frame) for frame in changed)


def may_conflict(text: str, other: str) -> bool:
    """Whether they are the same statement but for a word or two: a detail, a liking, or whether it is denied."""
    first, second = _stems(text), _stems(other)
    shared, different = len(first & second), max(len(first - second), len(second - first))
    # Two names at the start are two people, who may well differ.
    return 0 < shared >= different <= 2 and not (_is_about_someone(text, other) and _is_about_someone(other, text))


def has_a_limit(text: str) -> bool:
    """Whether it has a denial, a condition or an exception."""
    return any(map(_limits, with_stops(text)))


@lru_cache(maxsize=256)
def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in STOP_WORDS and word not in SMALL_WORDS}


def _is_about_someone(text: str, other: str) -> bool:
    first, second = [*words(text), "", ""][:2]
    is_a_subject = not first.endswith("s") and first not in STOP_WORDS and second.endswith(("s", "ed"))
    return is_a_subject and text[:1].isupper() and first not in words(other)


def _is_exclusive(frame: Tokens) -> bool:
    return not (_EXCLUSIVE.isdisjoint(frame) and _EMPLOYED.isdisjoint(pairwise(frame)))


def _limits(token: str) -> bool:
    return token in _LIMITS or token.endswith(("n't", "n’t"))


def _is_detail(token: str) -> bool:
    return token[0].isupper() or any(character.isdigit() or character in "@./" for character in token)
