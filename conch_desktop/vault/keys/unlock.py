"""Getting the data key, and making a store where there is none. Everything here blocks.

No key is ever made while a store, or any trace of one, exists. Each function raises CannotOpen, whose obstacle says
what to offer.
"""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from conch_desktop.core.errors import CannotOpen, Corrupt, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.vault import switching
from conch_desktop.vault.building import build_store
from conch_desktop.vault.database import STORE_FILE, open_database, opening, saving
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.keys.key_slots import KEYRING, PASSPHRASE, RECOVERY, Slots
from conch_desktop.vault.location import Location, read_location, write_location

# A keyring prompt may be answered long after the person chose a passphrase instead.
_changing_files = threading.Lock()


def unlock(home: Path, passphrase: str | None, *, may_prompt: bool = True) -> DataKey:
    """The usual way in: with `passphrase` if there is one, and otherwise from the keyring."""
    if not switching.has_store(home):
        return _create(home, passphrase, may_prompt=may_prompt)
    if passphrase:
        return _from_either_copy(home, partial(_from_passphrase, passphrase))
    return _from_either_copy(home, partial(_from_keyring, may_prompt=may_prompt))


def unlock_with_recovery_code(home: Path, code: str, new_passphrase: str | None = None) -> DataKey:
    """Also gives the key a new home: `new_passphrase` if there is one, else the keyring."""
    proven: Slots = {}

    def from_code(slots: Slots) -> DataKey:
        if key := key_slots.key_from_recovery_code(slots.get(RECOVERY, {}), code):
            proven.update(key_slots.without(slots, KEYRING, PASSPHRASE))
            return key
        raise CannotOpen(Obstacle.WRONG, tr("That recovery code doesn't open these memories."))

    key = _from_either_copy(home, from_code)
    slots = key_slots.authenticated(proven | new_home_for(key, new_passphrase), key)
    # A database that can't be read is made again from the copy of the slots.
    with suppress(Corrupt), opening(), closing(open_database(home / STORE_FILE)) as db, saving(db):
        key_slots.write_slots(db, slots)
    with opening():
        write_location(home, replace(read_location(home), slots=slots))
    return key


def create_throwaway(folder: Path) -> DataKey:
    """A store in an empty folder, whose key is kept nowhere."""
    key = DataKey.generate()
    with opening():
        switching.switch_to(folder, build_store(folder, key, Location()))
    return key


def new_home_for(key: DataKey, passphrase: str | None, *, may_prompt: bool = True) -> Slots:
    """The slot by which `key` is got every day."""
    if passphrase:
        return {PASSPHRASE: key_slots.passphrase_slot(key, passphrase)}
    try:
        return {KEYRING: key_slots.keyring_slot(key, may_prompt=may_prompt)}
    except CannotOpen as problem:
        if problem.obstacle is not Obstacle.UNREACHABLE:
            raise
        no_keyring = tr("There is no keyring for Conch's key, so it needs a passphrase.")
        raise CannotOpen(Obstacle.NO_KEYRING, no_keyring) from problem


def _from_passphrase(passphrase: str, slots: Slots) -> DataKey:
    if PASSPHRASE not in slots:
        raise CannotOpen(Obstacle.WRONG, tr("These memories have no passphrase: their key is in the keyring."))
    if key := key_slots.key_from_passphrase(slots[PASSPHRASE], passphrase):
        return key
    raise CannotOpen(Obstacle.PASSPHRASE, tr("That passphrase doesn't open your memories."))


def _from_keyring(slots: Slots, *, may_prompt: bool) -> DataKey:
    if KEYRING not in slots and PASSPHRASE in slots:
        raise CannotOpen(Obstacle.PASSPHRASE, tr("Conch needs your passphrase to open your memories."))
    return key_slots.key_from_keyring(slots.get(KEYRING, {}), may_prompt=may_prompt)


def _from_either_copy(home: Path, get_key: Callable[[Slots], DataKey]) -> DataKey:
    """The slots are in the database and in the location file, and either may be damaged."""
    with _changing_files, opening():
        switching.finish_switching(home)
    copy = read_location(home).slots
    try:
        with opening(), closing(open_database(home / STORE_FILE)) as db:
            slots = key_slots.read_slots(db)
    except Corrupt:
        if not copy:
            raise
        return get_key(copy)
    try:
        return get_key(slots)
    except CannotOpen:
        if copy and copy != slots:
            with suppress(CannotOpen):
                key = get_key(copy)
                # Slots that this key wrote are newer than their copy, and have the last word.
                if not key_slots.are_authentic(slots, key):
                    return key
        raise


def _create(home: Path, passphrase: str | None, *, may_prompt: bool) -> DataKey:
    key = DataKey.generate()
    slots = new_home_for(key, passphrase, may_prompt=may_prompt)
    slots |= key_slots.recovery_slots(key, key_slots.new_recovery_code())
    with _changing_files, opening():
        if switching.has_store(home):
            raise CannotOpen(Obstacle.WRONG, tr("A store was made in the meantime, with another key."))
        switching.switch_to(home, build_store(home, key, Location(slots=slots)))
    return key
