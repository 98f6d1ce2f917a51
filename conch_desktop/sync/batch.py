"""What a file holds: whole records, so that no file depends on another."""

from collections.abc import Iterator

import msgspec

from conch_desktop.gate.arrivals import travels
from conch_desktop.model.project import Project
from conch_desktop.model.revision import Revisions
from conch_desktop.settings.sync import Group

# A record's key is a memory's id, or begins with one of these.
PROJECT, COMPUTER, GROUP = "project ", "computer ", "group"


class Computer(msgspec.Struct, frozen=True, order=True):
    """One of the computers, as it last described itself. Of two records of it, the greater is the later."""

    id: str
    era: int  # how many keys had been replaced by then
    count: int
    is_gone: bool
    heard: float  # by its own clock, and only for showing
    name: str


class Batch(msgspec.Struct, omit_defaults=True):
    """A new field, here or in a memory, takes a new `FORMAT`: an older Conch would drop it when it compacts."""

    memories: list[Revisions] = []
    projects: list[Project] = []
    computers: list[Computer] = []
    group: Group | None = None

    def record_keys(self) -> Iterator[str]:
        yield from (revisions[-1].memory.id for revisions in self.memories)
        yield from (PROJECT + project.key for project in self.projects)
        yield from (COMPUTER + computer.id for computer in self.computers)
        yield from [GROUP] if self.group else []


_DECODER = msgspec.json.Decoder(Batch)


def decoded(body: bytes | None) -> Batch | None:
    """None unless all of it is sound."""
    try:
        batch = _DECODER.decode(body or b"")
    except (ValueError, RecursionError):
        return None
    is_sound = all(map(travels, batch.memories)) and len(keys := list(batch.record_keys())) == len(set(keys))
    return batch if is_sound else None
