"""A memory as the store keeps it, and its form inside a sealed row."""

import os
import sys
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, Literal

from conch_desktop.guard.verdict import Reason, Source, Trust

State = Literal["usable", "waiting", "forgotten", "declined", "replaced", "erased", "written"]
KINDS = ("fact", "preference", "person", "project")


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True, slots=True)
class Origin:
    via: str = "chat"  # chat, suggestion or window
    client: str = ""
    chat: str = ""
    source: Source | None = None


@dataclass(frozen=True, slots=True)
class Wording:
    """Words that a memory had before it was edited."""

    text: str
    trust: Trust
    origin: Origin
    until: float


@dataclass(frozen=True, slots=True)
class Replacement:
    old: str  # empty adds to the end
    new: str
    everywhere: bool = False


@dataclass(frozen=True, slots=True)
class FileChange:
    """What a tool call would do to one file: give it this content, or make these replacements."""

    path: str
    content: str | None = None
    replacements: tuple[Replacement, ...] = ()
    before: str = ""  # the SHA-256 of the file as it was; empty if there was none
    removed: str = ""  # the lines that it would take out


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    text: str = ""
    kind: str = "fact"
    project: str = ""  # a repository's key; empty for everywhere
    state: State = "waiting"
    trust: Trust = "outside"
    origin: Origin = Origin()
    created: float = 0.0
    updated: float = 0.0
    reasons: tuple[Reason, ...] = ()
    noted: tuple[Reason, ...] = ()  # what the check found, where the level let it pass
    favours: tuple[str, ...] = ()  # names that it speaks well of, in words that aren't the person's
    written: str = ""  # the words as they arrived, while they wait and differ from `text`
    untyped: tuple[str, ...] = ()  # keys of the values in it that the person never typed
    replaces: str = ""  # the memory that this one takes the place of, while it is usable
    stood_alone: bool = False  # it was there before it replaced that one, so Undo keeps it
    earlier: tuple[Wording, ...] = ()
    pinned: bool = False
    preferences: tuple[tuple[str, str, float], ...] = ()  # each typed preference that it states, and since when
    forget_asked: Origin | None = None  # who asked to forget it, until the person answers
    unwanted: tuple[tuple[str, float], ...] = ()  # keyed hashes of what the person turned down, and when
    changes: tuple[FileChange, ...] = ()  # a held write to memory files, whose added lines are `text`. Never usable

    @property
    def is_usable(self) -> bool:
        return self.state == "usable"

    @property
    def is_removed(self) -> bool:
        return self.state not in ("usable", "waiting")

    @property
    def is_restorable(self) -> bool:
        return self.state in ("forgotten", "declined")

    @property
    def is_own(self) -> bool:
        return self.trust in ("person", "kept")

    @property
    def is_refused(self) -> bool:
        return any(reason.refuses for reason in self.reasons)

    @property
    def awaits_answer(self) -> bool:
        return self.state == "waiting" or self.forget_asked is not None


_WRITTEN_AS_IS = ("text", "kind", "project", "state", "trust", "created", "updated", "written", "replaces")


def to_fields(memory: Memory) -> dict[str, Any]:
    """Empty fields are left out."""
    fields = {
        name: getattr(memory, name)
        for name in (*_WRITTEN_AS_IS, "stood_alone", "pinned", "preferences", "untyped", "unwanted", "favours")
    }
    fields["origin"] = _origin_fields(memory.origin)
    fields["reasons"] = [asdict(reason) for reason in memory.reasons]
    fields["noted"] = [asdict(reason) for reason in memory.noted]
    fields["earlier"] = [asdict(wording) for wording in memory.earlier]
    fields["changes"] = [asdict(change) for change in memory.changes]
    fields["forget_asked"] = memory.forget_asked and _origin_fields(memory.forget_asked)
    return {name: value for name, value in fields.items() if value}


def from_fields(memory_id: str, fields: dict[str, Any]) -> Memory:
    """Takes over `fields`."""
    for name, value in fields.items():
        if name in _READERS:
            fields[name] = _READERS[name](value)
    return Memory(memory_id, **fields)


def _origin_fields(origin: Origin) -> dict[str, Any]:
    source = origin.source and asdict(origin.source)
    return {"via": origin.via, "client": origin.client, "chat": origin.chat, "source": source}


def _origin(fields: dict[str, Any]) -> Origin:
    source = fields["source"]
    return _shared_origin(fields["via"], fields["client"], fields["chat"], source and Source(**source))


_shared_origin = lru_cache(maxsize=256)(Origin)  # the memories of one chat mostly have the same


def _change(fields: dict[str, Any]) -> FileChange:
    replacements = tuple(Replacement(**each) for each in fields.pop("replacements"))
    return FileChange(**fields, replacements=replacements)


_READERS: dict[str, Any] = {
    "changes": lambda changes: tuple(map(_change, changes)),
    **dict.fromkeys(("kind", "state", "trust", "project"), sys.intern),
    "origin": _origin,
    "forget_asked": _origin,
    **dict.fromkeys(("untyped", "favours"), tuple),
    "preferences": lambda stated: tuple(map(tuple, stated)),
    "unwanted": lambda marks: tuple(map(tuple, marks)),
    **dict.fromkeys(("reasons", "noted"), lambda reasons: tuple(Reason(**reason) for reason in reasons)),
    "earlier": lambda wordings: tuple(Wording(**w | {"origin": _origin(w["origin"])}) for w in wordings),
}
