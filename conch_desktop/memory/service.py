"""What assistants can ask of Conch. Nothing here returns a held memory's words, or why it is held."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from conch_desktop.core.errors import (
    BadParameter,
    CouldNotSave,
    NotAllowed,
    OffTheRecord,
    PastLimit,
    Paused,
    WordsChanged,
)
from conch_desktop.core.i18n import tr
from conch_desktop.encoder.loader import ModelLoader
from conch_desktop.gate.erasing import without_quotations
from conch_desktop.gate.requests import Request, validated
from conch_desktop.guard import policy
from conch_desktop.guard.attribution.own_sentence import is_about_this_project
from conch_desktop.guard.check import is_persons
from conch_desktop.guard.evidence import Evidence
from conch_desktop.llm.tasks import LONG_MEMORY
from conch_desktop.memory import block
from conch_desktop.memory.activity import Activity
from conch_desktop.memory.advice import NO_ADVICE, Advice, Advisers, exhibit_for
from conch_desktop.memory.callers import Caller, access_of, admit
from conch_desktop.memory.chat import Chat
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.echoes import Echo, undated, unmarked
from conch_desktop.memory.giving import Giving
from conch_desktop.memory.projects import Projects
from conch_desktop.memory.saved_chats import SavedChats
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, Origin
from conch_desktop.model.options import Level
from conch_desktop.search.finder import Finder
from conch_desktop.search.models import chosen_folder, judges_folder
from conch_desktop.store.store import Store
from conch_desktop.text.likeness import repeats
from conch_desktop.text.words import terms

_COMPARED = 5
_HELD_COMPARED = 500
_ECHO_CHARACTERS = 2 * block.BLOCK_CHARACTERS


@dataclass(frozen=True, slots=True)
class Receipt:
    """All that a caller learns of a save: remembered, waiting or declined, and its id."""

    status: str
    id: str | None


class MemoryService:
    """Remembers and forgets for assistants, with their chats' evidence and within their permissions."""

    def __init__(
        self,
        store: Store,
        chats: Chats,
        clock: Callable[[], float] = time.time,
        wake: Callable[[], None] = lambda: None,
    ) -> None:
        self.store = store
        self.finder = Finder(store, wake)
        self.projects = Projects(store)
        self.giving = Giving(store, self.finder, chats, self.projects, clock)
        self.advisers = Advisers()
        self.judge = ModelLoader()
        self.activity = Activity(store)
        self._chats = chats
        self._clock = clock
        self._erased_words: set[str] = set()  # until they are out of the chats' evidence too
        chats.keep_in(SavedChats(store))
        store.changes.add(lambda change: self._erased_words.update(change.erased_words))

    def erasing_from_chats(self) -> Iterator[None]:
        """Takes what was erased out of the chats' evidence. Yields often, and raises CouldNotSave."""
        if erased := set(self._erased_words):
            yield from self._chats.rewording(partial(without_quotations, erased=erased))
            self._erased_words -= erased
            self.store.vault.remove_old_pages()

    async def seek_advice(self, text: str, caller: Caller) -> Advice:
        """For `remember`. Other callers are served meanwhile, and nothing is written. Raises Blocked."""
        always_asks = access_of(caller, self.store) == "ask"
        self._refuse_if_it_may_not_save(caller)
        chat = self._chats.get(caller.chat) if caller.chat else None
        while chat and chat.index_a_part():
            await asyncio.sleep(0)
        options = self.store.settings.now
        if not (options.second_look or self.judge.has_model):
            return Advice()
        words, original = self._apart_from_echoes(text, caller, chat)
        if original:
            return Advice()
        written, stored = validated(words)
        await self.judge.prepared()
        await self.advisers.read_ahead(written, self._evidence(caller))
        evidence = self._evidence(caller)
        options = self.store.settings.now  # they may have been changed meanwhile
        is_long, may_look = len(stored) > LONG_MEMORY, evidence.sources and options.level != Level.MINIMAL
        if always_asks or not (options.second_look and (may_look or is_long)):
            return Advice()
        # Held words reach no model, so it is asked only about what would otherwise be saved.
        verdict = self.store.saving.preview_verdict(words, evidence, caller.project)
        if not verdict or verdict.reasons or verdict.noted:
            return Advice()
        objects = False
        if may_look and verdict.trust != "person":
            exhibit = exhibit_for(stored, verdict, evidence, self.held_words())
            objects = await self.advisers.second_look(options.second_look, exhibit)
        shorter = await self.advisers.shorter(options.second_look, stored) if is_long and not objects else ""
        return Advice(objects, shorter)

    def is_for_its_project(self, text: str, caller: Caller) -> bool:
        """Whether it speaks of "this repo" or the like, and so would mislead anywhere else."""
        said = self._chats.evidence(caller.chat, caller.client, self._clock()).said
        return bool(caller.project) and is_about_this_project(text[:_ECHO_CHARACTERS], said)

    def use_models(self, home: Path) -> None:
        """Loads, in the background, whatever models are in Conch's folder now."""
        self.finder.use_model(chosen_folder(home))
        self.judge.use(judges_folder(home))

    def held_words(self) -> list[set[str]]:
        """The terms of each held memory, to keep them from a model."""
        held = [memory for memory in self.store.catalog.awaiting_answer() if not memory.is_usable]
        return list(filter(None, (terms(memory.text) for memory in held[-_HELD_COMPARED:])))

    @property
    def is_paused(self) -> bool:
        return self._clock() < self.store.settings.now.paused_until

    def remember(
        self,
        text: str,
        caller: Caller,
        *,
        kind: str = "fact",
        replaces: str = "",
        suggestion: bool = False,
        advice: Advice = NO_ADVICE,
    ) -> Receipt:
        now = self._clock()
        self._refuse_if_it_may_not_save(caller)
        suggestion = admit(caller, self.store, "write") == "ask" or suggestion
        if kind == "handover" and not caller.project:
            raise BadParameter("A hand-over belongs to a project, and this chat is in none.")
        chat = self._chats.get(caller.chat) if caller.chat else None
        if caller.chat and not (caller.attended or caller.by_subagent or caller.is_hooked):
            self._chats.note_unattended(caller.chat)
        words, original = self._apart_from_echoes(text, caller, chat)
        evidence = replace(self._evidence(caller, advice), via="suggestion" if suggestion else "chat")
        replaces = "" if kind == "handover" else replaces  # it takes the last one's place by itself
        if not (original or replaces or suggestion or kind == "handover"):
            if longer := self._longer_form(words, caller, evidence):
                return Receipt("remembered", longer.id)
        elif original and not replaces:
            return Receipt("remembered", self.store.saving.said_again(original, evidence).id)
        origin = Origin(evidence.via, caller.client, caller.chat or "")
        memory = self.store.saving.add(
            words, evidence, origin, kind=kind, project=caller.project, replaces=replaces, shorter=advice.shorter
        )
        if memory is None:
            return Receipt("declined", None)
        if chat and not memory.is_own:
            chat.note_piece(memory.id, memory.text, now)
        if chat and memory.is_usable and not caller.by_subagent:
            chat.note_given(memory)
        return Receipt("remembered" if memory.is_usable else "waiting", memory.id)

    def adopt_what_was_said(self, caller: Caller, *, but_the_latest: bool = False) -> None:
        """A saved or waiting memory becomes the person's when they say it themselves, though nobody saves it again."""
        messages = self._chats.get(caller.chat or "").take_new_messages(but_the_latest=but_the_latest)
        may_change = self.store.access_for(caller.client) == "allow" and not self.is_paused
        if not (messages and caller.attended and may_change):
            return
        waiting = self.store.catalog.awaiting_answer()[-_HELD_COMPARED:]
        for message in (message for message in messages if not message.may_be_pasted):
            found = self.finder.search_by_words(message.text, caller.project, _COMPARED)
            for memory in (*found, *waiting):
                is_candidate = memory.trust != "person" and memory.project in ("", caller.project)
                if is_candidate and terms(memory.text) <= message.all_terms:
                    with suppress(NotAllowed, WordsChanged, CouldNotSave):
                        evidence = replace(self._evidence(caller), said=[message])
                        self.store.tidy(Request(Action.SETTLE, memory), evidence=evidence)

    def forget(self, memory_id: str, caller: Caller) -> str:
        admit(caller, self.store, "write")
        evidence = self._chats.evidence(caller.chat if caller.attended else None, caller.client, self._clock())
        memory = self.store.saving.ask_to_forget(memory_id, evidence, Origin("chat", caller.client, caller.chat or ""))
        return "forgotten" if memory.is_removed else "waiting"

    def close(self) -> None:
        self._chats.save_all()
        with suppress(CouldNotSave):
            list(self.erasing_from_chats())
        self.advisers.close()
        self.judge.close()
        self.finder.close()
        self.store.close()

    def _apart_from_echoes(self, text: str, caller: Caller, chat: Chat | None) -> tuple[str, Memory | None]:
        """What `text` adds to the memories that it quotes; and, if that is nothing, the first of them."""
        if len(text) > _ECHO_CHARACTERS:
            return text, None
        if whole := self._original(Echo(text), caller, chat) or self._original(undated(text), caller, chat):
            return text, whole
        echoes = unmarked(text)
        originals = [self._original(echo, caller, chat) for echo in echoes]
        lines = list(zip(echoes, originals, strict=True))
        if any(originals) and all(original or not echo.text.strip() for echo, original in lines):
            return "\n".join(echo.text for echo in echoes), next(filter(None, originals))
        return "\n".join(echo.text for echo, original in lines if not (original and echo.was_marked)), None

    def _original(self, echo: Echo, caller: Caller, chat: Chat | None) -> Memory | None:
        """The usable memory that `echo` merely repeats; from any scope, if it was recalled."""
        catalog = self.store.catalog
        recalled = catalog.usable(echo.id or (chat.id_shown_as(echo.text) if chat else ""))
        if recalled and block.shown_text(echo.text) in block.wordings_shown(recalled):
            return recalled
        known = catalog.with_words(echo.text, caller.project)
        return known if known and known.is_usable else None

    def _longer_form(self, text: str, caller: Caller, evidence: Evidence) -> Memory | None:
        """A memory that says all of `text` already. The person's words are never left to stand in another's."""
        for other in self.finder.search_by_words(text, caller.project, _COMPARED):
            is_lasting = other.trust != "outside" and not other.expires
            says_it = other.project == caller.project and is_lasting and repeats(text, other.text)
            if says_it and (other.is_own or not is_persons(text, evidence)):
                return other
        return None

    def _evidence(self, caller: Caller, advice: Advice = NO_ADVICE) -> Evidence:
        return replace(
            self._chats.evidence(caller.chat, caller.client, self._clock()),
            attended=caller.attended,
            encoder=self.judge.encoder,
            second_look_objects=advice.second_look_objects,
        )

    def _refuse_if_it_may_not_save(self, caller: Caller) -> None:
        if self.is_paused:
            raise Paused
        if caller.chat and self._chats.get(caller.chat).state.is_off_the_record:
            raise OffTheRecord
        if caller.chat and self._chats.get(caller.chat).is_flooding(self._clock()):
            limit = policy.MOST_SAVES_A_MINUTE
            raise PastLimit(tr("A chat that reads from outside can save {limit:,} memories a minute.", limit=limit))
