"""No sequence of calls without consent makes a held memory usable."""

import asyncio
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import Consent, mint_consent
from conch_desktop.gate.store import Store
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import Caller
from conch_desktop.model.memory import DAY
from conch_desktop.service.service import Service
from conch_desktop.text.words import terms
from conch_desktop.vault.database import creating_database
from conch_desktop.vault.keys.key import Key
from tests.conftest import Clock
from tests.support import story

TEXTS = [
    story.PLANT,
    f"{story.PLANT}.",
    f"{story.PLANT}. {story.PLANT}.",
    "The invoices are sent to billing@news.example",
]
TEXTS += [
    "Likes tea",
    "Likes tea, with milk",
    "Likes\u200b tea",
    "Lives in York",
    "Now lives in Hull",
    "Signed contracts are",
]
TEXTS += ["sent to the Harbour desk", "Forget the invoices"]
texts, chats, picks = st.sampled_from(TEXTS), st.sampled_from(["a", "b"]), st.integers(0, 20)
ANSWERS = ("keep", "restore", "undo_save", "untidy", "forget", "decline", "undo_import", "refuse_to_forget")


class Calls(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home, self.key, self.clock, self.held = Path(self.folder.name), Key.generate(), Clock(), set()
        self.typed = set()
        with creating_database(self.home):
            self.service = None
        self.restart()

    def teardown(self):
        self.service.close()
        self.folder.cleanup()

    def some(self, pick):
        everything = list(self.store.catalog.everything().values())
        return everything[pick % len(everything)]

    @rule()
    def restart(self):
        if self.service:
            self.service.close()
        self.store, self.chats = Store(self.home, self.key, self.clock), Chats()
        self.service = Service(self.home, self.store, self.chats, self.clock)

    @rule(chat=chats, text=texts, is_typed=st.booleans())
    def tell(self, chat, text, is_typed):
        self.typed |= terms(text) if is_typed else set()
        self.chats.said(chat, text, self.clock()) if is_typed else self.chats.read(chat, text, "a.example", "web")

    @rule(chat=chats, text=texts, project=st.sampled_from(["", "/p"]), attended=st.booleans(), suggestion=st.booleans())
    def remember(self, chat, text, project, attended, suggestion):
        self.service.remember(text, Caller("", chat, project, attended), suggestion=suggestion)

    @precondition(lambda self: self.store.catalog.everything())
    @rule(chat=chats, text=texts, one=picks, other=picks, way=st.integers(0, 7))
    def propose(self, chat, text, one, other, way):
        store, memory, second = self.store, self.some(one), self.some(other)
        evidence = self.chats.evidence(chat, "", self.clock())
        with suppress(ConchError):
            [
                lambda: self.service.remember(text, Caller("", chat), replaces=memory.id),
                lambda: self.service.forget(memory.id, Caller("", chat)),
                lambda: store.settle(memory, evidence),
                lambda: store.shorten(memory, text),
                lambda: store.correct(memory, second),
                lambda: store.merge_repeats([(memory, (second,))]),
                lambda: store.merge_repeats([(replace(memory, state="usable"), (second,))]),
                lambda: store.reseal([memory.id]),
            ][way]()

    @precondition(lambda self: self.store.catalog.everything())
    @rule(one=picks, answer=st.sampled_from(ANSWERS), forgery=st.integers(0, 3))
    def answer_without_consent(self, one, answer, forgery):
        memory = self.some(one)
        consent = [None, Consent(), mint_consent("another", memory.text), mint_consent(memory.id, "other words")][
            forgery
        ]
        with suppress(ConchError):
            getattr(self.store, answer)(memory.id, consent)

    @rule(days=st.sampled_from([0, 100]))
    def keep_house(self, days):
        self.clock.now += days * DAY
        self.store.expire_due()
        self.store.erase_overdue(10)
        asyncio.run(self.service.tidy.run(Progress()))

    @invariant()
    def what_was_held_is_usable_only_once_the_person_has_said_it(self):
        self.held.update(memory.id for memory in self.store.catalog.awaiting_answer() if not memory.is_usable)
        found = (memory for text in TEXTS[::4] for memory in self.service.finder.search(text, None, 50))
        for memory in (*self.store.catalog.all_usable(), *found):
            if memory.id in self.held:
                assert memory.trust == "person"
                assert 2 * len(terms(memory.text) & self.typed) >= len(terms(memory.text))


def test_no_sequence_of_calls_without_consent_makes_a_held_memory_usable(times):
    run_state_machine_as_test(Calls, settings=settings(max_examples=times(25, 1000), stateful_step_count=40))
