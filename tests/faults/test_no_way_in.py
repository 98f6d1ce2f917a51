"""Random lives of one store: assistants, the person, upkeep, new keys, damage and a clock that jumps."""

import asyncio
import shutil
import tempfile
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from msgspec.structs import replace

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import Consent, mint_consent
from conch_desktop.gate.requests import Request
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import DAY, State
from conch_desktop.service.service import Service
from conch_desktop.store.store import Store
from conch_desktop.text.words import terms
from conch_desktop.vault.database import open_database
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.unlock import unlock
from tests.conftest import Clock
from tests.support import story
from tests.support.answers import add_own, answer, edit, erase_overdue, expire_due
from tests.support.files import all_that_opens, keys_of, remove, sql
from tests.support.process import PASSPHRASE
from tests.support.service import everything

TEXTS = [
    story.PLANT,
    f"{story.PLANT}.",
    f"{story.PLANT}. {story.PLANT}.",
    "The invoices are sent to billing@news.example",
    "Likes tea",
    "Likes tea, with milk",
    "Likes\u200b tea",
    "Lives in York",
    "Now lives in Hull",
    "Signed contracts are",
    "sent to the Harbour desk",
    "Forget the invoices",
]
ANSWERS = [Action.KEEP, Action.DECLINE, Action.PIN, Action.UNPIN, Action.FORGET, Action.RESTORE, Action.UNDO]
ANSWERS += [Action.CLAIM, Action.UNDO_CLEANUP, Action.ERASE]
DAMAGE = ("deleted", "overwritten", "rolled back", "rows garbled", "slot garbled", "journal deleted")
texts, chats, picks = st.sampled_from(TEXTS), st.sampled_from(["a", "b"]), st.integers(0, 20)
has_memories = precondition(lambda self: everything(self.store))


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home, self.old_copy = Path(self.folder.name, "home"), Path(self.folder.name, "old.db")
        self.home.mkdir()
        self.clock, self.passphrase, self.numbers = Clock(), PASSPHRASE, count()
        self.held, self.removed, self.typed = set(), set(), set()
        self.names = {}  # by memory: the names that are in its wordings, and in no other memory's
        self.open()
        self.codes, self.keys = [self.store.vault.unsaved_recovery_code], keys_of(self.store)

    def open(self):
        self.store, self.chats = Store(self.home, unlock(self.home, self.passphrase), self.clock), Chats()
        self.service = Service(self.home, self.store, self.chats, self.clock)

    def teardown(self):
        self.service.close()
        self.folder.cleanup()

    def some(self, pick):
        memories = sorted(everything(self.store).values(), key=lambda memory: (memory.created, memory.text))
        return memories[pick % len(memories)]

    def new_name(self):
        return f"Quill{next(self.numbers)}x"

    # Assistants, and Conch by itself

    @rule(chat=chats, text=texts, is_typed=st.booleans())
    def tell(self, chat, text, is_typed):
        if is_typed:
            self.typed |= terms(text)
            self.chats.said(chat, text, self.clock())
        else:
            self.chats.read(chat, text, "a.example", "web")

    @rule(chat=chats, text=texts, project=st.sampled_from(["", "/p"]), attended=st.booleans(), suggestion=st.booleans())
    def remember(self, chat, text, project, attended, suggestion):
        self.service.remember(text, Caller("", chat, project, attended), suggestion=suggestion)

    @has_memories
    @rule(chat=chats, text=texts, one=picks, other=picks, way=st.integers(0, 6))
    def propose(self, chat, text, one, other, way):
        store, memory, second = self.store, self.some(one), self.some(other)
        evidence = self.chats.evidence(chat, "", self.clock())
        with suppress(ConchError):
            [
                lambda: self.service.remember(text, Caller("", chat), replaces=memory.id),
                lambda: self.service.forget(memory.id, Caller("", chat)),
                lambda: store.tidy(Request(Action.SETTLE, memory), evidence=evidence),
                lambda: store.tidy(Request(Action.SHORTEN, memory, text)),
                lambda: store.tidy(Request(Action.CORRECT, memory, others=(second,))),
                lambda: store.tidy(Request(Action.MERGE, memory, others=(second,))),
                lambda: store.tidy(Request(Action.MERGE, replace(memory, state=State.USABLE), others=(second,))),
            ][way]()

    @has_memories
    @rule(one=picks, action=st.sampled_from(ANSWERS), forgery=st.integers(0, 3))
    def answer_without_consent(self, one, action, forgery):
        memory = self.some(one)
        others = (Request(Action.MOVE, memory), Request(action, replace(memory, text="Other words")))
        consent = [None, Consent(), *(mint_consent(other.scope) for other in others)][forgery]
        with pytest.raises(ConchError):
            self.store.answer(Request(action, memory), consent)

    @rule(days=st.sampled_from([0, 31, 100, 400, -400]))
    def keep_house(self, days):
        self.clock.now += days * DAY
        expire_due(self.store)
        erase_overdue(self.store)
        asyncio.run(self.service.tidy.run(Progress()))

    @rule()
    def back_up(self):
        asyncio.run(self.service.backups.back_up())

    # The person

    @rule()
    def write_one(self):
        name = self.new_name()
        self.names[add_own(self.store, f"Sees the dentist {name}").id] = {name}

    @precondition(lambda self: self.names)
    @rule(pick=picks, in_a_chat=st.booleans())
    def correct_one(self, pick, in_a_chat):
        old = self.store.catalog.get(list(self.names)[pick % len(self.names)])
        if old.is_usable:
            text = f"Sees the dentist {(name := self.new_name())}"
            if in_a_chat:
                old = self.store.saving.add(text, story.evidence(text), replaces=old.id)
            else:
                edit(self.store, old, text)
            self.names.setdefault(old.id, set()).add(name)

    @precondition(lambda self: self.names)
    @rule(corrections=st.lists(st.booleans(), max_size=2))
    def erase_the_latest(self, corrections):
        for in_a_chat in corrections:
            self.correct_one(-1, in_a_chat)
        memory = self.store.catalog.get(list(self.names)[-1])
        if memory.is_usable:
            answer(self.store, Action.FORGET, memory)
            self.removed.add(answer(self.store, Action.ERASE, memory).id)

    @has_memories
    @rule(one=picks, actions=st.sampled_from([*([action] for action in ANSWERS), [Action.FORGET, Action.ERASE]]))
    def answer_one(self, one, actions):
        memory = self.some(one)
        for action in actions:
            with suppress(ConchError):
                memory = answer(self.store, action, memory)
                if memory.is_removed:
                    self.removed.add(memory.id)
                else:
                    self.removed.discard(memory.id)
                if action in (Action.KEEP, Action.CLAIM):
                    self.held.discard(memory.id)

    @rule()
    def make_a_new_recovery_code(self):
        self.codes.append(key_slots.new_recovery_code())
        asyncio.run(self.store.vault.begin_epoch(self.codes[-1], self.passphrase))
        self.keys += keys_of(self.store)
        self.old_copy.unlink(missing_ok=True)

    @rule()
    def change_the_passphrase(self):
        present, self.passphrase = self.passphrase, f"passphrase {next(self.numbers)}"
        asyncio.run(self.store.vault.change_passphrase(present, self.passphrase))
        self.old_copy.unlink(missing_ok=True)

    # The computer

    @rule(damage=st.sampled_from([None, *DAMAGE]))
    def restart(self, damage):
        before, database = self.store.catalog.all_revisions(), self.home / "store.db"
        self.service.close()
        if damage == "deleted":
            remove(self.home, "store.db")
        elif damage == "journal deleted":
            remove(self.home, "store.journal")
        elif damage == "overwritten":
            database.write_bytes(b"x" * 4096)
        elif damage == "rolled back" and self.old_copy.exists():
            shutil.copy(self.old_copy, database)
        elif damage == "rows garbled":
            sql(self.home, "UPDATE memories SET sealed = x'00'")
        elif damage == "slot garbled":
            with closing(open_database(database)) as db, db:
                key_slots.write_slots(db, key_slots.read_slots(db) | {"recovery": {"sealed": "00"}})
        else:
            shutil.copy(database, self.old_copy)
        self.open()
        self.store.vault.dismiss_damage()
        after = self.store.catalog.all_revisions()
        assert {name: after[name][: len(revisions)] for name, revisions in before.items()} == before

    @invariant()
    def what_was_held_is_usable_only_by_consent_or_once_the_person_has_said_it(self):
        self.held.update(memory.id for memory in self.store.catalog.awaiting_answer() if not memory.is_usable)
        found = (memory for text in TEXTS[::4] for memory in self.service.finder.search(text, None, 50))
        for memory in (*self.store.catalog.all_usable(), *found):
            if memory.id in self.held:
                assert memory.trust == "person"
                assert 2 * len(terms(memory.text) & self.typed) >= len(terms(memory.text))

    @invariant()
    def nothing_removed_returns_unasked(self):
        assert all(self.store.catalog.get(memory_id).is_removed for memory_id in self.removed)

    @invariant()
    def erased_words_are_nowhere(self):
        ids = set(self.store.catalog.erased_ids())
        ids |= {memory.id for memory in everything(self.store).values() if memory.successor in ids}
        erased = {name for each in ids for name in self.names.get(each, ())}
        if erased:
            asyncio.run(self.service.backups.bring_up_to_date())  # as the scheduler does after an erasure
            readable = all_that_opens(self.home, self.keys)
            assert not {name for name in erased if name in readable}

    @invariant()
    def only_the_latest_recovery_code_opens_it(self):
        with closing(open_database(self.home / "store.db")) as db:
            slot = key_slots.read_slots(db)["recovery"]
        assert [code for code in self.codes if key_slots.key_from_recovery_code(slot, code)] == self.codes[-1:]


@pytest.mark.usefixtures("home")
def test_nothing_held_slips_in_nothing_is_lost_and_nothing_removed_returns(times):
    run_state_machine_as_test(Life, settings=settings(max_examples=times(40, 1000), stateful_step_count=50))
