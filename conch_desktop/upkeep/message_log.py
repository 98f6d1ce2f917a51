"""The person's own messages, kept sealed for a fortnight while quiet learning is on."""

import json
import logging
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.learning import fit_to_keep
from conch_desktop.memory.chats import MessageDisowned, MessageHeard
from conch_desktop.model.events import MemoryChanged
from conch_desktop.model.memory import DAY, State
from conch_desktop.store.store import Store
from conch_desktop.text.words import terms

KEPT_SECONDS = 14 * DAY
MOST_MESSAGES = 5000
_MOST_QUIET_CHATS = 1000
_QUIET_ROW = "quiet chats"
_SAYS_IT_SHARE = 0.5
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Message:
    """One message that the person typed."""

    chat: str
    at: float
    text: str
    is_used: bool = False  # a run has learned from it

    @property
    def id(self) -> str:
        return f"{self.chat} {self.at}"

    @cached_property
    def all_terms(self) -> set[str]:
        """Kept, since each memory that is forgotten is compared with every message."""
        return terms(self.text)


class MessageLog:
    """What quiet learning reads. It keeps nothing while learning is off."""

    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        self._store, self._clock = store, clock
        self._messages = {message.id: message for message in (Message(**row) for row in store.messages.load_all())}
        self._quiet: list[str] = store.upkeep.load(_QUIET_ROW) or []
        store.changes.add(self._follow)

    @property
    def messages(self) -> list[Message]:
        """Oldest first."""
        since = self._clock() - KEPT_SECONDS if self._store.settings.now.learns else float("inf")
        return sorted((message for message in self._messages.values() if message.at > since), key=lambda m: m.at)

    def is_quiet(self, chat: str) -> bool:
        return chat in self._quiet

    def take(self, event: MessageHeard | MessageDisowned) -> None:
        if isinstance(event, MessageHeard):
            self._keep(*event)
        else:
            self._drop(*event)

    def _keep(self, chat: str, said: Said) -> None:
        options = self._store.settings.now
        is_blocked = self._store.access_for(chat.partition(":")[0]) == "blocked"
        if not options.learns or is_blocked or self.is_quiet(chat) or said.at < options.paused_until:
            return
        try:
            if text := fit_to_keep(said.text):
                self._save([Message(chat, said.at, text)])
        except (CouldNotSave, TimeoutError) as error:
            _log.warning("A message wasn't kept for learning: %s", type(error).__name__)

    def _drop(self, chat: str, said: Said | None) -> None:
        self._remove(m for m in self._messages.values() if m.chat == chat and (said is None or m.at == said.at))

    def make_quiet(self, chat: str) -> None:
        self._quiet = [*self._quiet, chat][-_MOST_QUIET_CHATS:]
        self._drop(chat, None)
        self._store.upkeep.save(_QUIET_ROW, self._quiet)

    def note_used(self, messages: Iterable[Message]) -> None:
        self._save([replace(self._messages[m.id], is_used=True) for m in messages if m.id in self._messages])

    def erase_overdue(self) -> None:
        """All of them, once learning is off."""
        if not self._store.settings.now.learns and self._messages:
            self._store.messages.clear()
            self._messages.clear()
            self._store.vault.remove_old_pages()
        wanted = {message.id for message in self.messages[-MOST_MESSAGES:]}
        self._remove(message for message in self._messages.values() if message.id not in wanted)

    def _follow(self, change: MemoryChanged) -> None:
        """What was forgotten, turned down or corrected mustn't be learned again, in any words, or outlive erasing."""
        before, state = change.before, change.after.state
        if self._messages and before and state in (State.FORGOTTEN, State.DECLINED, State.REPLACED, State.ERASED):
            gone = terms(before.text)
            needed = max(1, _SAYS_IT_SHARE * len(gone))
            self._remove(m for m in self._messages.values() if len(gone & m.all_terms) >= needed)

    def _save(self, messages: list[Message]) -> None:
        self._store.messages.save_many({message.id: json.dumps(asdict(message)).encode() for message in messages})
        self._messages |= {message.id: message for message in messages}

    def _remove(self, messages: Iterable[Message]) -> None:
        if not (ids := [message.id for message in messages]):
            return
        for message_id in ids:
            del self._messages[message_id]
        try:
            self._store.messages.save_many(dict.fromkeys(ids))
        except CouldNotSave as error:
            _log.warning("Messages weren't erased: %s", error)
