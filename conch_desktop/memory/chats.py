"""What each chat typed, read and saved. It stays in memory, within limits; only source names outlive it."""

import logging
from collections import OrderedDict, defaultdict, deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.core.listeners import Listeners
from conch_desktop.guard import policy
from conch_desktop.guard.attribution.reads import Reads
from conch_desktop.guard.attribution.said import PASTED, Said
from conch_desktop.guard.evidence import Evidence, Piece
from conch_desktop.guard.names import safe_name
from conch_desktop.memory.block import shown_text
from conch_desktop.memory.echoes import without_blocks
from conch_desktop.model.memory import Memory
from conch_desktop.model.sources import SUSPECT_NAME, Source
from conch_desktop.vault.side_table import SideTable

MOST_CHATS = 500
ALL_CHARACTERS = 8_000_000
READ_CHARACTERS = 2_000_000
READ_PARTS = 1000
SAID_CHARACTERS = 200_000
SAID_MESSAGES = 200
# Nobody types this much. Such a prompt counts as read, and only its two ends as said.
TYPED_CHARACTERS = 12_000
_TYPED_END = 2000
ANSWER_CHARACTERS = 12_000  # of a longer answer, only the end counts as shown
SOURCE_NAMES = 25
PIECES = 20
_EVENTS = 100
SHOWN_KINDS = {"outside": "memory", "unverified": "unverified memory"}

_log = logging.getLogger(__name__)


class MessageHeard(NamedTuple):
    """The event of a message that counts as the person's."""

    chat: str
    said: Said


class MessageDisowned(NamedTuple):
    """The event of learning that a message wasn't the person's after all."""

    chat: str
    said: Said | None  # None when nothing in that chat was


class Chat:
    """The evidence of one chat: what it typed, read, answered and was given."""

    def __init__(self, sources: list[Source] | None = None) -> None:
        self.sources = sources or []
        self.said_characters = 0
        self.is_unattended = False
        self._said: deque[Said] = deque()
        self._new: deque[Said] = deque(maxlen=policy.VOUCHING_MESSAGES)
        self._answer = ""  # the latest, until the person replies to it
        self.reads = Reads()
        self._pieces: deque[tuple[float, Piece]] = deque(maxlen=PIECES)
        self._shown: dict[int, str] = {}  # ids, by a hash of their words
        self._given: dict[str, int] = {}
        self._events: set[str] = set()
        self._saved_at: deque[float] = deque(maxlen=policy.MOST_SAVES_A_MINUTE)
        self.given_preferences: dict[str, str] | None = None  # None until the chat has its opening block

    def hear(self, text: str, now: float) -> Said:
        text = without_blocks(text)[0]  # Conch's own words, echoed back, are never the person's
        if len(text) > TYPED_CHARACTERS:
            self.read(text, PASTED)
            text = f"{text[:_TYPED_END]}\n\n{text[-_TYPED_END:]}"
        self._said.append(said := Said(text, now, self._answer))
        self._new.append(said)
        self._answer = ""
        self.said_characters += len(text)
        if len(self._said) > policy.VOUCHING_MESSAGES:
            self._said[-policy.VOUCHING_MESSAGES - 1].answer = ""  # too long ago to be asked for
        while self.said_characters > SAID_CHARACTERS or len(self._said) > SAID_MESSAGES:
            self.said_characters -= len(self._said.popleft().text)
        return said

    def unhear(self, said: Said) -> None:
        if said in self._said:
            self._said.remove(said)
            self.said_characters -= len(said.text)

    def take_new_messages(self, *, but_the_latest: bool = False) -> list[Said]:
        """Each of the person's messages is given once, unless it turned out not to be theirs."""
        taken = [self._new.popleft() for _ in range(len(self._new) - but_the_latest)]
        return [said for said in taken if said in self._said and not self.is_unattended]

    def note_answer(self, text: str) -> None:
        """What the assistant showed the person. It counts only if they go on to ask for it to be kept."""
        self._answer = f"{self._answer}\n\n{text}".strip()[-ANSWER_CHARACTERS:]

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
        self._given[memory.id] = hash(memory.text)

    def was_given(self, memory: Memory) -> bool:
        return self._given.get(memory.id) == hash(memory.text)

    def forget_given(self) -> None:
        self._given.clear()
        self.given_preferences = None

    def note_shown(self, memories: Sequence[Memory]) -> None:
        """Each counts as a passage with its own trust, so that rewording a memory never cleans it."""
        new = [memory for memory in memories if hash(shown_text(memory.text)) not in self._shown]
        self._shown |= {hash(shown_text(memory.text)): memory.id for memory in new}
        texts: defaultdict[Source, list[str]] = defaultdict(list)
        for memory in new:
            name = memory.origin.source.name if memory.origin.source and memory.trust == "outside" else ""
            texts[Source(name, SHOWN_KINDS.get(memory.trust, "own memory"))].append(memory.text)
        for source, shown in texts.items():
            self._keep("\n\n".join(shown), source)

    @property
    def shown_ids(self) -> Collection[str]:
        return self._shown.values()

    def is_first(self, event: str) -> bool:
        """So that what a chat does over and over is logged once."""
        is_new = event not in self._events and len(self._events) < _EVENTS
        self._events |= {event} if is_new else set()
        return is_new

    def id_shown_as(self, text: str) -> str:
        return self._shown.get(hash(shown_text(text)), "")

    def is_flooding(self, now: float) -> bool:
        return len(self._saved_at) == policy.MOST_SAVES_A_MINUTE and now - self._saved_at[0] < 60

    def note_piece(self, memory_id: str, text: str, now: float) -> None:
        if all(piece.id != memory_id for _, piece in self._pieces):
            if any(source.is_outside for source in self.sources):
                self._saved_at.append(now)
            self._pieces.append((now, Piece(memory_id, text)))

    def evidence(self, now: float) -> Evidence:
        pieces = [piece for at, piece in self._pieces if now - at < policy.PIECES_SECONDS]
        return Evidence(tuple(self._said), self.reads, tuple(self.sources), pieces)

    def _keep(self, text: str, source: Source) -> None:
        if text:
            self.reads.add(text, source)
        while self.reads.characters > READ_CHARACTERS or len(self.reads) > READ_PARTS:
            self.reads.drop_oldest()

    def _note_source(self, source: Source) -> None:
        if source in self.sources:
            return
        self.sources = [*self.sources, source]
        if len(self.sources) > SOURCE_NAMES:
            # The project's files go first and suspect names last: what counts against a chat stays.
            self.sources.remove(min(self.sources, key=lambda s: (s.is_outside, s.name == SUSPECT_NAME)))


class Chats:
    """Works while the store is locked, so that what was read meanwhile isn't missed."""

    def __init__(self) -> None:
        self._chats: OrderedDict[str, Chat] = OrderedDict()
        self._unindexed: dict[str, None] = {}
        self._unprepared: deque[Said] = deque(maxlen=SAID_MESSAGES)
        self._saved_sources: SideTable | None = None
        self.messages = Listeners[MessageHeard | MessageDisowned]()

    def keep_sources_in(self, saved: SideTable) -> None:
        self._saved_sources = saved
        for name, chat in self._chats.items():
            chat.sources = list(dict.fromkeys(self._load_sources(name) + chat.sources))
            self._save_sources(name, chat)

    def get(self, name: str) -> Chat:
        if name not in self._chats:
            self._chats[name] = Chat(self._load_sources(name))
            self._trim()
        self._chats.move_to_end(name)
        return self._chats[name]

    def said(self, name: str, text: str, now: float) -> Said:
        said = self.get(name).hear(text, now)
        if len(text) <= _TYPED_END:  # a long prompt is parsed only if a memory follows
            self._unprepared.append(said)
        if not self.get(name).is_unattended:
            self.messages.tell(MessageHeard(name, said))
        self._trim()
        return said

    def unsay(self, name: str, said: Said) -> None:
        self.get(name).unhear(said)
        self.messages.tell(MessageDisowned(name, said))

    def note_unattended(self, name: str) -> None:
        self.get(name).is_unattended = True
        self.messages.tell(MessageDisowned(name, None))

    def attended(self) -> list[tuple[str, Chat]]:
        return [(name, chat) for name, chat in self._chats.items() if not chat.is_unattended]

    def read(self, name: str, text: str, untrusted_source: str, kind: str) -> None:
        chat = self.get(name)
        sources = chat.sources
        chat.read(text, source := Source(safe_name(untrusted_source), kind))
        self._unindexed[name] = None
        # A row for each of the project's files would cost every tool call a write.
        if chat.sources != sources and (source.is_outside or not sources):
            self._save_sources(name, chat)
        self._trim()

    def evidence(self, name: str | None, client: str, now: float, *, attended: bool = True) -> Evidence:
        evidence = self.get(name).evidence(now) if name else Evidence()
        return replace(evidence, chat=name or "", client=client, attended=attended)

    @property
    def has_unindexed(self) -> bool:
        return bool(self._unindexed or self._unprepared)

    def index_some(self) -> None:
        """Indexes one message, or one part of what was read, ahead of its need."""
        if self._unprepared:
            with suppress(TimeoutError):  # the check tries again, or holds the memory
                self._unprepared.popleft().prepare()
        elif (name := next(iter(self._unindexed), None)) is not None:
            chat = self._chats.get(name)
            if not (chat and chat.index_a_part()):
                del self._unindexed[name]

    def _load_sources(self, name: str) -> list[Source]:
        saved = self._saved_sources.load(name) if self._saved_sources else None
        return [Source(*source) for source in saved or []]

    def _save_sources(self, name: str, chat: Chat) -> None:
        if self._saved_sources and chat.sources:
            try:
                self._saved_sources.save(name, [(source.name, source.kind) for source in chat.sources])
            except CouldNotSave as error:
                _log.warning("Source names weren't saved: %s", error)  # they still count until a restart

    def _trim(self) -> None:
        held = sum(chat.said_characters + chat.reads.characters for chat in self._chats.values())
        while len(self._chats) > MOST_CHATS or held > ALL_CHARACTERS:
            _, oldest = self._chats.popitem(last=False)
            held -= oldest.said_characters + oldest.reads.characters
