"""A memory's revisions as a row of the store. A row keeps the fields that this release doesn't know."""

from typing import Any

import msgspec

from conch_desktop.model.memory import Memory
from conch_desktop.model.revision import Revision, Revisions


class _Row(msgspec.Struct, gc=False):
    revisions: Revisions = ()


_DECODER = msgspec.json.Decoder(_Row)


def decode(row: bytes) -> Revisions:
    """Empty for a row of format 2, which `format2.py` reads."""
    return _DECODER.decode(row).revisions


def encode(revisions: Revisions, stored: bytes | None = None) -> bytes:
    """`stored` is the row that this replaces. Its unknown fields are carried over, unless the words are now gone."""
    if stored is None or revisions[-1].memory.state.is_final:
        return msgspec.json.encode(_Row(revisions))
    old, new = msgspec.json.decode(stored), msgspec.to_builtins(_Row(revisions))
    earlier = {revision["id"]: revision for revision in old.get("revisions", ())}
    of_the_memory: dict[str, Any] = {}
    for revision in new["revisions"]:
        if kept := earlier.get(revision["id"]):
            revision |= _unknown(kept, Revision)
            of_the_memory = _unknown(kept["memory"], Memory)
        revision["memory"] |= of_the_memory
    return msgspec.json.encode((_unknown(old, _Row) if earlier else {}) | new)


def _unknown(fields: dict[str, Any], known: type[msgspec.Struct]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in known.__struct_fields__}
