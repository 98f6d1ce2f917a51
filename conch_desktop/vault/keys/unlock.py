"""Getting the data key, and making a store where there is none. Everything here blocks.

No key is ever made while a store exists. Each function raises CannotOpen, whose obstacle says what to offer.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

from conch_desktop.core.background import in_background
from conch_desktop.core.errors import CannotOpen, Corrupt, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.vault.database import creating_database, open_database, opening, saving, store_exists
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.keys.key_slots import KEYRING, PASSPHRASE, RECOVERY, Slot
from conch_desktop.vault.location import read_location

# A keyring prompt may be answered long after the person chose a passphrase instead.
_creation = threading.Lock()


def begin_unlocking(home: Path, passphrase: str | None) -> Future[Key]:
    """The usual way in, on a thread that can't keep the app from exiting. The one function here that doesn't block."""
    if passphrase:
        return in_background(lambda: unlock_with_passphrase(home, passphrase))
    return in_background(lambda: unlock_with_keyring(home, may_prompt=True))


def unlock_with_keyring(home: Path, *, may_prompt: bool) -> Key:
    if not store_exists(home):
        try:
            return _create(home, KEYRING, lambda key: key_slots.keyring_slot(key, may_prompt=may_prompt))
        except CannotOpen as problem:
            if problem.obstacle is Obstacle.UNREACHABLE:
                raise _no_keyring() from problem
            raise
    slots = _slots(home)
    if KEYRING not in slots and PASSPHRASE in slots:
        raise CannotOpen(Obstacle.PASSPHRASE, tr("Conch needs your passphrase to open your memories."))
    return key_slots.key_from_keyring(slots.get(KEYRING, {}), may_prompt=may_prompt)


def unlock_with_passphrase(home: Path, passphrase: str) -> Key:
    if not store_exists(home):
        return _create(home, PASSPHRASE, lambda key: key_slots.passphrase_slot(key, passphrase))
    slots = _slots(home)
    if PASSPHRASE not in slots:
        raise CannotOpen(Obstacle.WRONG, tr("These memories have no passphrase: their key is in the keyring."))
    if key := key_slots.key_from_passphrase(slots[PASSPHRASE], passphrase):
        return key
    raise CannotOpen(Obstacle.PASSPHRASE, tr("That passphrase doesn't open your memories."))


def unlock_with_recovery_code(home: Path, code: str, new_passphrase: str | None = None) -> Key:
    """Also gives the key a new home: `new_passphrase` if there is one, else the keyring."""
    key = key_slots.key_from_recovery_code(_slots(home).get(RECOVERY, {}), code)
    if key is None:
        raise CannotOpen(Obstacle.WRONG, tr("That recovery code doesn't open these memories."))
    slots = {KEYRING: None, PASSPHRASE: None, **new_home_for(key, new_passphrase)}
    with opening(), closing(open_database(home)) as db, saving(db):
        key_slots.write_slots(db, slots)
    return key


def new_home_for(key: Key, passphrase: str | None) -> dict[str, Slot]:
    if passphrase:
        return {PASSPHRASE: key_slots.passphrase_slot(key, passphrase)}
    try:
        return {KEYRING: key_slots.keyring_slot(key, may_prompt=True)}
    except CannotOpen as problem:
        raise _no_keyring() from problem


def _no_keyring() -> CannotOpen:
    return CannotOpen(Obstacle.NO_KEYRING, tr("There is no keyring for Conch's key, so it needs a passphrase."))


def _slots(home: Path) -> dict[str, Slot]:
    try:
        with opening(), closing(open_database(home)) as db:
            return key_slots.read_slots(db)
    except Corrupt:
        if slots := read_location(home).slots:  # with the key, a backup can take the store's place
            return slots
        raise


def _create(home: Path, slot_name: str, make_slot: Callable[[Key], Slot]) -> Key:
    key = Key.generate()
    slots = {slot_name: make_slot(key), **key_slots.recovery_slots(key, key_slots.new_recovery_code())}
    with _creation, opening():
        if store_exists(home):
            raise CannotOpen(Obstacle.WRONG, tr("A store was made in the meantime, with another key."))
        with creating_database(home) as db, saving(db):
            key_slots.write_slots(db, slots)
    return key
