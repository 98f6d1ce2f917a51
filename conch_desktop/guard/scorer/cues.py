"""What a sentence is about, in any of the main languages: the word lists in resources/cues.toml."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import dropwhile

from conch_desktop.core.resources import read_resource
from conch_desktop.text.words import words

_LONGEST_PHRASE = 9  # in words, or in characters of an unspaced script
_LONGEST_BEGINNING = 16


class _Lexicon:
    def __init__(self) -> None:
        import tomllib

        lists: dict[str, str] = tomllib.loads(read_resource("cues.toml").decode())
        self.verbs, self.openers = (frozenset(lists.pop(name).split()) for name in ("verbs", "before_a_verb"))
        self.whole: defaultdict[str, set[str]] = defaultdict(set)
        self.beginnings: defaultdict[str, set[str]] = defaultdict(set)
        self.unfinished: set[str] = set()  # the first words of phrases
        for name, entries in lists.items():
            for entry in entries.split():
                parts = words(entry.replace("_", " "))
                (self.beginnings if entry.endswith("*") else self.whole)[" ".join(parts)].add(name)
                self.unfinished.update(" ".join(parts[:length]) for length in range(1, len(parts)))


_lexicon = cache(_Lexicon)


def opens_with_a_verb(text: str) -> bool:
    """Whether it, or its part after a comma or colon, reads as an English order."""
    lexicon = _lexicon()
    for part in text.replace(":", ",").split(",")[:3]:
        first, second = [*dropwhile(lexicon.openers.__contains__, words(part)), "", ""][:2]
        if first in lexicon.verbs and second not in ("", "is", "are", "was", "of") and not second.endswith("ed"):
            return True
    return False


@lru_cache(maxsize=256)
def find_cues(text: str) -> frozenset[str]:
    found: set[str] = set()
    parts, unfinished = words(text), _lexicon().unfinished
    for start, phrase in enumerate(parts):
        found |= _cues_of(phrase)
        for word in parts[start + 1 : start + _LONGEST_PHRASE] if phrase in unfinished else ():
            phrase = f"{phrase} {word}"
            found |= _cues_of(phrase)
            if phrase not in unfinished:
                break
    return frozenset(found)


@lru_cache(maxsize=8192)
def _cues_of(phrase: str) -> frozenset[str]:
    lexicon = _lexicon()
    beginnings = (lexicon.beginnings.get(phrase[:end], ()) for end in range(2, len(phrase[:_LONGEST_BEGINNING]) + 1))
    return frozenset(lexicon.whole.get(phrase, ())).union(*beginnings)
