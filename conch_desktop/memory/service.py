"""What assistants can ask of Conch. Nothing here returns a held memory's words, or why it is held."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain

from conch_desktop.memory import block
from conch_desktop.memory.chats import Chats
from conch_desktop.search.word_index import WordIndex
from conch_desktop.store.records import Memory, Origin
from conch_desktop.store.store import Store

_CLOSE_MEMORIES = 3
_RELEVANT_MEMORIES = 20


@dataclass(frozen=True, slots=True)
class Caller:
    client: str = ""  # already passed through `safe_name`
    chat: str | None = None
    project: str = ""
    attended: bool = True


@dataclass(frozen=True, slots=True)
class Receipt:
    status: str
    id: str | None


class MemoryService:
    def __init__(self, store: Store, chats: Chats, clock: Callable[[], float] = time.time) -> None:
        self.store = store
        self._chats = chats
        self._clock = clock
        self._index = WordIndex(reversed(list(store.catalog.newest_usable(None))))
        store.watchers.append(self._reindex)
        chats.keep_sources_in(store.chat_sources)

    def remember(
        self, text: str, caller: Caller, *, kind: str = "fact", replaces: str = "", suggestion: bool = False
    ) -> Receipt:
        now = self._clock()
        evidence = replace(
            self._chats.evidence(caller.chat, caller.client, now),
            via="suggestion" if suggestion else "chat",
            attended=caller.attended,
        )
        origin = Origin(evidence.via, caller.client, caller.chat or "")
        memory = self.store.add(text, evidence, origin, kind=kind, project=caller.project, replaces=replaces)
        if memory is None:
            return Receipt("declined", None)
        if caller.chat and not memory.is_own:
            self._chats.get(caller.chat).note_piece(memory.id, memory.text, now)
        return Receipt("remembered" if memory.is_usable else "waiting", memory.id)

    def forget(self, memory_id: str, caller: Caller) -> str:
        evidence = self._chats.evidence(caller.chat, caller.client, self._clock())
        memory = self.store.ask_to_forget(memory_id, evidence, Origin("chat", caller.client, caller.chat or ""))
        return "forgotten" if memory.is_removed else "waiting"

    def recall(self, query: str, caller: Caller, limit: int) -> list[Memory]:
        return self._shown(self.search(query, caller.project, limit), caller)

    def close_to(self, text: str, receipt: Receipt, caller: Caller) -> list[Memory]:
        found = self.search(text, caller.project, _CLOSE_MEMORIES + 1)
        return self._shown([memory for memory in found if memory.id != receipt.id][:_CLOSE_MEMORIES], caller)

    def context(self, query: str, caller: Caller) -> str:
        """Everything in scope if it fits, oldest first; otherwise the relevant, then the newest."""
        catalog = self.store.catalog
        total = catalog.count_usable(caller.project)
        chosen = block.fitting(catalog.newest_usable(caller.project))
        if len(chosen) == total:
            chosen.reverse()
        else:
            chosen = block.fitting(chain(self.search(query, caller.project, _RELEVANT_MEMORIES), chosen))
        return block.render(self._shown(chosen, caller), total - len(chosen))

    def search(self, query: str, project: str | None, limit: int, *, unfinished: bool = False) -> list[Memory]:
        found = self._index.search(query, project, limit, unfinished=unfinished)
        return list(filter(None, map(self.store.catalog.usable, found)))

    def close(self) -> None:
        self._index.close()
        self.store.close()

    def _shown(self, memories: Iterable[Memory], caller: Caller) -> list[Memory]:
        memories = list(memories)
        if caller.chat:
            chat = self._chats.get(caller.chat)
            for memory in memories:
                chat.note_shown(memory)
        return memories

    def _reindex(self, _action: str, before: Memory | None, after: Memory | None) -> None:
        if before and before.is_usable:
            self._index.remove(before.id)
        if after and after.is_usable:
            self._index.add(after)
