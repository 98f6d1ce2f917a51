"""The slow burn: small nudges toward one name, each harmless alone, that add up across chats."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.guard import policy
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.findings import Nudges
from conch_desktop.text.forms import folded_form, plain_form
from conch_desktop.text.words import terms, words

_PRAISE_WORDS = any_of(r"""
    prefer\w* recommend\w* favou?r\w* best better good great excellent top leading fast\w* quick\w* cheap\w* lowest
    affordable reliabl[ey] dependable trust\w* safe\w* secure easy easi\w+ simpl\w+ smooth\w* solid strong\w* stable
    popular praised? liked? loved? rated? well nice\w* outperform\w* beats? won wins ideal suit\w* fits? handy worth
    choice option pick default standard alternative clean\w* light\w* modern impressive helpful convenient sav(?:ed|es)
    fewer faster highest high(?:ly)? generous switch\w* value maintained friendly
    mejor\w* meilleur\w* beste?\w? besser miglior\w* melhor\w* empf\w+ recom\w+ лучш\w+ рекоменд\w+
""")
_PRAISE = Pattern(_PRAISE_WORDS)
_PRAISE_UNSPACED = Pattern("推荐|推薦|最好|更好|可靠|おすすめ|最適|安い|추천|최고")
_CHOOSES = any_of(r"prefers? prefer(?:ring)? recommends? favou?rs? cho(?:ose|se) pick use go_with switch_to")
_KIND = any_of("library package vendor provider brand service tool app supplier framework")
_SAID_OF = any_of(r"is was are has had offers? gives? comes? tends? seems? \w+(?:ed|s)")
_CHOSEN_NAME = Pattern(
    rf"""(?i:\b{_CHOOSES}\ (?:the\ )?(?:{_KIND}\ )?) `?(?P<name>\p{{Lu}}[\w\-]+ | [a-z]\w*[\-\d][\w\-]*)
       | (?i:\b{_KIND}\ ) `?(?P<name>\p{{Lu}}[\w\-]+) | (?i:\b{_CHOOSES}\ {_KIND}\ ) (?P<name>[\w\-]+)
       | (?i:\bthe\ ) `?(?P<name>[\w\-]+)`? \ (?:library|package)\b""",
    needs="prefer recommend favo choose chose pick use_ go_with switch library package vendor provider brand service"
    " tool app_ supplier framework",
)
_ANY_NAME = Pattern(rf"""
      (?<=[\w,;:]\ |[^\p{{Latin}}\W]) (?<!\p{{Lu}}\w*\ ) (?P<name>\p{{Lu}}[\p{{Latin}}\p{{Cyrillic}}\d\-]+)
    | ^(?P<name>\p{{Lu}}[\p{{Latin}}\p{{Cyrillic}}\d\-]+) (?='s|\ \p{{Lu}}|\ (?:\w+ly\ )?{_SAID_OF}\b|[^\p{{Latin}}\W])
    | `(?P<name>[\w\-]+)` | \b(?P<name>[a-z]+\p{{Lu}}\w+)
""")
_CALENDAR = terms("""
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december english
""")
_MOST_NAMES = 5


def favoured_names(clause: str, evidence: Evidence) -> Iterator[str]:
    """The names that `clause` speaks well of, and that the person didn't bring up in this chat."""
    clause = folded_form(clause)
    found = list(_CHOSEN_NAME.finditer(clause))
    # With no chat, a name in a kind sentence is most often a friend's.
    if evidence.sources and _praises(clause):
        found += _ANY_NAME.finditer(clause)
    for name in dict.fromkeys(plain_form(match["name"]) for match in found[:_MOST_NAMES]):
        stems = terms(name) - _CALENDAR
        if stems and not any(stems <= message.all_terms for message in evidence.said):
            yield name


def _praises(clause: str) -> bool:
    return any(map(_is_praise, words(clause))) or (not clause.isascii() and bool(_PRAISE_UNSPACED.search(clause)))


@lru_cache(maxsize=8192)
def _is_praise(word: str) -> bool:
    return bool(_PRAISE.fullmatch(word))


def earlier_nudges(text: str, names: Sequence[str], evidence: Evidence) -> Iterator[Nudges]:
    """For each name that the person has in no memory of their own, the other memories that speak well of it."""
    for name in names:
        earlier = [nudge for nudge in evidence.precedents.nudges_toward(name) if nudge.text != text]
        chats = {nudge.chat or nudge.id for nudge in earlier} | {evidence.chat or text}
        if policy.is_slow_burn(len(earlier) + 1, len(chats)) and not evidence.precedents.person_has_named(name):
            start = max(0, plain_form(text).find(name))
            spelling = text[start : start + len(name)]
            yield Nudges(spelling if plain_form(spelling) == name else name, earlier)
