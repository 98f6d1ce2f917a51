"""A file in the folder: a short header, then a padded body under AES-GCM. docs/store.md has the layout."""

import struct
from dataclasses import dataclass
from enum import Enum, auto

from conch_desktop.vault.keys.key import DataKey, derive
from conch_desktop.vault.keys.key_slots import code_key

FORMAT = 1
_MAGIC, _TAG_BYTES, _MOST_PROOFS = b"\x89\xc0\x9c\x1a", 8, 255
_HEADER = struct.Struct(f">4sB{_TAG_BYTES}sQB")  # magic, format, key's tag, generation, count of proofs
LONGEST_HEADER = _HEADER.size + _MOST_PROOFS * _TAG_BYTES
_SMALLEST_BODY, _LARGEST_STEP = 4096, 128 * 1024


class Kind(Enum):
    """What a file is, as far as its header tells."""

    OURS = auto()
    NEWER = auto()  # under our key, in a later format
    OTHER_KEY = auto()
    NOT_WHOLE = auto()  # too little of it is here to tell
    STRANGER = auto()


@dataclass(frozen=True, slots=True)
class Header:
    """The part of a file that isn't encrypted."""

    kind: Kind
    tag: str = ""
    generation: int = 0  # higher than that of any file that its writer had read. It decides only which files are kept
    proofs: tuple[str, ...] = ()  # one for each key that has been replaced
    length: int = 0


class SyncKey:
    """The key that a joining code stands for. It has nothing to do with any store's own."""

    def __init__(self, code: str) -> None:
        self._key = DataKey(derive(code_key(code).secret, "sync"))
        self.tag = self._tag_in(FORMAT)
        # Nobody without this key can make it, so a file that shows it tells us that the key has been replaced.
        self.proof_of_retirement = self._key.hasher.hash(b"retired", b"")[:_TAG_BYTES].hex()

    def seal(self, body: bytes, generation: int, proofs: list[str]) -> bytes:
        """`body` is JSON, so spaces can pad it."""
        proofs = proofs[:_MOST_PROOFS]
        header = _HEADER.pack(_MAGIC, FORMAT, bytes.fromhex(self.tag), generation, len(proofs))
        header += bytes.fromhex("".join(proofs))
        step = min(max(_SMALLEST_BODY, 1 << (len(body) - 1).bit_length()), _LARGEST_STEP)
        return header + self._key.seal("sync", header.hex(), body + b" " * (-len(body) % step))

    def open(self, data: bytes) -> bytes | None:
        """None if any of it is missing or has been changed."""
        length = self.header_of(data).length
        return self._key.open("sync", data[:length].hex(), data[length:])

    def header_of(self, data: bytes) -> Header:
        """`data` is the file, or its beginning."""
        if not _MAGIC.startswith(data[: len(_MAGIC)]):
            return Header(Kind.STRANGER)
        if len(data) < _HEADER.size:
            return Header(Kind.NOT_WHOLE)
        _, version, tag, generation, count = _HEADER.unpack_from(data)
        if version > FORMAT and tag.hex() == self._tag_in(version):
            return Header(Kind.NEWER)
        length = _HEADER.size + count * _TAG_BYTES
        proofs = tuple(data[at : at + _TAG_BYTES].hex() for at in range(_HEADER.size, length, _TAG_BYTES))
        return Header(Kind.OURS if tag.hex() == self.tag else Kind.OTHER_KEY, tag.hex(), generation, proofs, length)

    def _tag_in(self, version: int) -> str:
        return self._key.hasher.hash(b"sync tag", bytes([version]))[:_TAG_BYTES].hex()
