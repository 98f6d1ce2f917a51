"""Every chat's evidence. The latest chats are in memory, and all of them on disk."""

import logging
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.core.listeners import Listeners
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.names import safe_name
from conch_desktop.memory.chat import SAID_MESSAGES, TYPED_END, Chat, reworded_state
from conch_desktop.model.sources import Source

if TYPE_CHECKING:
    from conch_desktop.memory.saved_chats import SavedChats

CHATS_IN_MEMORY = 500
CHARACTERS_IN_MEMORY = 8_000_000
_log = logging.getLogger(__name__)


class MessageHeard(NamedTuple):
    """The event of a message that counts as the person's."""

    chat: str
    said: Said


class MessageDisowned(NamedTuple):
    """The event of learning that a message wasn't the person's after all."""

    chat: str
    said: Said | None  # None when nothing in that chat was


class Chats:
    """Works while the store is locked, so that what was read meanwhile isn't missed."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._chats: OrderedDict[str, Chat] = OrderedDict()
        self._unindexed: dict[str, None] = {}
        self._unsaved: dict[str, None] = {}
        self._unprepared: deque[Said] = deque(maxlen=SAID_MESSAGES)
        self._saved: SavedChats | None = None
        self._shared = b""
        self.messages = Listeners[MessageHeard | MessageDisowned]()

    def keep_in(self, saved: "SavedChats") -> None:
        """When a store has opened."""
        is_the_first, self._saved = self._saved is None, saved
        for name, chat in self._chats.items():
            if is_the_first:
                self._chats[name] = saved.load(name, self._clock())
                self._chats[name].continue_with(chat)
            else:
                chat.saved_keys.clear()
            self._save_sources(name, self._chats[name])
            self._unsaved[name] = None
        self._shared = saved.load_shared() or self._shared

    def get(self, name: str) -> Chat:
        """It is saved again soon after, since the caller may change it."""
        if name not in self._chats:
            self._chats[name] = self._saved.load(name, self._clock()) if self._saved else Chat()
            self._unindexed[name] = None
            self._trim()
        self._chats.move_to_end(name)
        self._unsaved[name] = None
        self._chats[name].state.last_event = self._clock()
        return self._chats[name]

    @property
    def shared(self) -> bytes:
        """What hooks have told that belongs to no one chat yet. Only they read it."""
        return self._shared

    @shared.setter
    def shared(self, value: bytes) -> None:
        self._shared = value
        with suppress(CouldNotSave):  # it still counts until a restart
            if self._saved:
                self._saved.save_shared(value)

    def said(self, name: str, text: str, now: float) -> Said:
        chat = self.get(name)
        was_on_the_record, said = not chat.state.is_off_the_record, chat.hear(text, now)
        if was_on_the_record and chat.state.is_off_the_record:
            self._save_sources(name, chat)
            self.messages.tell(MessageDisowned(name, None))
        if len(text) <= TYPED_END:  # a long prompt is parsed only if a memory follows
            self._unprepared.append(said)
        if chat.may_be_learned_from:
            self.messages.tell(MessageHeard(name, said))
        self._trim()
        return said

    def unsay(self, name: str, at: float) -> str:
        """Takes back the message of that moment, and returns its words."""
        if said := self.get(name).unhear(at):
            self.messages.tell(MessageDisowned(name, said))
        return said.text if said else ""

    def note_unattended(self, name: str) -> None:
        self.get(name).state.is_unattended = True
        self.messages.tell(MessageDisowned(name, None))

    def switch_off(self, name: str) -> None:
        """For a chat in a project that is switched off. It is then off the record, and nothing need tell it so."""
        state = self.get(name).state
        if not state.is_off_the_record:
            state.is_off_the_record = state.knows_it_is_off_the_record = True
            self.messages.tell(MessageDisowned(name, None))

    def attended(self) -> list[tuple[str, Chat]]:
        return [(name, chat) for name, chat in self._chats.items() if chat.may_be_learned_from]

    def read(self, name: str, text: str, untrusted_source: str, kind: str) -> None:
        chat = self.get(name)
        sources = chat.sources
        chat.read(text, source := Source(safe_name(untrusted_source), kind))
        self._unindexed[name] = None
        # These outlast the chat's evidence. A row for each of the project's files would say nothing more.
        if chat.sources != sources and (source.is_outside or not sources):
            self._save_sources(name, chat)
        self._trim()

    def evidence(self, name: str | None, client: str, now: float, *, attended: bool = True) -> Evidence:
        evidence = self.get(name).evidence(now) if name else Evidence()
        return replace(evidence, chat=name or "", client=client, attended=attended)

    @property
    def has_work(self) -> bool:
        return bool(self._unindexed or self._unprepared or (self._saved and self._unsaved))

    def work(self) -> None:
        """A few milliseconds' worth: saves a part of a chat, or indexes one ahead of its need."""
        if self._saved and self._unsaved:
            self._save_some(next(iter(self._unsaved)))
        elif self._unprepared:
            with suppress(TimeoutError):  # the check tries again, or holds the memory
                self._unprepared.popleft().prepare()
        elif (name := next(iter(self._unindexed), None)) is not None:
            chat = self._chats.get(name)
            if not (chat and chat.index_a_part()):
                del self._unindexed[name]

    def save_all(self) -> None:
        while self._saved and self._unsaved:
            self._save_some(next(iter(self._unsaved)))

    def removing_old(self) -> Iterator[None]:
        """Yields often, so that the caller can give way. Raises CouldNotSave."""
        self.save_all()
        for name in self._saved.removing_old(self._clock()) if self._saved else ():
            self._chats.pop(name, None)
            self._unsaved.pop(name, None)
            yield

    def rewording(self, reword: Callable[[str], str]) -> Iterator[None]:
        """Puts all that is kept through `reword`. Yields often, and raises CouldNotSave."""
        if self._saved:
            self.save_all()
            yield from self._saved.rewording(reword)
            for name, chat in self._chats.items():  # one that was at work meanwhile may have saved its old state again
                if (state := reworded_state(chat.state, reword)) != chat.state:
                    chat.state, self._unsaved[name] = state, None
            self.save_all()
            self._chats.clear()  # each is read again when it is next wanted

    def _save_some(self, name: str) -> None:
        try:
            is_done = not self._saved or name not in self._chats or self._saved.save_some(name, self._chats[name])
        except (CouldNotSave, TimeoutError) as error:
            _log.warning("A chat's evidence wasn't saved: %s", type(error).__name__)  # its next event tries again
            is_done = True
        if is_done:
            del self._unsaved[name]

    def _save_sources(self, name: str, chat: Chat) -> None:
        with suppress(CouldNotSave):  # they still count until a restart
            if self._saved and (chat.sources or chat.state.is_off_the_record):
                self._saved.save_sources(name, chat)

    def _trim(self) -> None:
        held = sum(chat.characters for chat in self._chats.values())
        while len(self._chats) > CHATS_IN_MEMORY or held > CHARACTERS_IN_MEMORY:
            name = next(iter(self._chats))
            while name in self._unsaved:
                self._save_some(name)
            held -= self._chats.pop(name).characters
