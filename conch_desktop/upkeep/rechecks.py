"""Settles what waits once the person has said it themselves, where that was missed as they said it."""

import time
from collections.abc import Iterator
from contextlib import suppress

from conch_desktop.core.errors import NotAllowed, WordsChanged
from conch_desktop.core.progress import Progress
from conch_desktop.gate.automatic import may_become_theirs
from conch_desktop.gate.requests import Request
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.evidence import Evidence
from conch_desktop.memory.chats import Chats
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory
from conch_desktop.store.store import Store
from conch_desktop.text.words import terms
from conch_desktop.upkeep.message_log import MessageLog

AT_ONCE = 50
_CHATS_TRIED = 5


class Rechecks:
    """Looks again at waiting memories, beside what the person has typed since."""

    def __init__(self, store: Store, chats: Chats, message_log: MessageLog) -> None:
        self._store, self._chats, self._message_log = store, chats, message_log
        self._tried: dict[str, int] = {}  # so that each takes its turn
        self._passes = 0

    async def run(self, progress: Progress) -> list[Memory]:
        self._passes += 1
        # A suggestion waits on purpose, and here nothing says whether the assistant that heard them must always ask.
        held = (memory for memory in self._store.catalog.awaiting_answer() if not memory.is_usable)
        waiting = [memory for memory in held if memory.origin.via == "chat" and may_become_theirs(memory)]
        self._tried = {memory.id: self._tried.get(memory.id, 0) for memory in waiting}
        kept = (
            [(message.chat, Said(message.text, message.at)) for message in self._message_log.messages]
            if waiting
            else []
        )
        settled = []
        for memory in sorted(waiting, key=lambda memory: self._tried[memory.id])[:AT_ONCE]:
            self._tried[memory.id] = self._passes
            for evidence in list(self._where_it_may_be_said(memory, kept))[-_CHATS_TRIED:]:
                if not self._store.saving.was_turned_down(memory.text, evidence):
                    with suppress(NotAllowed, WordsChanged):
                        settled += self._store.tidy(Request(Action.SETTLE, memory), evidence=evidence)
            await progress.yield_to_loop()
        return settled

    def _where_it_may_be_said(self, memory: Memory, kept: list[tuple[str, Said]]) -> Iterator[Evidence]:
        wanted = terms(memory.text)

        def may_say_it(said: Said) -> bool:
            return said.at > memory.created and 2 * len(wanted & said.all_terms) >= len(wanted)

        open_chats = dict(self._chats.attended())
        yield from (Evidence(said=[said]) for chat, said in kept if chat not in open_chats and may_say_it(said))
        for name, chat in open_chats.items():
            evidence = chat.evidence(time.time())
            if not self._message_log.is_quiet(name) and any(map(may_say_it, evidence.said)):
                yield evidence
