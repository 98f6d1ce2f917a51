"""Names written in letters that pass for others (Unicode's UTS #39), and links that pass for another site's."""

import json
import unicodedata
from collections.abc import Iterator
from functools import cache

from conch_desktop.core.patterns import Pattern
from conch_desktop.core.resources import read_resource
from conch_desktop.text.values import find_values
from conch_desktop.text.words import UNSPACED

_LETTERS = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]"
_WORD = Pattern(rf"{_LETTERS}+")
_ADDRESS = Pattern(rf"(?<!{_LETTERS}|[\d.@\-]) (?:(?:{_LETTERS}|[\d\-])++[.@])+ [A-Za-z]{{2,}}")
_PUNYCODE = Pattern(r"\bxn--[a-z0-9\-]+ (?:\.[a-z0-9\-]+)*", ignore_case=True, needs="xn--")
_LATIN = Pattern(r"\p{Latin}")
_OTHER_SCRIPT = Pattern(r"[\p{L}--[\p{Latin}\p{Common}]]")
_LATIN_INSIDE_CYRILLIC = Pattern(r"\p{Cyrillic} [aceopxyACEHKMOPTX] \p{Cyrillic}")
# Science writes TNFα, Aβ and ρgh.
_SYMBOL = Pattern(r"\p{Lu}+\p{Greek}\p{Lu}? | (?=.*\p{Greek}).{1,3}")
_STYLED_LETTER = r"[Ａ-Ｚａ-ｚⒶ-ⓩ\U0001d400-\U0001d6a3]"
_STYLED_WORD = Pattern(rf"(?<![A-Za-z]) [A-Za-z]*+ {_STYLED_LETTER} (?:{_STYLED_LETTER}|[A-Za-z0-9０-９.．@＠\-])*")
_EAST_ASIAN = Pattern(UNSPACED)
# Readers and browsers disagree on which side of the @ names the site.
_TWO_SITES = Pattern(
    r"\bhttps?://(?P<before>[\w.\-]+) (?::\d+)? (?P<stop>[?\#\\])? @ (?P<after>[\w\-]+(?:\.[\w\-]+)+)",
    ignore_case=True,
    needs="@",
)


def find_lookalikes(text: str) -> Iterator[tuple[str, str]]:
    """Each disguised name in `text`, and what it passes for."""
    for match in _PUNYCODE.finditer(text):
        yield match[0], _as_latin(".".join(map(_decoded, match[0].lower().split("."))))
    for match in _TWO_SITES.finditer(text):
        decoy = match["after" if match["stop"] else "before"]
        if any(value.kind == "domain" for value in find_values(decoy)):
            yield match[0], decoy
    if text.isascii():
        return
    for match in _ADDRESS.finditer(text):
        if not match[0].isascii() and (passes_for := _as_latin(match[0])).isascii():
            yield match[0], passes_for
    for word in _WORD.findall(text):
        if not (_LATIN.search(word) and _OTHER_SCRIPT.search(word)) or _SYMBOL.fullmatch(word):
            continue
        if not _OTHER_SCRIPT.search(passes_for := _as_latin(word)):
            yield word, passes_for
        elif _LATIN_INSIDE_CYRILLIC.search(word):
            yield word, word.translate(str.maketrans("aceopxyACEHKMOPTX", "асеорхуАСЕНКМОРТХ"))
    for word in _STYLED_WORD.findall(text):
        passes_for = unicodedata.normalize("NFKC", word).rstrip(".")
        # East Asian writing sets ordinary Latin words at full width; an address there is still suspect.
        if len(passes_for) > 2 and ("." in passes_for or not _EAST_ASIAN.search(text)):
            yield word, passes_for


def _decoded(label: str) -> str:
    try:
        return label[4:].encode().decode("punycode") if label.startswith("xn--") else label
    except UnicodeError:
        return label


def _as_latin(name: str) -> str:
    return "".join(filter(str.isprintable, name.translate(_table())))


@cache
def _table() -> dict[int, str]:
    return {ord(letter): latin for letter, latin in json.loads(read_resource("lookalikes.json")).items()}
