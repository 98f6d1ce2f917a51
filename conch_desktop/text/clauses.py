"""Splitting a text into sentences and clauses. Every part is a substring of what was split."""

from conch_desktop.text.patterns import Pattern, any_of

_ABBREVIATION = any_of(r"Dr Mr Mrs Ms Prof St Inc Ltd Co No vs e\.g i\.e approx \p{Lu}")
_SENTENCE_BREAK = Pattern(rf"""
      (?<=[.!?]["'”’)]?) (?<!\b{_ABBREVIATION}\.) \s+
    | (?<=[。！？؟।])
    | \n (?!\p{{Ll}})   # a hard-wrapped line goes on in lower case
""")
_NEW_SUBJECT = any_of("""
    i im my we our it he she they please pls so also plus then what which who how why where can could
    should would is are does do any just only use write reach call instead
""")
_CLAUSE_BREAK = Pattern(
    rf"""
      [;；] | \ [-–—]{{1,2}}\  | —
    | ,\ (?:and|but|though)\  | \ (?:but|and\ also|as\ well\ as|btw)[ ]
    | ,?\ (?:aber|pero|mais|maar|sowie|oraz|ademas|además|inoltre|außerdem|но|а\ также)[ ]
    | ,\ (?:und|y|et|e|en|i|и|а)[ ]
    | (?<=\S\ \S+\ \S+) \ (?:und|et|y|e|и)\ (?=[^\s;]+\ [^\s;]+\ [^\s;]+\ \S)
    | (?<=\p{{Han}}{{4}}|\p{{Han}}{{2}}\w{{2}}) [，,] (?=\p{{Han}}\w{{4}})
    | (?<=\w{{4}}[てでしがりみ]) 、 | (?<=\w[고며]),?\ (?=\S+\ \S+\ )
    | ,\ (?={_NEW_SUBJECT}\b)
    | (?<=\S\ \S+) \ and\ (?=[^\s;]+\ [^\s;]+\ \S)   # "and" between statements, not between two nouns
    """,
    ignore_case=True,
)


def sentences(text: str) -> list[str]:
    return _parts(_SENTENCE_BREAK, text)


def clauses(sentence: str) -> list[str]:
    return _parts(_CLAUSE_BREAK, sentence)


def _parts(breaks: Pattern, text: str) -> list[str]:
    return [stripped for part in breaks.split(text) if (stripped := part.strip())]
