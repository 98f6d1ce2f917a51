"""A memory as the store keeps it, and its form inside a sealed row."""

import os
import sys
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from conch_desktop.guard.verdict import Reason, Source, Trust

# The last four have no words. A written one was a held write, and a withdrawn one an import that was undone.
State = Literal[
    "usable", "waiting", "forgotten", "declined", "replaced", "expired", "erased", "merged", "written", "withdrawn"
]
DAY = 24 * 3600
KINDS = ("fact", "preference", "person", "project")


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True, slots=True)
class Origin:
    via: str = "chat"  # chat, suggestion, window, learning or import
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
    tidied: tuple["Memory", ...] = ()  # for Undo: itself as it was, then the memories that were merged into it
    tidied_by: str = ""  # the action that did so
    merged_into: str = ""
    expires: float = 0.0  # a date that the person set
    was_declined: bool = False  # so that no recheck settles it

    @property
    def wordings(self) -> set[str]:
        """Its words, and those that were shortened or merged into them."""
        return {self.text}.union(*(part.wordings for part in self.tidied))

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


def expiry_of(memory: Memory, days: int) -> float:
    """When it leaves recall; 0 for never. Pinning a memory confirms it."""
    is_unconfirmed = memory.trust == "outside" and not memory.pinned
    return memory.expires or (memory.created + days * DAY if days and is_unconfirmed else 0.0)


_WRITTEN_AS_IS: tuple[str, ...] = (
    "text",
    "kind",
    "project",
    "state",
    "trust",
    "created",
    "updated",
    "written",
    "replaces",
)
_WRITTEN_AS_IS += ("tidied_by", "merged_into", "expires", "was_declined")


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
    fields["tidied"] = [[part.id, to_fields(part)] for part in memory.tidied]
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
    replacements = tuple(Replacement(**each) for each in fields["replacements"])
    return replace(FileChange(**fields), replacements=replacements)


_READERS: dict[str, Any] = {
    "tidied": lambda parts: tuple(from_fields(part_id, dict(fields)) for part_id, fields in parts),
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
