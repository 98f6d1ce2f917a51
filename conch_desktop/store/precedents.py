"""What the check may know of other chats: the values that wait, and the names that were nudged toward."""

from collections.abc import Sequence

from conch_desktop.guard.evidence import Piece, Precedents
from conch_desktop.store.catalog import Catalog
from conch_desktop.text.forms import plain_form


class StoredPrecedents(Precedents):
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def value_waits(self, key: str) -> bool:
        return any(key in memory.untyped and not memory.is_usable for memory in self._catalog.marked_with(key))

    def nudges_toward(self, name: str) -> Sequence[Piece]:
        nudges = (memory for memory in self._catalog.marked_with(name) if name in memory.favours)
        return [Piece(memory.id, memory.text, memory.origin.chat) for memory in nudges]

    def person_has_named(self, name: str) -> bool:
        return any(memory.is_own and name in plain_form(memory.text) for memory in self._catalog.newest_usable(None))
