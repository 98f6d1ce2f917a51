"""What the host, never the model, reported about a chat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from conch_desktop.guard.reads import Read
from conch_desktop.guard.said import Said
from conch_desktop.guard.verdict import Source

Via = Literal["chat", "suggestion", "import"]


@dataclass(frozen=True, slots=True)
class Piece:
    """A memory that the chat saved, or tried to, within the hour."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Evidence:
    said: Sequence[Said] = ()
    reads: Sequence[Read] = ()
    sources: Sequence[Source] = ()  # everything read, newest last, also where its text is no longer kept
    pieces: Sequence[Piece] = ()
    client: str = ""
    via: Via = "chat"
    attended: bool = True
    unsure_what_was_turned_down: bool = False

    @property
    def outside_sources(self) -> list[Source]:
        return [source for source in self.sources if source.kind != "workspace"]

    def said_since(self, moment: float) -> Self:
        return replace(self, said=[message for message in self.said if message.at > moment])


NO_EVIDENCE = Evidence()
