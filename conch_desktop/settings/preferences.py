"""The typed preferences in force: the latest of what was set in the window and what the person said."""

from collections.abc import Callable

from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.consent import Consent, Scope, spend_consent
from conch_desktop.guard.preferences import CHOICES
from conch_desktop.model.memory import past
from conch_desktop.settings.rows import SettingRows

_ROW = "preferences"  # by name: a value and its time


def preference_scope(name: str, value: str) -> Scope:
    return Scope("prefer", name, value)


class Preferences:
    """Length, format, units, currency and language, each one of a fixed list of values."""

    def __init__(self, rows: SettingRows, catalog: Catalog, clock: Callable[[], float]) -> None:
        self._rows, self._catalog, self._clock = rows, catalog, clock

    def current(self, project: str = "") -> dict[str, str]:
        """One that was said lasts as long as its memory, so Forget and Undo take it back too."""
        chosen = {name: setting for name, setting in self._rows.get(_ROW).items() if name in CHOICES}
        stated = [(False, at, name, value) for name, (value, at) in chosen.items()]
        for memory in self._catalog.with_preferences():
            if memory.project in ("", project):
                stated += [(bool(memory.project), at, name, value) for name, value, at in memory.preferences]
        now = self._clock()
        latest = {name: value for _, _, name, value in sorted(stated, key=lambda each: (each[0], past(each[1], now)))}
        return {name: value for name, value in latest.items() if value}

    def choose(self, name: str, value: str, consent: Consent) -> None:
        """An empty value is no preference."""
        spend_consent(consent, preference_scope(name, value))
        if value and value not in CHOICES[name]:
            raise ValueError("not one of the choices")
        self._rows.update(_ROW, {name: (value, self._clock())}, {"action": "prefer", name: value})
