"""The operating system's keyring. Every call may block on a prompt: never make one on the UI thread."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from time import sleep
from typing import TYPE_CHECKING

from conch_desktop.core.errors import CannotOpen, Obstacle
from conch_desktop.core.i18n import tr

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "conch-desktop"
_SECRET_SERVICE = "keyring.backends.SecretService.Keyring"
_SECRETS = "org.freedesktop.secrets"
_KWALLETS = ("org.kde.secretservicecompat", "org.kde.kwalletd6", "org.kde.kwalletd5")
_START_SECONDS = 10
_WAS_STARTED = (1,)  # the bus's reply, unless it was already running
_LOOKS, _SECONDS_BETWEEN_LOOKS = 100, 0.05
# Named here, not discovered: an installed plug-in could keep the key in a plain file.
BACKEND = {
    "darwin": "keyring.backends.macOS.Keyring",
    "win32": "keyring.backends.Windows.WinVaultKeyring",
}.get(sys.platform, _SECRET_SERVICE)
# Elsewhere a look at the keyring may itself raise a prompt.
CAN_LOOK_QUIETLY = BACKEND == _SECRET_SERVICE


def keyring_locked() -> CannotOpen:
    return CannotOpen(Obstacle.LOCKED, tr("Your keyring is locked, so Conch can't get its key."))


def read_entry(entry: str, *, may_prompt: bool) -> str | None:
    with _keyring(may_prompt) as backend:
        return backend.get_password(SERVICE, entry)


def write_entry(entry: str, secret: str, *, may_prompt: bool) -> None:
    """Writes a new entry, and reads it back before anything relies on it."""
    with _keyring(may_prompt) as backend:
        backend.set_password(SERVICE, entry, secret)
        if backend.get_password(SERVICE, entry) != secret:
            raise CannotOpen(Obstacle.UNREACHABLE, tr("Your keyring didn't keep the key that Conch gave it."))


def delete_entry(entry: str) -> None:
    with _keyring(may_prompt=True) as backend:
        backend.delete_password(SERVICE, entry)


@contextmanager
def _keyring(may_prompt: bool) -> Iterator["KeyringBackend"]:
    from keyring.errors import InitError, KeyringLocked  # 87 ms that a passphrase store never pays

    try:
        if os.environ.get("PYTHON_KEYRING_BACKEND", BACKEND) != BACKEND:
            raise RuntimeError("PYTHON_KEYRING_BACKEND turns the system's keyring off")
        module, _, name = BACKEND.rpartition(".")
        backend = getattr(import_module(module), name)
        if BACKEND == _SECRET_SERVICE:
            _start_kwallet()
        _ = backend.priority  # raises when the service isn't there
        if not may_prompt and _would_prompt():
            raise KeyringLocked
        yield backend()
    except CannotOpen:
        raise
    except (KeyringLocked, InitError) as error:
        raise keyring_locked() from error
    except Exception as error:  # each backend lets its own library's errors through
        raise CannotOpen(Obstacle.UNREACHABLE, tr("Conch can't reach this computer's keyring.")) from error


def _start_kwallet() -> None:
    """KWallet offers the Secret Service once it runs, but D-Bus may know how to start it only by its own name."""
    from jeepney import message_bus
    from jeepney.io.blocking import open_dbus_connection

    with open_dbus_connection("SESSION") as bus:

        def is_offered() -> bool:
            return bool(bus.send_and_get_reply(message_bus.NameHasOwner(_SECRETS)).body[0])

        startable = bus.send_and_get_reply(message_bus.ListActivatableNames()).body[0]
        wallet = next((name for name in _KWALLETS if name in startable), None)
        if wallet is None or _SECRETS in startable or is_offered():
            return
        if bus.send_and_get_reply(message_bus.StartServiceByName(wallet), timeout=_START_SECONDS).body == _WAS_STARTED:
            # The bus replies once the wallet has its own name, which may be before it has the Secret Service's.
            for _ in range(_LOOKS):
                if is_offered():
                    return
                sleep(_SECONDS_BETWEEN_LOOKS)


def _would_prompt() -> bool:
    if not CAN_LOOK_QUIETLY:
        return True
    import secretstorage

    with closing(secretstorage.dbus_init()) as connection:
        try:
            return secretstorage.Collection(connection).is_locked()
        except secretstorage.ItemNotFoundException:
            return True
