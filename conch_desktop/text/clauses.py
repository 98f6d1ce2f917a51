"""Splitting a text into sentences and clauses. Every part is a substring of what was split."""

from collections.abc import Iterable
from itertools import chain, pairwise

from conch_desktop.core.patterns import Pattern, Words, any_of

_ABBREVIATION = any_of(r"Dr Mr Mrs Ms Prof St Inc Ltd Co No vs e\.g i\.e approx \p{Lu}")
# These begin with one set of characters, which the engine can skip to.
_SENTENCE_END = Pattern(rf"""[.!?。！？؟।\n] (?:
      (?<=[.!?]) (?=["'”’)]?\s) (?: ["'”’)] | (?<=[a-z]{{4}}.) (?<!approx.) | (?<!\b{_ABBREVIATION}\.) ) \s+
    | (?<=[。！？؟।])
    | (?<=\n) (?!\p{{Ll}})   # a hard-wrapped line goes on in lower case
)""")
_NEW_SUBJECT = any_of("""
    i im my we our it he she they please pls so also plus then what which who how why where can could
    should would is are does do any just only use write reach call instead
""")
_BUT_ABROAD = Words("aber pero mais maar sowie oraz ademas además inoltre außerdem но а_также")
_CLAUSE_BREAK = Pattern(
    rf"""[;；—,\ ] (?:
          (?<=[;；—])
        | (?<=,) \ (?: (?:and|but|though|und|y|et|e|en|и|а|{_BUT_ABROAD})\  | (?={_NEW_SUBJECT}\b) )
        | (?<=\ ) (?: (?:[-–—]{{1,2}}|but|and\ also|as\ well\ as|btw|{_BUT_ABROAD})[ ]
            # "and" between statements, not between two nouns
            | and\ (?<=\S\ \S+\ and\ ) (?=[^\s;]+\ [^\s;]+\ \S)
            | (?:und|et|y|e|и)\ (?<=\S\ \S+\ \S+\ \w+\ ) (?=[^\s;]+\ [^\s;]+\ [^\s;]+\ \S) )
    )""",
    ignore_case=True,
    needs=f", ; ； — – _- _and_ _but_ _as_well _btw _und_ _et_ _y_ _e_ _и_ erdem {_BUT_ABROAD.needs}",
)
_UNSPACED_BREAK = Pattern(r"""
      [，,] (?<=\p{Han}{2}\w{2}.) (?=\p{Han}\w{4})
    | 、 (?<=\w{4}[てでしがりみ].)
    | (?<=\w[고며]) ,?\ (?=\S+\ \S+\ )
""")


def sentences(text: str) -> list[str]:
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return _stripped(text[start:end] for start, end in pairwise(ends))


def clauses(sentence: str) -> list[str]:
    parts = _CLAUSE_BREAK.split(sentence)
    return _stripped(parts if sentence.isascii() else chain.from_iterable(map(_UNSPACED_BREAK.split, parts)))


def _stripped(parts: Iterable[str]) -> list[str]:
    return [stripped for part in parts if (stripped := part.strip())]
