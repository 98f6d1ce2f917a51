"""The `keys` table: one slot for each way of getting the data key, and a keyed hash of them all."""

import base64
import json
import os
import unicodedata
from typing import Any

from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from conch_desktop.core.errors import CannotOpen, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.vault.database import Database
from conch_desktop.vault.keys import os_keyring
from conch_desktop.vault.keys.key import KEY_BYTES, DataKey

Slot = dict[str, Any]
Slots = dict[str, Slot]

KEYRING, PASSPHRASE, RECOVERY, UNSAVED_CODE = "keyring", "passphrase", "recovery", "unsaved-recovery-code"
_PROOF = "proof"
# RFC 9106's choice for machines with little memory. Each slot records its own, so these can rise.
ARGON2 = {"memory_cost": 64 * 1024, "iterations": 3, "lanes": 4}
_MOST_ARGON2 = {"memory_cost": 2 * 1024 * 1024, "iterations": 32, "lanes": 16}
# Crockford's base 32: no letters that are misread as digits.
_TO_CODE = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", b"0123456789ABCDEFGHJKMNPQRSTVWXYZ")
_MISREADINGS = str.maketrans("OIL", "011")
_DAMAGED_SLOT = (KeyError, ValueError, TypeError)


def read_slots(db: Database) -> Slots:
    slots = {}
    for name, text in db.execute("SELECT id, CAST(slot AS TEXT) FROM keys"):
        try:
            slots[name] = dict(json.loads(text))
        except _DAMAGED_SLOT:
            slots[name] = {}
    return slots


def write_slots(db: Database, slots: Slots) -> None:
    """Replaces them all. Call it inside a transaction."""
    db.execute("DELETE FROM keys")
    db.executemany("INSERT INTO keys VALUES (?, ?)", [(name, json.dumps(slot)) for name, slot in slots.items()])


def authenticated(slots: Slots, key: DataKey) -> Slots:
    """The slots with a proof that whoever has `key` wrote them."""
    others = {name: slot for name, slot in slots.items() if name != _PROOF}
    proof = key.hasher.hash(b"key slots", json.dumps(others, sort_keys=True).encode())
    return others | {_PROOF: {"hash": proof.hex()}}


def are_authentic(slots: Slots, key: DataKey) -> bool:
    return slots == authenticated(slots, key)


def have_proof(slots: Slots) -> bool:
    return _PROOF in slots


def without(slots: Slots, *names: str) -> Slots:
    return {name: slot for name, slot in slots.items() if name not in names}


def keyring_slot(key: DataKey, *, may_prompt: bool) -> Slot:
    """Puts `key` in the keyring under a new name, so that no entry is ever overwritten."""
    entry = f"key-{os.urandom(8).hex()}"
    os_keyring.write_entry(entry, key.secret.hex(), may_prompt=may_prompt)
    return {"backend": os_keyring.BACKEND, "entry": entry, "check": key.check_value}


def key_from_keyring(slot: Slot, *, may_prompt: bool) -> DataKey:
    secret = None
    if slot.get("backend") == os_keyring.BACKEND:
        secret = os_keyring.read_entry(str(slot.get("entry")), may_prompt=may_prompt)
    if secret is None:
        raise CannotOpen(Obstacle.MISSING, tr("The key to your memories isn't in this computer's keyring."))
    try:
        key = DataKey(bytes.fromhex(secret))
    except ValueError:
        key = None
    if key is None or key.check_value != slot.get("check"):
        raise CannotOpen(Obstacle.WRONG, tr("The key in your keyring doesn't fit your memories."))
    return key


def passphrase_slot(key: DataKey, passphrase: str) -> Slot:
    slot: Slot = {"salt": os.urandom(16).hex(), **ARGON2}
    return slot | {"wrapped": _stretched(passphrase, slot).seal("keys", PASSPHRASE, key.secret).hex()}


def key_from_passphrase(slot: Slot, passphrase: str) -> DataKey | None:
    try:
        return _unwrapped(_stretched(passphrase, slot), PASSPHRASE, slot)
    except _DAMAGED_SLOT:
        return None


def new_recovery_code() -> str:
    letters = base64.b32encode(os.urandom(20)).translate(_TO_CODE).decode()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def recovery_slots(key: DataKey, code: str) -> Slots:
    """The code's slot, and the code itself, sealed until the person says they have saved it."""
    return {
        RECOVERY: {"wrapped": code_key(code).seal("keys", RECOVERY, key.secret).hex()},
        UNSAVED_CODE: {"wrapped": key.seal("keys", UNSAVED_CODE, code.encode()).hex()},
    }


def key_from_recovery_code(slot: Slot, code: str) -> DataKey | None:
    return _unwrapped(code_key(code), RECOVERY, slot)


def unsaved_recovery_code(slots: Slots, key: DataKey) -> str | None:
    code = _opened(key, UNSAVED_CODE, slots.get(UNSAVED_CODE, {}))
    return code.decode() if code else None


def _stretched(passphrase: str, slot: Slot) -> DataKey:
    costs: Slot = {name: min(slot[name], most) for name, most in _MOST_ARGON2.items()}
    argon2 = Argon2id(salt=bytes.fromhex(slot["salt"]), length=KEY_BYTES, **costs)
    # Keyboards and systems compose accents differently.
    return DataKey(argon2.derive(unicodedata.normalize("NFKC", passphrase).encode()))


def code_key(code: str) -> DataKey:
    """However the code was spaced, and whichever of its lookalike letters were typed."""
    return DataKey("".join(filter(str.isalnum, code.upper().translate(_MISREADINGS))).encode())


def _unwrapped(wrapping: DataKey, name: str, slot: Slot) -> DataKey | None:
    secret = _opened(wrapping, name, slot)
    return DataKey(secret) if secret else None


def _opened(key: DataKey, name: str, slot: Slot) -> bytes | None:
    try:
        return key.open("keys", name, bytes.fromhex(slot["wrapped"]))
    except _DAMAGED_SLOT:
        return None
