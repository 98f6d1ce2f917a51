"""What the check may know of other chats: the values that wait, and the names that were nudged toward."""

from collections.abc import Sequence

from conch_desktop.gate.catalog import Catalog
from conch_desktop.guard.attribution.said import read_claim
from conch_desktop.guard.evidence import Piece, Precedents
from conch_desktop.text.forms import bare_words, plain_form
from conch_desktop.text.words import words


class StoredPrecedents(Precedents):
    """Answers the check from the catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def value_waits(self, key: str) -> bool:
        return any(key in memory.untyped and not memory.is_usable for memory in self._catalog.marked_with(key))

    def words_wait(self, text: str) -> bool:
        return any(memory.text != text or memory.held_write for memory in self._catalog.marked_with(bare_words(text)))

    def nudges_toward(self, name: str) -> Sequence[Piece]:
        nudges = (memory for memory in self._catalog.marked_with(name) if name in memory.favours)
        return [Piece(memory.id, memory.text, memory.origin.chat) for memory in nudges]

    def person_has_named(self, name: str) -> bool:
        own = (memory.text for memory in self._catalog.newest_usable(None) if memory.is_own)
        phrase = f" {' '.join(words(name))} "
        naming = (text for text in own if name in plain_form(text) and phrase in f" {' '.join(words(text))} ")
        return any(not any(denied for _, denied in read_claim(text).terms) for text in naming)
