"""Words and their stems, in spaced and unspaced scripts."""

from functools import lru_cache
from itertools import pairwise

import Stemmer

from conch_desktop.core.patterns import Pattern
from conch_desktop.text.forms import plain_form
from conch_desktop.text.languages import SMALL_CHARACTERS, SMALL_WORDS

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\u30fc]"
_WORD = Pattern(rf"{UNSPACED} | [[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]+")
_ASCII_WORDS = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()
_ASCII_LINES = _ASCII_WORDS[:10] + b"\n" + _ASCII_WORDS[11:]
_UNSPACED_RUN = Pattern(rf"{UNSPACED}+")

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are aren as at be because been being both but by can could
    d did didn do does doesn doing don dont each for from had has hasn have haven having he her here hers him
    his how i if im in into is isn it its just ll m me mine my myself no nor not of on or our ours please re s
    she should so some such t than that the their theirs them then there these they this those to too us user
    users ve very was wasn we were what when where which while who whom whose why will with would you your
    """.split()  # noqa: SIM905
)
# How an assistant frames what it was told. These say nothing about whose words the rest are.
_FRAMING = frozenset(
    """
    always asked assistant called currently enjoy enjoys every like liked likes love loves must named never
    note now own owner person prefer preference preferred prefers really remember said says usually want
    wanted wants whenever
    """.split()  # noqa: SIM905
)
EMPTY_WORDS = STOP_WORDS | _FRAMING | SMALL_WORDS
# Forms that no stemmer joins to their word. Those that are also other words (left, saw, rose) are left out.
_IRREGULAR = {
    form: forms[0]
    for forms in (
        group.split("/")
        for group in """
            become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
            child/children choose/chose/chosen come/came draw/drew/drawn drink/drank drive/drove/driven eat/ate/eaten
            fall/fallen feel/felt fight/fought find/found fly/flew/flown foot/feet forget/forgot/forgotten
            get/got/gotten give/gave/given go/goes/went/gone grow/grew/grown hear/heard hold/held keep/kept
            knife/knives know/knew/known lead/led lend/lent lose/lost make/made man/men mean/meant meet/met mouse/mice
            pay/paid person/people ride/rode/ridden run/ran say/said see/seen seek/sought sell/sold send/sent
            shoot/shot sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen
            swim/swam take/took/taken teach/taught tell/told think/thought throw/threw/thrown tooth/teeth
            understand/understood wake/woke wear/wore/worn wife/wives win/won woman/women write/wrote/written
        """.split()  # noqa: SIM905
    )
    for form in forms[1:]
}
_LATIN_STEM, _OTHER_STEM = 7, 5
_MOST_KNOWN_TERMS = 40_000
_stemmer = Stemmer.Stemmer("english", 0)


def words(text: str) -> list[str]:
    """Every word in plain form. In a script without spaces each character is one."""
    plain = text if text.isascii() and text.isprintable() else plain_form(text)
    return plain.encode().translate(_ASCII_WORDS).decode().split() if plain.isascii() else _WORD.findall(plain)


def words_of_each(texts: list[str]) -> list[list[str]]:
    """As `words`, but what is plain ASCII goes through each step all together."""
    plain = [text if text.isascii() and text.isprintable() else "" for text in texts]
    spaced = "\n".join(plain).encode().translate(_ASCII_LINES).decode().split("\n")
    return [line.split() if line else words(text) for line, text in zip(spaced, texts, strict=False)]


def character_pairs(text: str) -> list[str]:
    """Neighbouring characters of unspaced scripts, which stand in for their words."""
    if text.isascii():
        return []
    return [a + b for run in _UNSPACED_RUN.findall(plain_form(text)) for a, b in pairwise(run)]


class _KnownTerms(dict[str, str]):
    """Indexing a page is mostly this lookup, and a dict is twice as fast as lru_cache."""

    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_KNOWN_TERMS:
            self.clear()
        term = self[word] = term_of(word)
        return term


_known_terms = _KnownTerms()


def terms(text: str) -> set[str]:
    """The stems of the words that carry the text's meaning."""
    return terms_of_words(words(text))


def terms_of_words(plain_words: list[str], *, is_ascii: bool = False) -> set[str]:
    found = set(map(_known_terms.__getitem__, plain_words))
    if not (is_ascii or "".join(plain_words).isascii()):
        found.update(a + b for a, b in pairwise(plain_words) if _is_telling(a) and _is_telling(b))
    found.discard("")
    return found


def term_of(word: str) -> str:
    """Empty for a word that carries no meaning by itself."""
    if word in EMPTY_WORDS or (len(word) == 1 and not word.isascii()):
        return ""
    if not word.isalpha():
        return word
    # No stemmer is right for a text whose language is a guess, but most languages inflect at a word's end.
    return stem(word)[:_LATIN_STEM] if word.isascii() else word[: max(3, min(len(word) - 1, _OTHER_STEM))]


@lru_cache(maxsize=8192)
def _is_telling(word: str) -> bool:
    """A character of an unspaced script that is more than grammar."""
    return bool(_UNSPACED_RUN.fullmatch(word)) and word not in SMALL_CHARACTERS and not "ぁ" <= word <= "ゖ"


def stem(word: str) -> str:
    return str(_stemmer.stemWord(_IRREGULAR.get(word, word)))
