"""The evidence of one chat: what it typed, read, answered and was given."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from msgspec import Raw, Struct
from msgspec.structs import replace

from conch_desktop.core.strings import digest
from conch_desktop.guard import policy
from conch_desktop.guard.attribution.reads import Reads
from conch_desktop.guard.attribution.said import PASTED, Said
from conch_desktop.guard.evidence import Evidence, Piece
from conch_desktop.guard.off_the_record import asks_for_off_the_record
from conch_desktop.memory.block import shown_text, wordings_shown
from conch_desktop.memory.echoes import without_blocks
from conch_desktop.model.memory import Memory
from conch_desktop.model.sources import SUSPECT_NAME, Source

READ_CHARACTERS = 2_000_000
READ_PARTS = 1000
SAID_CHARACTERS = 200_000
SAID_MESSAGES = 200
# Nobody types this much. Such a prompt counts as read, and only its two ends as said.
TYPED_CHARACTERS = 12_000
TYPED_END = 2000
ANSWER_CHARACTERS = 12_000  # of a longer answer, only the end counts as shown
SOURCE_NAMES = 25
PIECES = 20
_EVENTS = 100
SHOWN_KINDS = {"outside": "memory", "unverified": "unverified memory"}

_log = logging.getLogger(__name__)


class KeptText(Struct, omit_defaults=True):
    """A part of a read, or with no source a message and the answer that came before it."""

    text: str
    source: Source | None = None
    at: float = 0.0
    answer: str = ""


class ChatState(Struct, omit_defaults=True):
    """All of a chat's evidence but its messages and reads."""

    last_event: float = 0.0
    next_number: int = 0  # for the next message or part of a read
    sources: list[Source] = []
    is_unattended: bool = False
    answer: str = ""  # the latest, until the person replies to it
    new: list[int] = []  # the messages that haven't yet been compared with what is saved or waiting
    pieces: list[tuple[float, str, str]] = []  # when it saved or tried to save a memory, its id and its words
    shown: dict[str, str] = {}  # ids, by a digest of their words
    given: dict[str, str] = {}  # digests, by id
    given_preferences: dict[str, str] | None = None  # None until the chat has its opening block
    opened_at: float = 0.0  # when it was given that
    recalled_at: float = 0.0
    is_off_the_record: bool = False
    knows_it_is_off_the_record: bool = False  # its model has been told
    events: set[str] = set()
    session: Raw = Raw(b"{}")  # what its hooks have told, which only they read


class Chat:
    """One chat's evidence, within its limits."""

    def __init__(self, state: ChatState | None = None) -> None:
        self.state = state or ChatState()
        self.reads = Reads()
        self.saved_keys: set[str] = set()  # those of `texts` that are on disk
        self._said: dict[int, Said] = {}
        self._said_characters = 0
        self._saved_at: deque[float] = deque(maxlen=policy.MOST_SAVES_A_MINUTE)

    @property
    def sources(self) -> list[Source]:
        return self.state.sources

    @property
    def may_be_learned_from(self) -> bool:
        return not (self.state.is_unattended or self.state.is_off_the_record)

    @property
    def characters(self) -> int:
        return self._said_characters + self.reads.characters

    def texts(self) -> dict[str, Callable[[], KeptText]]:
        """Its messages and reads, each under a key that it keeps for good."""
        said = {str(n): partial(KeptText, each.text, None, each.at, each.answer) for n, each in self._said.items()}
        if self.state.is_off_the_record:  # they still count until a restart, and never reach the disk
            said = {}
        return {**said, **{str(read.turn): partial(KeptText, read.text, read.source) for read in self.reads}}

    def restore(self, texts: Mapping[str, KeptText]) -> None:
        """Takes what `texts` gave, in place of any that it has."""
        self.reads, self._said, self._said_characters = Reads(), {}, 0
        for key, kept in texts.items():
            if kept.source:
                self.reads.add(kept.text, kept.source, int(key))
            else:
                self._add_message(int(key), Said(kept.text, kept.at, kept.answer))

    def continue_with(self, later: "Chat") -> None:
        """Adds what the same chat did while the store was locked."""
        for kept in (text() for text in later.texts().values()):
            if kept.source:
                self._keep(kept.text, kept.source)
            else:
                self.state.answer = kept.answer or self.state.answer
                self.hear(kept.text, kept.at)
        for source in later.sources:
            self._note_source(source)
        self.state.answer = later.state.answer or self.state.answer
        self.state.is_unattended |= later.state.is_unattended
        self.state.is_off_the_record |= later.state.is_off_the_record
        self.state.session, self.state.last_event = later.state.session, later.state.last_event

    def hear(self, text: str, now: float) -> Said:
        text, state = without_blocks(text)[0], self.state  # Conch's own words, echoed back, are never the person's
        state.is_off_the_record |= asks_for_off_the_record(text)
        if len(text) > TYPED_CHARACTERS:
            self.read(text, PASTED)
            text = f"{text[:TYPED_END]}\n\n{text[-TYPED_END:]}"
        self._add_message(state.next_number, said := Said(text, now, state.answer))
        state.new = [*state.new, state.next_number][-policy.VOUCHING_MESSAGES :]
        state.next_number += 1
        state.answer = ""
        return said

    def unhear(self, at: float) -> Said | None:
        """Takes out the message of that moment."""
        number = next((number for number in reversed(self._said) if self._said[number].at == at), None)
        return None if number is None else self._remove_message(number)

    def take_new_messages(self, *, but_the_latest: bool = False) -> list[Said]:
        """Each of the person's messages is given once, unless it turned out not to be theirs."""
        count = max(0, len(self.state.new) - but_the_latest)
        taken, self.state.new = self.state.new[:count], self.state.new[count:]
        return [self._said[number] for number in taken if number in self._said and self.may_be_learned_from]

    def note_answer(self, text: str) -> None:
        """What the assistant showed the person. It counts only if they go on to ask for it to be kept."""
        if not self.state.is_off_the_record:
            self.state.answer = f"{self.state.answer}\n\n{text}".strip()[-ANSWER_CHARACTERS:]

    def read(self, text: str, source: Source) -> None:
        """The oldest text goes past the limit; the source's name stays, so the chat never looks clean."""
        self._note_source(source)
        if not source.is_outside:
            # A command can print Conch's block. That mustn't make an outside memory the project's own.
            text, blocks = without_blocks(text)
            self._keep(blocks, Source("", "memory"))
        self._keep(text, source)

    def index_a_part(self) -> bool:
        """False when there is no more to do."""
        try:
            self.reads.index_next()
        except TimeoutError:
            _log.warning("A read wasn't indexed in time")  # the check tries again, or holds the memory
            return False
        return self.reads.is_behind

    def note_given(self, memory: Memory) -> None:
        """The model has these words in its context now."""
        self.state.given[memory.id] = digest(memory.text)

    def was_given(self, memory: Memory) -> bool:
        return memory.id in self.state.given and self.state.given[memory.id] == digest(memory.text)

    def forget_given(self) -> None:
        self.state.given, self.state.given_preferences, self.state.knows_it_is_off_the_record = {}, None, False

    def note_shown(self, memories: Sequence[Memory]) -> None:
        """Each counts as a passage with its own trust, so that rewording a memory never cleans it."""
        texts: defaultdict[Source, list[str]] = defaultdict(list)
        for memory in memories:
            if (words := digest(shown_text(memory.text))) not in self.state.shown:
                self.state.shown |= dict.fromkeys((words, *map(digest, wordings_shown(memory))), memory.id)
                name = memory.origin.source.name if memory.origin.source and memory.trust == "outside" else ""
                texts[Source(name, SHOWN_KINDS.get(memory.trust, "own memory"))].append(
                    f"{memory.text}\n\n{memory.said}".strip()
                )
        for source, shown in texts.items():
            self._keep("\n\n".join(shown), source)

    @property
    def shown_ids(self) -> Collection[str]:
        return dict.fromkeys(self.state.shown.values())

    def is_first(self, event: str) -> bool:
        """So that what a chat does over and over is logged once."""
        is_new = event not in self.state.events and len(self.state.events) < _EVENTS
        self.state.events |= {event} if is_new else set()
        return is_new

    def id_shown_as(self, text: str) -> str:
        return self.state.shown.get(digest(shown_text(text)), "")

    def is_flooding(self, now: float) -> bool:
        return len(self._saved_at) == policy.MOST_SAVES_A_MINUTE and now - self._saved_at[0] < 60

    def note_piece(self, memory_id: str, text: str, now: float) -> None:
        if all(piece_id != memory_id for _, piece_id, _ in self.state.pieces):
            if any(source.is_outside for source in self.sources):
                self._saved_at.append(now)
            self.state.pieces = [*self.state.pieces, (now, memory_id, text)][-PIECES:]

    def evidence(self, now: float) -> Evidence:
        pieces = [Piece(piece_id, text) for at, piece_id, text in self.state.pieces if now - at < policy.PIECES_SECONDS]
        return Evidence(tuple(self._said.values()), self.reads, tuple(self.sources), [p for p in pieces if p.text])

    def _add_message(self, number: int, said: Said) -> None:
        self._said[number] = said
        self._said_characters += len(said.text)
        for earlier in list(self._said.values())[: -policy.VOUCHING_MESSAGES]:
            earlier.answer = ""  # too long ago to be asked for
        while self._said_characters > SAID_CHARACTERS or len(self._said) > SAID_MESSAGES:
            self._remove_message(next(iter(self._said)))

    def _remove_message(self, number: int) -> Said:
        said = self._said.pop(number)
        self._said_characters -= len(said.text)
        return said

    def _keep(self, text: str, source: Source) -> None:
        if text:
            self.state.next_number = self.reads.add(text, source, self.state.next_number)
        while self.reads.characters > READ_CHARACTERS or len(self.reads) > READ_PARTS:
            self.reads.drop_oldest()

    def _note_source(self, source: Source) -> None:
        if source in self.sources:
            return
        self.state.sources = [*self.sources, source]
        if len(self.sources) > SOURCE_NAMES:
            # The project's files go first and suspect names last: what counts against a chat stays.
            self.sources.remove(min(self.sources, key=lambda s: (s.is_outside, s.name == SUSPECT_NAME)))


def reworded_state(state: ChatState, reword: Callable[[str], str]) -> ChatState:
    pieces = [(at, memory_id, reword(text)) for at, memory_id, text in state.pieces]
    return replace(state, answer=reword(state.answer), pieces=pieces)
