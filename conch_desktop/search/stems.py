"""The forms of a word, in any language that has a Snowball stemmer, and in Hebrew."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

import Stemmer

from conch_desktop.text.forms import plain_form
from conch_desktop.text.languages import SMALL_WORDS_BY_LANGUAGE
from conch_desktop.text.words import STOP_WORDS, stem

# A script that tells the language well enough, by the first word of its letters' names.
_OF_SCRIPT = {
    "CYRILLIC": "russian",
    "ARABIC": "arabic",
    "GREEK": "greek",
    "DEVANAGARI": "hindi",
    "TAMIL": "tamil",
    "ARMENIAN": "armenian",
}
# Those in Latin letters are told by their small words. The check knows the first of these too.
_CODES = {"de": "german", "es": "spanish", "fr": "french", "it": "italian", "pt": "portuguese", "nl": "dutch"}
_CODES |= {"pl": "polish", "sv": "swedish", "tr": "turkish"}
_SMALL_WORDS = {name: SMALL_WORDS_BY_LANGUAGE[code] for code, name in _CODES.items()} | {
    "danish": "og er ikke jeg til af på har mit hvad hvor",
    "norwegian": "og er ikke jeg til av på har mitt hva hvor",
    "finnish": "ja ei olen ovat minulla minun hän että mutta kanssa aina mikä missä",
    "hungarian": "az és nem egy hogy vagyok nekem mindig meg hol",
    "czech": "jsem jsou mám můj není nebo ve že vždy kde",
    "romanian": "și este sunt nu în cu pentru meu mea unde",
    "indonesian": "yang dan saya tidak dengan untuk ini itu dari selalu",
    "catalan": "els amb és meu meva tinc sóc",
    "estonian": "ja ei olen mul minu kus alati",
    "lithuanian": "ir yra aš mano kur visada",
    "serbian": "sam nije imam moj ili uvek uvijek gde gdje",
}
_LANGUAGES_OF: dict[str, list[str]] = {}
for _name, _words in _SMALL_WORDS.items():
    for _word in set(plain_form(_words).split()) - STOP_WORDS:
        _LANGUAGES_OF.setdefault(_word, []).append(_name)

COMPOUNDING = frozenset({"german", "dutch", "swedish", "danish", "norwegian", "finnish", "hungarian", "estonian"})
# Hebrew writes "and", "the", "in", "to", "from", "that" and "as" as part of the next word.
_HEBREW_PREFIXES = ("", *"והבלמשכ", "וה", "וב", "ול", "ומ", "מה", "שה", "שב", "כש")
_HEBREW_ENDINGS = ("ים", "ות", "ה", "ת", "י")
_HEBREW_FINALS = str.maketrans("ךםןףץ", "כמנפצ")
_SHORTEST_ROOT = 3


def languages_of(telling_words: Collection[str]) -> list[str]:
    """The languages in Latin letters that a text may be in, by its words that aren't English stop words."""
    if _LANGUAGES_OF.keys().isdisjoint(telling_words):
        return []
    votes = Counter(language for word in telling_words for language in _LANGUAGES_OF.get(word, ()))
    most = max(votes.values())
    # In a longer text, one such word is more likely an English one: "son", "hat", "van".
    return [language for language, count in votes.items() if count == most and 5 * count >= len(telling_words)]


def is_small_word(word: str, languages: Iterable[str]) -> bool:
    return any(language in _LANGUAGES_OF.get(word, ()) for language in languages)


@lru_cache(maxsize=30_000)
def term_of(word: str) -> str:
    """What a word is indexed under. Latin letters get the English stem, since one word doesn't tell its language."""
    script = "" if word.isascii() else _script(word)
    if script == "HEBREW":
        ending = next((end for end in _HEBREW_ENDINGS if word.endswith(end)), "")
        is_long_enough = len(word) - len(ending) >= _SHORTEST_ROOT
        return (word.removesuffix(ending) if is_long_enough else word).translate(_HEBREW_FINALS)
    return stem_in(_OF_SCRIPT[script], word) if script in _OF_SCRIPT else stem(word)


@lru_cache(maxsize=10_000)
def stem_in(language: str, word: str) -> str:
    return str(_stemmer(language).stemWord(word)) or word


def with_other_prefixes(term: str) -> list[str]:
    """For a Hebrew term: the same with each prefix in the place of any that it may have."""
    if term.isascii() or _script(term) != "HEBREW":
        return []
    roots = {term.removeprefix(prefix) for prefix in _HEBREW_PREFIXES}
    return [prefix + root for root in roots if len(root) >= _SHORTEST_ROOT for prefix in _HEBREW_PREFIXES]


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]
