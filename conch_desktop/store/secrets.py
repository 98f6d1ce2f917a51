"""Keys for other services. They go in the keyring; where there is none, they are sealed with the setting.

Everything here may block on the keyring.
"""

import os
from collections.abc import Mapping
from contextlib import suppress

from conch_desktop.resources.wording import tr
from conch_desktop.store import os_keyring
from conch_desktop.store.errors import CannotOpen, Obstacle, StoreError


def keep_secret(secret: str) -> dict[str, str]:
    """The fields that the setting needs to find it again. Raises StoreError."""
    if not secret:
        return {}
    entry = f"service-{os.urandom(8).hex()}"
    try:
        os_keyring.write_entry(entry, secret, may_prompt=True)
    except CannotOpen as problem:
        if problem.obstacle is Obstacle.LOCKED:
            raise StoreError(tr("Your keyring is locked, so the key can't be kept there.")) from problem
        return {"key": secret}
    return {"entry": entry}


def secret_of(setting: Mapping[str, str]) -> str:
    """Raises StoreError."""
    if "entry" not in setting:
        return setting.get("key", "")
    with suppress(CannotOpen):
        if secret := os_keyring.read_entry(setting["entry"], may_prompt=not os_keyring.CAN_LOOK_QUIETLY):
            return secret
    raise StoreError(tr("Conch couldn't get the key from your keyring."))


def discard_secret(setting: Mapping[str, str]) -> None:
    if "entry" in setting:
        with suppress(CannotOpen):
            os_keyring.delete_entry(setting["entry"])
