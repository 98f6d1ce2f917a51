"""Tells a heading that says whom or what its items are about from one that only files them.

A lost subject makes an aunt's illness the user's own, while a needless one costs a few words. So a heading is kept
unless every word of it is known to say nothing.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import replace

from conch_desktop.text.words import STOP_WORDS
from conch_desktop.transfer.offers import Offer

LENGTH = 200  # of all that is put before an item


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FILING = _set("""
    a about add added additional afternoon agent agents ai all always an and approach architecture assistant background
    basic basics best boundaries brief build career category chatgpt checks ci claude code coding commands commit
    commits common communication config configuration context conventions copilot core critical current cursor custom
    day decisions defaults demographic demographics description details dev development do docs documentation dos
    earlier entries environment evening example examples export exported facts feedback for format formatting from
    gemini general git global gotchas guidance guide guidelines history horizon how i identity important index info
    information instructions intro introduction items keep key know learned learnings lessons linting list log long main
    md me memories memory mind misc miscellaneous months morning my myself note notes observations of on other our
    overview patterns people personal practices preferences principles professional profile project projects purpose
    quality quick recent reference relations remember repo repository resources response responses rules saved section
    settings setup standards state structure style summary term test testing tests the things tips to today tone top
    usage user what who am work workflow workflows working you your
    later update updates
    allgemein allgemeines de ich mich mij mim moi mí notas notities notizen over propos regeln reglas regras règles
    sobre yo à über メモ 私 自分 我 关于我 обо мне я заметки
""")
# These say nothing that a sentence doesn't, but a bare "Chess" needs its "Hobbies".
_TOPICS = _set("""
    diet education family finances food friends goals habits health hobbies home interests languages life lifestyle
    location pets relationships routine skills stack tech technology tooling tools travel
""")
# A file's title is usually its own name. With one of these words it changes what the items mean.
_TELLING = _set("""
    aunt auntie boss brother client colleague cousin dad daughter dr father friend gran grandad grandfather grandma
    grandmother grandpa husband mom mother mr mrs ms mum neighbor neighbour nephew niece partner patient sister son
    uncle wife abandoned allergies declined deprecated dropped former obsolete rejected retired superseded wishlist
""")
_PERSONAL = _set("allergies birthday diet dislikes family gifts health hobbies likes medical medication medications")
_THE_PERSON = re.compile(r"\W*(?:about )?(?:me|myself|(?:the )?user)\W*", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+|\d{2,}")
# How a line about somebody begins when it leaves that somebody out, or only points at them.
_UNNAMED = re.compile(
    r"(?:Is|Was|Has|Had|Does|Doesn['’]t|Can['’]t|Born|Allergic|Married|Birthday|Aged?|S?[Hh]e|His|Her|Goes|Studies"
    r"|(?:Live|Like|Love|Hate|Dislike|Work|Prefer|Use|Want|Speak|Own|Play|Keep|Take|Need|Enjoy|Drive|Eat|Drink"
    r"|Teache|Run|Write|Read)s):? \w"
)
_OWN_WORDS = re.compile(r"(?:I|(?:The u|U)ser)(?:['’]\w+)? \w")
_NAME_WORDS = 3


def is_statement(line: str) -> bool:
    """Whether it begins as a saved memory does, so that it isn't a title or the rest of the line above."""
    return bool(_UNNAMED.match(line) or _OWN_WORDS.match(line))


def lacks_subject(line: str) -> bool:
    return bool(_UNNAMED.match(line))


def is_personal(heading: str) -> bool:
    """Whether it is a section of a note about somebody."""
    return not _PERSONAL.isdisjoint(_words(heading))


def is_the_person(heading: str) -> bool:
    return bool(_THE_PERSON.fullmatch(heading))


def only_files(heading: str) -> bool:
    return _FILING.issuperset(_words(heading))


def is_telling(title: str) -> bool:
    return not _TELLING.isdisjoint(_words(title))


def is_name(title: str) -> bool:
    words = title.split()
    is_capitalised = all(word[0].isalpha() and not word[0].islower() and ":" not in word for word in words)
    return 0 < len(words) <= _NAME_WORDS and is_capitalised and (_FILING | _TOPICS).isdisjoint(_words(title))


def needed(headings: list[str], text: str) -> str:
    """Those of the headings above `text` that it needs, joined."""
    if not headings:
        return ""
    is_bare = len(text.split(maxsplit=_NAME_WORDS)) <= _NAME_WORDS and not (is_statement(text) or text.endswith("."))
    known = set(_words(text[: 10 * LENGTH])) | (set() if is_bare else _TOPICS)
    kept = [each for each in headings if set(_words(each)) - _FILING - known]
    return ", ".join(kept)[:LENGTH]


def about(subject: str, text: str) -> str:
    """A fact that doesn't name its subject would lose it, away from its file."""
    subject = subject.strip()[:LENGTH]
    # "The" or "Aunt" in the text doesn't name "The Hague" or "Aunt Ada".
    words = subject.casefold().split()
    first = next((word for word in words if word not in STOP_WORDS and word.rstrip(".") not in _TELLING), subject)
    is_named = re.search(rf"(?<![a-z\d]){re.escape(first.casefold())}(?![a-z\d])", text.casefold())
    return f"{subject}: {text}" if subject and text.strip() and not is_named else text


def with_fields(offer: Offer, fields: Mapping[str, object]) -> Offer:
    """With the person and the project that its row or record names. Only a folder can be a project of Conch's."""
    for name in ("person", "subject", "about", "entity", "project"):
        if not isinstance(value := fields.get(name), str) or only_files(value[:LENGTH]):
            continue
        if name == "project" and os.path.isabs(value):
            offer = replace(offer, project=value[:4096].replace("\0", ""))
        else:
            offer = replace(offer, text=about(value, offer.text), subject=value)
    return offer


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"['’]s\b", "", text.casefold()))
