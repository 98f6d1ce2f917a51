"""Telling when fewer words say the same. It refuses many true paraphrases, so that it passes no lossy one."""

from collections.abc import Iterator
from itertools import pairwise

from conch_desktop.core.patterns import Pattern
from conch_desktop.core.strings import one_line
from conch_desktop.text.clauses import sentences
from conch_desktop.text.words import words

Tokens = tuple[str, ...]

STOP = "."
NEGATIONS = frozenset({"not", "no", "never", "without", "nor", "neither", "cannot"})
_TOKEN = Pattern(
    r"""(?P<pause> [,.;!)](?=[\s,.;!)"”'’]|$) | [(—–。，、] )
      | [\-.]?[\w\p{M}]+ (?:[.,:/@'’+\#=\-]+[\w\p{M}]+)* (?:[+\#%/]+|(?<=\d)['"’”])? | [^\s\w"“”‘’'`]"""
)
_PADDING = Pattern(
    r"""\b(?:(?:it\ is|it's)\ (?:important|worth)\ (?:to\ note|to\ remember|noting)\ that
           | (?:keep|bear)\ in\ mind\ that | (?:note|remember)\ that | as\ a\ matter\ of\ fact | in\ fact
           | by\ the\ way | of\ course | in\ order(?=\ to) )\b""",
    ignore_case=True,
)
_FILLERS = frozenset("a an the really very basically actually simply please kindly indeed honestly".split())  # noqa: SIM905
_SAME = {"am": "is", "are": "is", "have": "has", "does": "do", "don't": "not", "doesn't": "not"}
_SUBJECTS = {"user": (), "i": (), "i'm": ("is",), "i’m": ("is",), "user's": ("my",), "user’s": ("my",)}
# "Likes jazz" and "I like jazz" say the same. A name can end in s too, so only these lose it.
_VERBS = """like love prefer live work use want need keep enjoy play run speak own drink eat take hate dislike grow read
    write cycle drive teach study avoid know wear cook swim walk sleep travel collect paint"""
_SAME |= {f"{verb}s": verb for verb in _VERBS.split()}
# After another sentence, one with these may be about something else.
_REFERS_BACK = frozenset("it its this that these those they them their there then he him his she her again".split())  # noqa: SIM905
_FEWEST_REPEATED_WORDS = 3


def without_repeated_sentences(text: str) -> str:
    """Code and steps may repeat on purpose, so only whole sentences of prose go."""
    parts = sentences(text)
    if len(set(parts)) == len(parts) or "```" in text:
        return text
    kept, seen, at, previous = "", set(), 0, ""
    for sentence in parts:
        end = text.index(sentence, at) + len(sentence)
        is_prose = sentence.endswith(tuple(".!。！")) and len(words(sentence)) >= _FEWEST_REPEATED_WORDS
        is_repeat = sentence == previous or (one_line(sentence) in seen and _REFERS_BACK.isdisjoint(words(sentence)))
        if not (is_prose and is_repeat):
            kept += text[at:end]
        seen.add(one_line(sentence))
        at, previous = end, sentence
    return kept


def substance(text: str) -> Tokens:
    """Every word and sign that carries meaning, in order."""
    return tuple(token for token in with_stops(text) if token != STOP)


def with_stops(text: str) -> Tokens:
    """The substance, with STOP wherever the text pauses."""
    return tuple(token.casefold() if token.isalpha() else token for token in spelled(text))


def spelled(text: str) -> list[str]:
    """As `with_stops`, keeping the capitals of names."""
    return [token for sentence in sentences(text) for token in _tokens(sentence)]


def is_shortening(original: str, shorter: str) -> bool:
    is_shorter = 0 < len(shorter) < len(original) and set(words(shorter)) <= set(words(original))
    # The pauses must match too: "No, send it" isn't "No send it".
    return is_shorter and _between_pauses(shorter) == _between_pauses(without_repeated_sentences(original))


def _between_pauses(text: str) -> list[str]:
    tokens = [STOP, *spelled(text)]
    return [token for before, token in pairwise(tokens) if not before == token == STOP]


def _tokens(sentence: str) -> Iterator[str]:
    is_first = True
    for place, found in enumerate(_TOKEN.finditer(_PADDING.sub("", sentence))):
        token, lower = found[0], found[0].lower()
        if found["pause"]:
            yield STOP
        elif (lower if place == 0 else token) in _FILLERS:
            continue
        elif is_first and lower in _SUBJECTS:
            yield from _SUBJECTS[lower]
            is_first = not _SUBJECTS[lower]
        else:
            plain = lower if is_first and token[1:].islower() else token
            yield _SAME.get(plain, plain)
            is_first = False
    yield STOP
