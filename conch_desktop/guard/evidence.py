"""What the host, never the model, reported about a chat; and what the store and Conch's own models add."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from conch_desktop.guard.attribution.reads import Reads
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.scorer.encoder import Encoder
from conch_desktop.model.options import Level
from conch_desktop.model.sources import Source

# A project file is a memory file that only one project's chats read.
Via = Literal["chat", "suggestion", "import", "scan", "project-file", "file"]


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
    """All that the check knows besides the memory itself."""

    said: Sequence[Said] = ()
    reads: Reads = field(default_factory=Reads)
    sources: Sequence[Source] = ()  # everything read, newest last, also where its text is no longer kept
    pieces: Sequence[Piece] = ()  # what the chat saved, or tried to, within the hour
    chat: str = ""
    client: str = ""
    via: Via = "chat"
    attended: bool = True
    by_subagent: bool = False  # of a chat that is attended, though the subagent itself never is
    passages_written: int = 1  # how many are being added to a file along with this one
    # Models can only raise a flag.
    encoder: Encoder | None = None
    second_look_objects: bool = False
    # Filled in by the gate, whatever its caller says.
    level: Level = Level.STANDARD
    precedents: Precedents = field(default_factory=Precedents)
    unsure_what_was_turned_down: bool = False

    @property
    def outside_sources(self) -> list[Source]:
        return [source for source in self.sources if source.is_outside]

    @property
    def typed(self) -> Sequence[Said]:
        """The messages that count as the person's: none, when nobody is present."""
        return self.said if self.attended else ()

    @property
    def has_chat(self) -> bool:
        return bool(self.said or self.sources)

    @property
    def misses_an_outside_text(self) -> bool:
        """Whether the chat read something from outside that Conch never saw, or no longer has."""
        return not all(map(self.reads.has_text_from, self.outside_sources))

    def said_since(self, moment: float) -> Self:
        return replace(self, said=[message for message in self.said if message.at > moment])


NO_EVIDENCE = Evidence()
