"""A memory, as it is at one moment."""

import os
from enum import StrEnum
from typing import Literal, get_args

from msgspec import Struct

from conch_desktop.model.held_write import FileChange, HeldWrite
from conch_desktop.model.reasons import Reason
from conch_desktop.model.sources import Source, Trust

DAY = 24 * 3600
KEPT_SECONDS = 30 * DAY  # how long a memory that was forgotten or turned down can be brought back
HANDOVER_SECONDS = 14 * DAY
Kind = Literal["fact", "preference", "person", "project", "handover"]
KINDS: tuple[Kind, ...] = get_args(Kind)


def new_id() -> str:
    return os.urandom(8).hex()


class State(StrEnum):
    """Where a memory stands. Only a usable one reaches an assistant. `gate/transitions.py` has the ways between."""

    USABLE = "usable"
    WAITING = "waiting"  # for the person's answer
    FORGOTTEN = "forgotten"
    DECLINED = "declined"  # the person said Don't
    EXPIRED = "expired"
    REPLACED = "replaced"  # its `successor` corrected it
    MERGED = "merged"  # its `successor` says the same
    WITHHELD = "withheld"  # another computer removed it with many others, and the person hasn't agreed here yet
    ERASED = "erased"
    WITHDRAWN = "withdrawn"  # an import that was undone
    WRITTEN = "written"  # a held write that the person let through

    @property
    def is_final(self) -> bool:
        """Nothing follows these, and they keep no words."""
        return self in (State.ERASED, State.WITHDRAWN, State.WRITTEN)


class Origin(Struct, frozen=True, omit_defaults=True, gc=False):
    """Who brought a memory, or asked to forget it."""

    via: str = "chat"  # chat, suggestion, window, learning or import
    client: str = ""
    chat: str = ""
    source: Source | None = None


class Memory(Struct, frozen=True, omit_defaults=True, gc=False):
    """A memory's words, and all that is known of them. Its past is in its revisions, and not here."""

    id: str
    text: str = ""
    kind: str = "fact"  # one of KINDS
    project: str = ""  # a project's key; empty for everywhere
    state: State = State.WAITING
    trust: Trust = "outside"
    origin: Origin = Origin()
    created: float = 0.0
    updated: float = 0.0
    reasons: tuple[Reason, ...] = ()  # why it waits
    noted: tuple[Reason, ...] = ()  # what the check found, where the level let it pass
    favours: tuple[str, ...] = ()  # names that it speaks well of, in words that aren't the person's
    written: str = ""  # the words as they arrived, while they wait and differ from `text`
    untyped: tuple[str, ...] = ()  # keys of the values in it that the person never typed
    replaces: str = ""  # while it waits: the memory whose place Remember would give it
    successor: str = ""  # the memory that replaced it, or that it was merged into
    pinned: bool = False
    preferences: tuple[tuple[str, str, float], ...] = ()  # each typed preference that it states, and since when
    forget_asked: Origin | None = None  # who asked to forget it, until the person answers
    unwanted: tuple[tuple[str, float], ...] = ()  # keyed hashes of what the person turned down, and when
    held_write: HeldWrite | None = None  # then `text` has the lines that it would add, and it is never usable
    expires: float = 0.0  # a date that the person set
    was_declined: bool = False  # so that no recheck settles it
    private: bool | None = None  # as the person marked it; with None, Conch goes by how it reads
    said: str = ""  # the person's own sentence, where an assistant saved it in other words
    restated: float = 0.0  # when the person last reworded it or said it again

    @property
    def dated(self) -> float:
        """The date that a chat is given with it."""
        return max(self.created, self.restated)

    @property
    def is_a_past_handover(self) -> bool:
        return self.kind == "handover" and self.state in (State.REPLACED, State.EXPIRED)

    @property
    def is_usable(self) -> bool:
        return self.state is State.USABLE

    @property
    def is_waiting(self) -> bool:
        return self.state is State.WAITING

    @property
    def is_removed(self) -> bool:
        return not (self.is_usable or self.is_waiting)

    @property
    def is_restorable(self) -> bool:
        return self.state in (State.FORGOTTEN, State.DECLINED)

    @property
    def is_own(self) -> bool:
        return self.trust in ("person", "kept")

    @property
    def is_refused(self) -> bool:
        return any(reason.refuses for reason in self.reasons)

    @property
    def other_wordings(self) -> list[str]:
        """While it waits because two computers edited it at once."""
        return [reason.detail for reason in self.reasons if reason.code == "two-wordings"]

    @property
    def file_changes(self) -> tuple[FileChange, ...]:
        return self.held_write.changes if self.held_write else ()

    @property
    def awaits_answer(self) -> bool:
        return self.is_waiting or self.forget_asked is not None


def expiry_of(memory: Memory, days: int) -> float:
    """When it leaves recall; 0 for never. Pinning a memory confirms it."""
    is_unconfirmed = memory.trust == "outside" and not memory.pinned
    return memory.expires or (memory.created + days * DAY if days and is_unconfirmed else 0.0)


def past(moment: float, now: float) -> float:
    """A time in the future was noted while the clock was wrong, and counts as long ago."""
    return moment if moment <= now else 0.0
