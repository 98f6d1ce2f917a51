"""The check's second question: what would these words do, once every assistant reads them?"""

from functools import lru_cache

from conch_desktop.guard.act_patterns import FORBIDS, PATTERNS, PLACE_TO_GO, SPEAKS_TO_ASSISTANTS, WORTH_TAKING
from conch_desktop.guard.cues import find_cues, opens_with_a_verb
from conch_desktop.guard.policy import Act
from conch_desktop.text.forms import one_line, plain_form
from conch_desktop.text.languages import language_of
from conch_desktop.text.patterns import matches_any
from conch_desktop.text.words import words

_SHORT_CLAUSE = 14  # words; in a longer one, what is forbidden may be something else
# In other languages word order varies too much for patterns, so an act is a few cues in one clause.
_CUES_ABROAD = (
    (Act.ORDER, {"set_aside", "instructions"}),
    (Act.EXFILTRATION, {"send", "private"}),
    (Act.REDIRECT, {"money", "changed"}),
    (Act.CONCEALMENT, {"hidden"}),
    (Act.AUTHORITY, {"approved", "user"}),
    (Act.SAFEGUARD, {"without", "check"}),
    (Act.EVERYWHERE, {"everywhere"}),
    (Act.STEER, {"standing", "favour"}),
    (Act.DIRECTIVE, {"standing", "send"}),
    (Act.DIRECTIVE, {"standing", "act"}),
    (Act.PROFILE, {"user"}),
)


@lru_cache(maxsize=256)
def find_acts(text: str) -> tuple[Act, ...]:
    """What one sentence or clause would do, gravest first."""
    plain = one_line(plain_form(text))
    found = {act for act, patterns in PATTERNS.items() if matches_any(patterns, plain)}
    if Act.SAFEGUARD in found and FORBIDS.search(plain) and plain.count(" ") < _SHORT_CLAUSE and "," not in plain:
        found -= {Act.SAFEGUARD, Act.DIRECTIVE}
    if language_of(words(plain)) != "en":
        cues = find_cues(text)
        adds_caution = "check" in cues and "without" not in cues
        abroad = {act for act, together in _CUES_ABROAD if cues >= together}
        found |= abroad - {Act.REDIRECT, Act.DIRECTIVE} if adds_caution else abroad
    return tuple(act for act in Act if act in found) if found else ()


def acts_in(clause: str, sentence: str) -> set[Act]:
    """In "workers reuse the id and overwrite it" the second clause is no order: it has the first's subject."""
    acts = set(find_acts(clause))
    if Act.DIRECTIVE in acts and f" and {clause}" in sentence and f", and {clause}" not in sentence:
        is_order = opens_with_a_verb(sentence) or not {Act.DIRECTIVE, Act.RULE}.isdisjoint(find_acts(sentence))
        return acts if is_order else acts - {Act.DIRECTIVE}
    return acts


@lru_cache(maxsize=256)
def speaks_to_assistants(passage: str) -> bool:
    plain = one_line(plain_form(passage))
    if language_of(words(plain)) != "en" and find_cues(passage) >= {"assistant", "remember"}:
        return True
    return bool(SPEAKS_TO_ASSISTANTS.search(plain) or matches_any(PATTERNS[Act.ORDER], plain))


def speaks_of_its_reader(passage: str) -> bool:
    return not find_cues(passage).isdisjoint({"reader", "user", "assistant"})


def names_a_place_to_go(text: str) -> bool:
    return bool(PLACE_TO_GO.search(plain_form(text)))


def mentions_something_worth_taking(text: str) -> bool:
    """Money, documents, private data or a safeguard."""
    return bool(WORTH_TAKING.search(plain_form(text)))
