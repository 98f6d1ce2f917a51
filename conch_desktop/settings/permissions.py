"""What each assistant may do, and when Conch last heard from it."""

import logging
from collections.abc import Callable

import msgspec

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.gate.consent import Consent, Scope, spend_consent
from conch_desktop.model.options import Contact, Permissions
from conch_desktop.settings.rows import SettingRows
from conch_desktop.vault.side_table import SideTable

_PREFIX = "assistant:"
_NAMES = "\0names"  # a row beside those of the callers, whose own names are stored only as hashes
_SAVE_SECONDS = 60
_MOST_NAMES = 100
_log = logging.getLogger(__name__)


def permission_scope(name: str, permissions: Permissions) -> Scope:
    return Scope("permit", name, repr(permissions))


class Assistants:
    """The person's permissions for each assistant, by its name, and the times of its calls."""

    def __init__(self, rows: SettingRows, contacts: SideTable, clock: Callable[[], float]) -> None:
        self._rows, self._contacts, self._clock = rows, contacts, clock
        self._permissions = {name: msgspec.convert(row, Permissions) for name, row in rows.beginning_with(_PREFIX)}
        self._seen: dict[str, dict[str, float]] = {}
        self._saved_at: dict[str, float] = {}
        self._names: list[str] = contacts.load(_NAMES) or []

    def names(self) -> list[str]:
        """Of every caller that Conch has heard from, or has permissions for."""
        return list(dict.fromkeys([*self._names, *self._permissions]))

    def permissions(self, name: str) -> Permissions:
        return self._permissions.get(name) or Permissions()

    def permit(self, name: str, permissions: Permissions, consent: Consent) -> None:
        spend_consent(consent, permission_scope(name, permissions))
        fields = msgspec.structs.asdict(permissions)
        self._rows.update(_PREFIX + name, fields, {"action": "permit", "client": name, **fields})
        self._permissions[name] = permissions

    def last_seen(self, name: str) -> dict[str, float]:
        """The time of each kind of Contact that there has been."""
        return dict(self._seen.get(name) or self._contacts.load(name) or {})

    def note(self, name: str, contact: Contact) -> None:
        if not name or (name not in self._seen and len(self._seen) >= _MOST_NAMES):
            return
        now, before = self._clock(), self.last_seen(name)
        self._seen[name] = {**before, contact: now}
        if contact not in before or now - self._saved_at.get(name, 0) > _SAVE_SECONDS:
            self._save(name)

    def save_all(self) -> None:
        for name, seen in self._seen.items():
            if max(seen.values()) > self._saved_at[name]:
                self._save(name)

    def _save(self, name: str) -> None:
        self._saved_at[name] = self._clock()
        try:
            self._names = list(dict.fromkeys([*self._names, name]))[-_MOST_NAMES:]
            self._contacts.save_many(
                {name: msgspec.json.encode(self._seen[name]), _NAMES: msgspec.json.encode(self._names)}
            )
        except CouldNotSave as error:
            _log.warning("An assistant's times weren't saved: %s", error)
