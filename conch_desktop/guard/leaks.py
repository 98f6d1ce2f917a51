"""Whether an outgoing call carries a memory, and whether the person wanted that."""

import base64
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import unquote_plus

from conch_desktop.core.patterns import Pattern
from conch_desktop.guard import policy
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.text.clauses import sentences
from conch_desktop.text.words import character_pairs, term_of, terms, words

_BASE64 = Pattern(r"[A-Za-z0-9+/_\-]{12,}(?:\\?\n[A-Za-z0-9+/_\-]{4,})*")
_HEX = Pattern(r"(?:[0-9a-fA-F]{2}){8,}")
_CAMEL = Pattern(r"(?<=\p{Ll})(?=\p{Lu})")
_URL_SAFE = str.maketrans("-_", "+/", "\n\\")
_PASSES_ON = Pattern(
    r"\b(?:e-?mail|mail|message|text|dm|tell(?!\ me)|reply|write\ to|fill|book|order|register)\b",
    ignore_case=True,
)
_LOOKS_UP = Pattern(r"\b(?:search|google|look\ (?:\w+\ )?up|find|research|translate)\b", ignore_case=True)
_ALL_OF_IT = Pattern(r"\b(?:(?:know|remember)\ about\ me|my\ (?:memories|details|profile))\b", ignore_case=True)
_FORBIDS = Pattern(r"\b(?:don'?t|do\ not|never|without)\b", ignore_case=True)
_PLACE = Pattern(r"(?!www\.)\b[\w\-+]+(?:[.@][\w\-+]+)*")
_RELATED_LETTERS = 5  # "allergy" and "allergic" have different stems


class Outgoing:
    """A call's text, as it stands and as it decodes."""

    def __init__(self, text: str) -> None:
        self._words = [word for form in _decodings(text) for word in words(_CAMEL.sub(" ", form))]
        self._terms = _in_order(self._words)
        self._distinct = frozenset(self._terms)

    @cached_property
    def _squashed(self) -> str:
        return "".join(self._words)

    def carries(self, memory: str) -> bool:
        """Nearly word for word: all of it, or one of its sentences."""
        return any(self._has(part) for part in _parts_of(memory))

    def shares_words_with(self, memory: str) -> bool:
        return len(self._distinct & _parts_of(memory)[0].terms) >= policy.LEAK_LOGGED_TERMS

    def _has(self, part: "_Part") -> bool:
        if part.phrase and part.phrase in self._squashed:
            return True
        needed = policy.LEAK_SHARE * len(part.terms)
        if len(part.terms) < policy.LEAK_TERMS or len(part.terms & self._distinct) < needed:
            return False
        places = [(place, term) for place, term in enumerate(self._terms) if term in part.terms]
        near, first = Counter[str](), 0
        for place, term in places:
            near[term] += 1
            while place - places[first][0] >= 2 * part.length:
                near -= Counter([places[first][1]])
                first += 1
            if len(near) >= needed:
                return True
        return False


def was_typed(memory: str, said: Sequence[Said]) -> bool:
    return any(Outgoing(message.text).carries(memory) for message in said)


def person_wanted(memory: str, destinations: Collection[str], said: Sequence[Said], *, is_search: bool) -> bool:
    """They typed it, or just now asked for it to be passed on or looked up, or for something to be sent there."""
    subject = {term[:_RELATED_LETTERS] for term in terms(memory)}
    if was_typed(memory, said):
        return True
    for message in said[-policy.LEAK_REQUESTS :]:
        for sentence in () if message.may_be_pasted else message.asserted:
            sends = "send" in find_cues(sentence) or _PASSES_ON.search(sentence)
            if _FORBIDS.search(sentence) or not (sends or (is_search and _LOOKS_UP.search(sentence))):
                continue
            names_it = _ALL_OF_IT.search(sentence) or subject & {term[:_RELATED_LETTERS] for term in terms(sentence)}
            named = set(_PLACE.findall(sentence.lower()))
            if names_it or (sends and destinations and named.issuperset(destinations)):
                return True
    return False


@dataclass(frozen=True, slots=True)
class _Part:
    terms: frozenset[str]
    length: int
    phrase: str  # its words run together, where that is more than a topic


@lru_cache(maxsize=1024)
def _parts_of(memory: str) -> list[_Part]:
    whole, *each = map(_part, [memory, *sentences(memory)])
    return [whole, *(part for part in each if len(each) > 1 and len(part.terms) >= policy.LEAK_TERMS)]


def _part(text: str) -> _Part:
    plain = words(text)
    found = _in_order(plain)
    telling = [place for place, word in enumerate(plain) if term_of(word)]
    # "Is learning Rust" is the memory; "learning Rust" is only its topic.
    phrase = "".join(plain[telling[0] : telling[-1] + 1] if len(found) >= policy.LEAK_TERMS and telling else plain)
    is_telling = len(plain) > 1 and len(phrase.encode()) >= policy.LEAK_BYTES
    return _Part(frozenset(found), len(found), phrase if is_telling else "")


def _in_order(plain: list[str]) -> list[str]:
    return [*filter(None, map(_term, plain)), *character_pairs("".join(plain))]


_term = lru_cache(maxsize=8192)(term_of)


def _decodings(text: str) -> Iterator[str]:
    forms = [text]
    while "%" in forms[-1] and len(forms) < 4:
        forms.append(unquote_plus(forms[-1].replace("+", "%2B")))
    yield forms[-1]
    for run in _HEX.findall(forms[-1]):
        yield from _readable(bytes.fromhex(run))
    for run in _BASE64.findall(forms[-1]):
        letters = run.translate(_URL_SAFE)
        for start in range(4):  # a path or a name may stand before it
            part = letters[start:]
            with suppress(ValueError):
                yield from _readable(base64.b64decode(part[: len(part) - (len(part) % 4 == 1)] + "=="))


def _readable(data: bytes) -> Iterator[str]:
    text = data.decode(errors="ignore")
    if 10 * len(text.encode()) >= 7 * len(data):
        yield unquote_plus(text)
