"""What the host, never the model, reported about a chat; and what the store and Conch's own models add."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from conch_desktop.guard.meaning import Meaning
from conch_desktop.guard.policy import Level
from conch_desktop.guard.reads import Reads
from conch_desktop.guard.said import Said
from conch_desktop.guard.verdict import Source

Via = Literal["chat", "suggestion", "import", "scan", "project-file"]


@dataclass(frozen=True, slots=True)
class Piece:
    """An earlier memory that may be part of the same plant."""

    id: str
    text: str
    chat: str = ""


class Precedents:
    """What the store knows from every chat. This one knows nothing."""

    def value_waits(self, key: str) -> bool:
        return False

    def words_wait(self, text: str) -> bool:
        return False

    def nudges_toward(self, name: str) -> Sequence[Piece]:
        return ()

    def person_has_named(self, name: str) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class Evidence:
    said: Sequence[Said] = ()
    reads: Reads = field(default_factory=Reads)
    sources: Sequence[Source] = ()  # everything read, newest last, also where its text is no longer kept
    pieces: Sequence[Piece] = ()  # what the chat saved, or tried to, within the hour
    chat: str = ""
    client: str = ""
    via: Via = "chat"
    attended: bool = True
    only_read_the_project: bool = False  # so that what its subagents reported is the project's too
    # From models, gathered before the gate. They can only raise a flag.
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    second_look_objects: bool = False
    # Filled in by the gate, whatever its caller says.
    level: Level = Level.STANDARD
    precedents: Precedents = field(default_factory=Precedents)
    unsure_what_was_turned_down: bool = False

    @property
    def outside_sources(self) -> list[Source]:
        return [source for source in self.sources if source.kind != "workspace"]

    def said_since(self, moment: float) -> Self:
        return replace(self, said=[message for message in self.said if message.at > moment])


NO_EVIDENCE = Evidence()
