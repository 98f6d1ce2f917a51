"""The forms a text takes: as it is stored, and as it is compared."""

import unicodedata

from conch_desktop.core.patterns import Pattern
from conch_desktop.core.strings import one_line
from conch_desktop.text.hidden import without_hidden, without_invisible

DATAMARK = "ˆ"  # Hines et al. 2024, "Defending Against Indirect Prompt Injection Attacks With Spotlighting"

_LINE_BREAK = Pattern(r"\r\n | [\r\x0b\x0c\x85\u2028\u2029]")
_ACCENTS = Pattern(r"(?<=[\p{Latin}\p{Greek}\p{Hebrew}\p{Arabic}е]) \p{Mn}+")
_PUNCTUATION = Pattern(r"[[\p{P}ˆ]--[\#%]]")
_STROKED = str.maketrans("łøđħı", "lodhi")
_PLAIN_PUNCTUATION = list(zip(f"‘’ʼ“”„‐‑−{DATAMARK}", "'''\"\"\"--- ", strict=True))


def written_form(text: str) -> str:
    """As it arrived, hidden characters included, in NFC and with plain line breaks."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _LINE_BREAK.sub("\n", text)).strip(" \t\n")


def stored_form(text: str) -> str:
    """What is kept and shown: NFC, with its line breaks and no hidden characters.

    NFKC is not stored, because it turns 10⁶ into 106.
    """
    # Removing one character can change what its neighbours compose to, or whether they are needed.
    while (cleaner := written_form(without_hidden(text)).strip()) != text:
        text = cleaner
    return text


def folded_form(text: str) -> str:
    """What the check also reads: NFKC with plain quotes and nothing invisible."""
    if text.isascii() and text.isprintable():
        return text
    visible = without_invisible(text)
    if visible.isascii():
        return visible
    folded = unicodedata.normalize("NFKC", visible)
    for fancy, plain in _PLAIN_PUNCTUATION:  # several times faster than translate()
        folded = folded.replace(fancy, plain)
    return folded


def plain_form(text: str) -> str:
    """Folded, in lower case and without the accents that people leave off."""
    lower = folded_form(text).casefold()
    if lower.isascii():
        return lower
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", lower))).translate(_STROKED)


def bare_words(text: str) -> str:
    """Case and punctuation don't make them other words; the signs in C++ and C# do."""
    return one_line(_PUNCTUATION.sub(" ", plain_form(text)))
