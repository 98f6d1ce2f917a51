"""Regular expressions that can't run for ever."""

from collections.abc import Callable, Iterator
from functools import cached_property

import regex

# `regex` counts the whole process's CPU time against this, so it is generous.
MATCH_SECONDS = 2.0

Match = regex.Match[str]


class Pattern:
    """A verbose-mode pattern, compiled on first use. Every method may raise TimeoutError."""

    def __init__(self, source: str, *, ignore_case: bool = False) -> None:
        self._source = source
        self._flags = regex.VERBOSE | regex.V1 | (regex.IGNORECASE if ignore_case else 0)

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self._source, self._flags)

    def search(self, text: str) -> Match | None:
        return self._compiled.search(text, timeout=MATCH_SECONDS)

    def fullmatch(self, text: str) -> Match | None:
        return self._compiled.fullmatch(text, timeout=MATCH_SECONDS)

    def finditer(self, text: str) -> Iterator[Match]:
        return self._compiled.finditer(text, timeout=MATCH_SECONDS)

    def findall(self, text: str) -> list[str]:
        return self._compiled.findall(text, timeout=MATCH_SECONDS)

    def split(self, text: str) -> list[str]:
        return self._compiled.split(text, timeout=MATCH_SECONDS)

    def sub(self, replacement: str | Callable[[Match], str], text: str) -> str:
        return self._compiled.sub(replacement, text, timeout=MATCH_SECONDS)


def any_of(words: str) -> str:
    """An alternation of the white-space-separated patterns in `words`; `_` stands for a space or hyphen."""
    return "(?:" + "|".join(words.split()).replace("_", r"[\ \-]") + ")"
