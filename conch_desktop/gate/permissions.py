"""What each assistant may do, and when Conch last heard from it."""

import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Literal

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.gate.consent import Consent, spend_consent
from conch_desktop.vault.ledger.ledger import SETTINGS, Fields, Ledger, Write
from conch_desktop.vault.side_table import SideTable

Access = Literal["allow", "ask", "blocked"]
Contact = Literal["hook", "read", "write", "unannounced"]

_PREFIX = "assistant:"
_SAVE_SECONDS = 60
_MOST_NAMES = 100
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Permissions:
    access: Access = "allow"
    scripts_are_own: bool = False  # the prompt of an unattended run counts as typed


def consent_subject(name: str, permissions: Permissions) -> tuple[str, str]:
    """What a consent to set these permissions is minted for."""
    return _PREFIX + name, repr(permissions)


class Assistants:
    def __init__(
        self, ledger: Ledger, settings: dict[str, Fields], contacts: SideTable, clock: Callable[[], float]
    ) -> None:
        self._ledger = ledger
        self._contacts = contacts
        self._clock = clock
        self._permissions = {
            row_id.removeprefix(_PREFIX): Permissions(**fields)
            for row_id, fields in settings.items()
            if row_id.startswith(_PREFIX)
        }
        self._seen: dict[str, dict[str, float]] = {}
        self._saved_at: dict[str, float] = {}

    def permissions(self, name: str) -> Permissions:
        return self._permissions.get(name) or Permissions()

    def permit(self, name: str, permissions: Permissions, consent: Consent) -> None:
        spend_consent(consent, *consent_subject(name, permissions))
        entry = {"action": "permit", "at": self._clock(), "client": name, **asdict(permissions)}
        self._ledger.write([Write(SETTINGS, _PREFIX + name, asdict(permissions), entry)])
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
            self._contacts.save(name, self._seen[name])
        except CouldNotSave as error:
            _log.warning("An assistant's times weren't saved: %s", error)
