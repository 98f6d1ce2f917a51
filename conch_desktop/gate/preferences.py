"""The typed preferences in force: the latest of what was set in the window and what the person said."""

from collections.abc import Callable

from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.consent import Consent, spend_consent
from conch_desktop.guard.preferences import CHOICES
from conch_desktop.vault.ledger.ledger import SETTINGS, Fields, Ledger, Write

_ROW = "preferences"


def preference_subject(name: str, value: str) -> tuple[str, str]:
    """What a consent to set this preference is minted for."""
    return f"{_ROW}:{name}", value


class Preferences:
    def __init__(
        self, ledger: Ledger, settings: dict[str, Fields], catalog: Catalog, clock: Callable[[], float]
    ) -> None:
        self._ledger = ledger
        self._catalog = catalog
        self._clock = clock
        self._chosen = settings.get(_ROW, {})  # name → value and time

    def current(self, project: str = "") -> dict[str, str]:
        """One that was said lasts as long as its memory, so Forget and Undo take it back too."""
        stated = [(False, at, name, value) for name, (value, at) in self._chosen.items()]
        for memory in self._catalog.with_preferences():
            if memory.project in ("", project):
                stated += [(bool(memory.project), at, name, value) for name, value, at in memory.preferences]
        latest = {name: value for _, _, name, value in sorted(stated)}
        return {name: value for name, value in latest.items() if value}

    def choose(self, name: str, value: str, consent: Consent) -> None:
        """An empty value is no preference."""
        spend_consent(consent, *preference_subject(name, value))
        if value and value not in CHOICES[name]:
            raise ValueError("not one of the choices")
        chosen = {**self._chosen, name: (value, self._clock())}
        self._ledger.write([Write(SETTINGS, _ROW, chosen, {"action": "prefer", "at": self._clock(), name: value})])
        self._chosen = chosen
