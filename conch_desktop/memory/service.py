"""What assistants can ask of Conch. Nothing here returns a held memory's words, or why it is held."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain

from conch_desktop.memory import block
from conch_desktop.memory.chats import Chats
from conch_desktop.search.word_index import WordIndex
from conch_desktop.store.assistants import Access, Contact
from conch_desktop.store.errors import Blocked
from conch_desktop.store.records import Memory, Origin
from conch_desktop.store.store import Store

DEFAULT_RECALL = 8
QUERY_CHARACTERS = 4000  # the rest of a longer query is ignored, since a whole prompt may be one
_PROMPT_MEMORIES = 5
_CLOSE_MEMORIES = 3
_RELEVANT_MEMORIES = 20


@dataclass(frozen=True, slots=True)
class Caller:
    client: str = ""  # already passed through `safe_name`
    chat: str | None = None
    project: str = ""
    attended: bool = True
    by_subagent: bool = False  # so the chat's own model doesn't see the answer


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
        suggestion = self._admit(caller, "write") == "ask" or suggestion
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
        if caller.chat and memory.is_usable and not caller.by_subagent:
            self._chats.get(caller.chat).note_given(memory)
        return Receipt("remembered" if memory.is_usable else "waiting", memory.id)

    def forget(self, memory_id: str, caller: Caller) -> str:
        self._admit(caller, "write")
        evidence = self._chats.evidence(caller.chat if caller.attended else None, caller.client, self._clock())
        memory = self.store.ask_to_forget(memory_id, evidence, Origin("chat", caller.client, caller.chat or ""))
        return "forgotten" if memory.is_removed else "waiting"

    def recall(self, query: str, caller: Caller, limit: int) -> list[Memory]:
        self._admit(caller, "read")
        return self._shown(self.search(query, caller.project, limit), caller)

    def close_to(self, text: str, receipt: Receipt, caller: Caller) -> list[Memory]:
        found = self.search(text, caller.project, _CLOSE_MEMORIES + 1)
        return self._shown([memory for memory in found if memory.id != receipt.id][:_CLOSE_MEMORIES], caller)

    def context(self, query: str, caller: Caller) -> str:
        self._admit(caller, "read")
        chosen = self._for_block(query, caller.project, block.BLOCK_BYTES)
        return block.render(self._shown(chosen, caller), self.store.catalog.count_usable(caller.project) - len(chosen))

    def new_context(self, query: str, caller: Caller, most_bytes: int) -> str:
        """For hooks: the whole block once, and after that only what the chat hasn't been given."""
        chat = self._chats.get(caller.chat or "")
        chosen = self._for_block(query, caller.project, most_bytes)
        left_out = self.store.catalog.count_usable(caller.project) - len(chosen)
        if chat.has_opening_block and left_out:
            chosen, left_out = block.fitting(self.search(query, caller.project, _PROMPT_MEMORIES), most_bytes), 0
        chat.has_opening_block = True
        if new := [memory for memory in chosen if not chat.was_given(memory)]:
            self._admit(caller, "read")
        return block.render(self._shown(new, caller), left_out)

    def _for_block(self, query: str, project: str, most_bytes: int) -> list[Memory]:
        """Everything in scope if it fits, oldest first; otherwise the relevant, then the newest."""
        newest = block.fitting(self.store.catalog.newest_usable(project), most_bytes)
        if len(newest) == self.store.catalog.count_usable(project):
            return newest[::-1]
        return block.fitting(chain(self.search(query, project, _RELEVANT_MEMORIES), newest), most_bytes)

    def _admit(self, caller: Caller, contact: Contact) -> Access:
        """Raises Blocked."""
        access = self.store.assistants.permissions(caller.client).access
        if access == "blocked":
            raise Blocked
        self.store.assistants.note(caller.client, contact)
        return access

    def search(self, query: str, project: str | None, limit: int, *, unfinished: bool = False) -> list[Memory]:
        found = self._index.search(query[:QUERY_CHARACTERS], project, limit, unfinished=unfinished)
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
                if not caller.by_subagent:
                    chat.note_given(memory)
        return memories

    def _reindex(self, _action: str, before: Memory | None, after: Memory) -> None:
        if before and before.is_usable:
            self._index.remove(before.id)
        if after.is_usable:
            self._index.add(after)
