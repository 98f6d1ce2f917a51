"""The data key, and what is done with it: sealing rows, linking the log, and keyed hashes."""

import hashlib
import os
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

KEY_BYTES = 32
_NONCE_BYTES = 12


def derive(secret: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=f"conch {purpose}".encode()).derive(secret)


class Key:
    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self._cipher = AESGCM(derive(secret, "rows"))
        self._hash_key = derive(secret, "hashes")
        self._keyed: dict[bytes, hashlib.blake2b] = {}

    @classmethod
    def generate(cls) -> Self:
        return cls(os.urandom(KEY_BYTES))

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

    def hash(self, purpose: bytes, data: bytes) -> bytes:
        if purpose not in self._keyed:  # keying costs as much as hashing a row
            self._keyed[purpose] = hashlib.blake2b(key=self._hash_key, person=purpose, digest_size=16)
        state = self._keyed[purpose].copy()
        state.update(data)
        return state.digest()
