"""The options in Settings."""

from collections.abc import Mapping

import msgspec

from conch_desktop.gate.consent import Consent, Scope, spend_consent
from conch_desktop.model.options import Options
from conch_desktop.settings.rows import SettingRows

OPTION_PREFIX = "option:"


def option_scope(name: str, value: object) -> Scope:
    return Scope("set", name, repr(value))


class Settings:
    """The options in force, and the one way to change them."""

    def __init__(self, rows: SettingRows) -> None:
        self._rows = rows
        self.now = msgspec.convert({name: row["value"] for name, row in rows.beginning_with(OPTION_PREFIX)}, Options)

    def change(self, name: str, value: object, consent: Consent) -> Options:
        """Raises ValueError for what is no option or no value of one."""
        spend_consent(consent, option_scope(name, value))
        if name not in Options.__struct_fields__:
            raise ValueError(f"there is no option called {name}")
        changed = msgspec.convert(msgspec.structs.asdict(self.now) | {name: value}, Options)
        before, after = (_as_logged(getattr(options, name)) for options in (self.now, changed))
        self._rows.update(
            OPTION_PREFIX + name, {"value": value}, {"action": "set", "name": name, "from": before, "to": after}
        )
        self.now = changed
        return changed


def _as_logged(value: object) -> object:
    """An address or a key is logged only as being there."""
    return bool(value) if isinstance(value, Mapping | list | tuple) else value
