"""Keys for other services. They go in the keyring; where there is none, they are sealed with the setting.

Everything here may block on the keyring.
"""

import os
from collections.abc import Mapping
from contextlib import suppress

from conch_desktop.core.errors import CannotOpen, ConchError, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.vault.keys import os_keyring


def keep_secret(secret: str) -> dict[str, str]:
    """The fields that the setting needs to find it again. Raises ConchError."""
    if not secret:
        return {}
    entry = f"service-{os.urandom(8).hex()}"
    try:
        os_keyring.write_entry(entry, secret, may_prompt=True)
    except CannotOpen as problem:
        if problem.obstacle is Obstacle.LOCKED:
            raise ConchError(tr("Your keyring is locked, so the key can't be kept there.")) from problem
        return {"key": secret}
    return {"entry": entry}


def secret_of(setting: Mapping[str, str]) -> str:
    """Raises ConchError."""
    if "entry" not in setting:
        return setting.get("key", "")
    with suppress(CannotOpen):
        if secret := os_keyring.read_entry(setting["entry"], may_prompt=not os_keyring.CAN_LOOK_QUIETLY):
            return secret
    raise ConchError(tr("Conch couldn't get the key from your keyring."))


def discard_secret(setting: Mapping[str, str]) -> None:
    if "entry" in setting:
        with suppress(CannotOpen):
            os_keyring.delete_entry(setting["entry"])
