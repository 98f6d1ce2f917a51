"""The activity log: reading it, and noting what happens outside the gate and the settings."""

from collections.abc import Callable

from conch_desktop.vault.ledger.chain import Entry
from conch_desktop.vault.vault import RowWrite, Vault


class Log:
    """It can add an entry, and change no row."""

    def __init__(self, vault: Vault, clock: Callable[[], float]) -> None:
        self._vault, self._clock = vault, clock

    @property
    def is_intact(self) -> bool:
        """As verified when the store was opened."""
        return self._vault.log_is_intact

    def entries(self, limit: int = 100, *, before: int | None = None) -> list[Entry]:
        """Newest first, each with its `seq` and `row`."""
        return self._vault.entries(limit, before)

    def note(self, action: str, **details: object) -> None:
        self._vault.settings.write([RowWrite("note", None, {"action": action, "at": self._clock(), **details})])

    def mark_of(self, text: str) -> str:
        """An entry has this instead of words, so that forgetting really forgets."""
        return self._vault.mark(b"words", text)
