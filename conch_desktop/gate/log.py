"""The activity log, for reading and for what the window does outside the store."""

from collections.abc import Callable

from conch_desktop.model.memory import Memory
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.ledger.ledger import SETTINGS, Fields, Ledger, Write


class Log:
    def __init__(self, ledger: Ledger, key: Key, clock: Callable[[], float]) -> None:
        self._ledger = ledger
        self._key = key
        self._clock = clock

    @property
    def is_intact(self) -> bool:
        """As verified when the store was opened."""
        return self._ledger.is_unbroken

    def entries(self, limit: int = 100, *, before: int | None = None) -> list[Fields]:
        """Newest first, each with its `seq`."""
        return list(self._ledger.entries(limit, before))

    def note(self, action: str, **details: object) -> None:
        self._ledger.write([Write(SETTINGS, "note", None, {"action": action, "at": self._clock(), **details})])

    def mark_of(self, text: str) -> str:
        """An entry has this instead of words, so that forgetting really forgets."""
        return self._key.hash(b"words", text.encode()).hex()

    def words_in(self, entry: Fields, memory: Memory) -> str:
        """The words that `entry` is about, if `memory` still has them."""
        texts = (*memory.wordings, *(wording.text for wording in memory.earlier))
        return next((text for text in texts if self.mark_of(text) == entry.get("words")), "")
