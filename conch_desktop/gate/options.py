"""The person's settings. They are sealed, so that no assistant can edit them, and each change is logged."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from conch_desktop.gate.consent import Consent, spend_consent
from conch_desktop.guard.policy import Level
from conch_desktop.vault.ledger.ledger import SETTINGS, Fields, Ledger, Write

_PREFIX = "option:"


@dataclass(frozen=True, slots=True)
class Options:
    level: str = Level.STANDARD
    # protocol, url and model; and the key's keyring entry, or the key itself where there is no keyring
    second_look: Mapping[str, str] = field(default_factory=dict)
    push: Mapping[str, str] = field(default_factory=dict)  # url and topic, and a key likewise
    notify_waiting: bool = True
    notify_saved: bool = True
    paused_until: float = 0.0
    welcomed: bool = False
    tidies_nightly: bool = False
    learns: bool = False
    expiry_days: int = 90  # 0 for never
    backup_folder: str = ""  # empty for the one in Conch's folder
    extra_files: Sequence[str] = ()  # guarded like the assistants' own memory files
    hosts: Sequence[str] = ()  # these may always be sent a memory
    only_those_hosts: bool = False


def option_subject(name: str, value: object) -> tuple[str, str]:
    """What a consent to set this option is minted for."""
    return _PREFIX + name, repr(value)


class Settings:
    """A row for each option, so that damage to one resets no other."""

    def __init__(self, ledger: Ledger, rows: dict[str, Fields], clock: Callable[[], float]) -> None:
        self._ledger = ledger
        self._clock = clock
        saved = {name: rows[_PREFIX + name]["value"] for name in asdict(Options()) if _PREFIX + name in rows}
        self.now = Options(**saved)

    def change(self, name: str, value: Any, consent: Consent) -> Options:
        spend_consent(consent, *option_subject(name, value))
        value = Level(value).value if name == "level" else value
        changed = replace(self.now, **{name: value})
        entry = {"action": "set", "at": self._clock(), "name": name}
        # An address or a key is logged only as being there.
        for side, logged in (("from", getattr(self.now, name)), ("to", value)):
            entry[side] = bool(logged) if isinstance(logged, Mapping | list | tuple) else logged
        self._ledger.write([Write(SETTINGS, _PREFIX + name, {"value": value}, entry)])
        self.now = changed
        return changed
