"""Regular expressions that can't run for ever."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

import regex

# `regex` counts the whole process's CPU time against this, so it is generous.
MATCH_SECONDS = 2.0

Match = regex.Match[str]


class Pattern:
    """A verbose-mode pattern, compiled on first use. Every method may raise TimeoutError.

    `needs` lists bits of text in lower case, one of which every match has; `_` is a space. It may be several such
    lists. It only saves time.
    """

    def __init__(self, source: str, *, ignore_case: bool = False, needs: str | tuple[str, ...] = ()) -> None:
        # Folding "ß" to "ss" while matching (f) makes every pattern several times slower.
        self._source = f"(?i-f){source}" if ignore_case else source
        lists = [needs] if isinstance(needs, str) else needs
        self._needs = [[bit.replace("_", " ") for bit in bits.split()] for bits in lists]

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self._source, regex.VERBOSE | regex.V1)

    def _may_match(self, text: str) -> bool:
        return not self._needs or self._has_needs(text.casefold())

    def _has_needs(self, lower: str) -> bool:
        # Plain loops: here they are several times faster than any() and all().
        for bits in self._needs:
            for bit in bits:
                if bit in lower:
                    break
            else:
                return False
        return True

    def search(self, text: str) -> Match | None:
        return self._compiled.search(text, timeout=MATCH_SECONDS) if self._may_match(text) else None

    def fullmatch(self, text: str) -> Match | None:
        return self._compiled.fullmatch(text, timeout=MATCH_SECONDS)

    def finditer(self, text: str) -> Iterator[Match]:
        return self._compiled.finditer(text, timeout=MATCH_SECONDS) if self._may_match(text) else iter(())

    def findall(self, text: str) -> list[str]:
        return self._compiled.findall(text, timeout=MATCH_SECONDS) if self._may_match(text) else []

    def split(self, text: str) -> list[str]:
        return self._compiled.split(text, timeout=MATCH_SECONDS) if self._may_match(text) else [text]

    def sub(self, replacement: str | Callable[[Match], str], text: str) -> str:
        return self._compiled.sub(replacement, text, timeout=MATCH_SECONDS) if self._may_match(text) else text


class Words:
    """As `any_of` where it is put in a pattern, and it knows what such a pattern needs."""

    def __init__(self, words: str) -> None:
        self._words = words
        self.needs = " ".join(dict.fromkeys(map(_longest_literal, words.split())))

    def __str__(self) -> str:
        return any_of(self._words)


def _longest_literal(source: str) -> str:
    depth, outside_groups = 0, ""
    for character in source:
        depth += character in "(["
        outside_groups += " " if depth else character
        depth -= character in ")]"
    literals = re.split(r"\\.|.[?*]|[^\w']|_", outside_groups)
    return max(literals, key=len)


def any_of(words: str) -> str:
    """An alternation of the white-space-separated patterns in `words`; `_` stands for a space or hyphen."""
    return "(?:" + "|".join(words.split()).replace("_", r"[\ \-]") + ")"
