"""The data key, and what is done with it: sealing rows, linking the log, and keyed hashes."""

import hashlib
import json
import os
from dataclasses import dataclass
from typing import Any, Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

KEY_BYTES = 32
_NONCE_BYTES = 12


def derive(secret: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=f"conch {purpose}".encode()).derive(secret)


class Hasher:
    """Makes keyed hashes, each bound to a purpose."""

    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self._keyed: dict[bytes, hashlib.blake2b] = {}

    def hash(self, purpose: bytes, data: bytes) -> bytes:
        if purpose not in self._keyed:  # keying costs as much as hashing a row
            self._keyed[purpose] = hashlib.blake2b(key=self.secret, person=purpose, digest_size=16)
        state = self._keyed[purpose].copy()
        state.update(data)
        return state.digest()


class DataKey:
    """The key of one epoch. It seals every row, until a new recovery code begins the next epoch."""

    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self._cipher = AESGCM(derive(secret, "rows"))
        self.hasher = Hasher(derive(secret, "hashes"))

    @classmethod
    def generate(cls) -> Self:
        return cls(os.urandom(KEY_BYTES))

    @property
    def check_value(self) -> str:
        """Tells one key from another, and gives nothing away."""
        return self.hasher.hash(b"key check", b"").hex()

    def seal(self, table: str, row_id: str, plain: bytes) -> bytes:
        """AES-256-GCM, bound to its table and id so that it opens nowhere else."""
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, plain, f"{table}/{row_id}".encode())

    def open(self, table: str, row_id: str, sealed: bytes) -> bytes | None:
        try:
            nonce = sealed[:_NONCE_BYTES]
            return self._cipher.decrypt(nonce, sealed[_NONCE_BYTES:], f"{table}/{row_id}".encode())
        except (InvalidTag, ValueError):
            return None


@dataclass(frozen=True, slots=True)
class Epochs:
    """A store's present key, with what it keeps of the earlier ones. No earlier key leads to a later one."""

    key: DataKey
    earlier: tuple[DataKey, ...]  # so that the store still opens its own old backups
    marks: Hasher  # for hashes that stand for words and names, which must stay the same from epoch to epoch

    @classmethod
    def of(cls, key: DataKey, row: dict[str, Any] | None) -> Self:
        """`row` is what `as_json` gave. A store in its first epoch has none."""
        if not row:
            return cls(key, (), key.hasher)
        earlier = tuple(DataKey(bytes.fromhex(secret)) for secret in row["earlier"])
        return cls(key, earlier, Hasher(bytes.fromhex(row["marks"])))

    def as_json(self) -> bytes:
        earlier = [key.secret.hex() for key in self.earlier]
        return json.dumps({"earlier": earlier, "marks": self.marks.secret.hex()}).encode()

    def next(self) -> Self:
        return type(self)(DataKey.generate(), (*self.earlier, self.key), self.marks)

    def key_with(self, check_value: str) -> DataKey | None:
        return next((key for key in (self.key, *self.earlier) if key.check_value == check_value), None)
