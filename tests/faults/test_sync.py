"""Three computers, and a service that does its worst. Each history is made from its seed."""

import os
import random
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from conch_desktop.core.errors import ConchError
from conch_desktop.gate.reconciling import shared
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import DAY, State
from conch_desktop.sync import exchange, folder, holdings, records
from conch_desktop.vault.ledger.ledger import Ledger
from tests.support.computers import Computer

STEPS = 70
ANSWERS = {
    State.USABLE: [Action.FORGET, Action.PIN, Action.UNPIN, Action.MARK_PRIVATE, Action.EDIT, Action.EDIT],
    State.WAITING: [Action.KEEP, Action.DECLINE, Action.EDIT],
    State.FORGOTTEN: [Action.RESTORE, Action.ERASE, Action.ERASE],
    State.DECLINED: [Action.RESTORE, Action.ERASE, Action.ERASE],
    State.WITHHELD: [Action.CONFIRM_REMOVAL, Action.KEEP_REMOVED],
}


class Killed(BaseException):
    pass


class History:
    def __init__(self, seed, root, originals, monkeypatch):
        self.random, self.root, self.monkeypatch = random.Random(seed), root, monkeypatch
        monkeypatch.setattr(os, "urandom", random.Random(f"ids {seed}").randbytes)
        self.computers, self.copies = [], []
        for number, original in enumerate(originals):
            home, place = root / f"home-{number}", original.folder
            shutil.rmtree(place), shutil.copytree(original.home / "../first-files", place)
            self.computers.append(Computer(shutil.copytree(original.home, home), place, original.key))
        self.every_file, self.removed = {}, set()  # what was ever written, by name; and what Conch removed
        self.acknowledged, self.words, self.held, self.thrown_away, self.erased = set(), {}, set(), set(), set()
        self.erased_on = {computer: set() for computer in self.computers}

    def play(self):
        steps = {self.add: 5, self.hold: 2, self.answer: 12, self.exchange: 12, self.carry: 12, self.misdeliver: 4}
        steps |= {self.kill: 2, self.skew: 1, self.keep_a_copy: 1, self.put_a_copy_back: 1}
        for step in self.random.choices(list(steps), list(steps.values()), k=STEPS):
            computer = self.random.choice(self.computers)
            step(computer)
            self.check_on(computer)
        self.heal()

    def add(self, computer):
        """Now and then, words that another computer may have too."""
        with suppress(ConchError):
            text = "Likes tea" if self.random.random() < 0.15 else self.new_words()
            self.acknowledge(computer, computer.add(text))

    def hold(self, computer):
        held = computer.hold(f"Invoices go to {self.new_words().split()[-1]}@news.example")
        self.held.add(held.id), self.acknowledge(computer, held)

    def answer(self, computer):
        rows = computer.catalog.all_revisions().values()
        if memories := sorted(
            (row[-1].memory for row in rows if row[-1].memory.state in ANSWERS), key=lambda m: m.text
        ):
            memory = self.random.choice(memories[:5] + memories)
            action = self.random.choice(ANSWERS[memory.state])
            with suppress(ConchError):
                now = (
                    computer.edit(memory, self.new_words())
                    if action is Action.EDIT
                    else computer.answer(action, memory)
                )
                self.acknowledge(computer, now)
                self.held -= {memory.id} if action in (Action.KEEP, Action.EDIT) else set()
                self.thrown_away |= {memory.id} if now.is_removed else set()
                self.erased |= {memory.id} if action is Action.ERASE else set()

    def exchange(self, computer, is_asked_for=None):
        before = set(os.listdir(computer.folder))
        try:
            computer.exchange(self.random.random() < 0.5 if is_asked_for is None else is_asked_for)
        finally:
            after = set(os.listdir(computer.folder))
            self.removed |= before - after
            self.every_file |= {name: (computer.folder / name).read_bytes() for name in sorted(after - before)}

    def carry(self, computer):
        """Some of the files and some of the removals, in no order."""
        share = self.random.choice([0.3, 0.7, 1])
        for name, data in self.every_file.items():
            path = computer.folder / name
            if self.random.random() < share:
                if name in self.removed:
                    path.unlink(missing_ok=True)
                elif not (path.exists() and path.stat().st_size == len(data)):
                    path.write_bytes(data)

    def misdeliver(self, computer):
        """A file that is cut, renamed, repeated, or revived after its removal."""
        if self.every_file:
            name, data = self.random.choice(list(self.every_file.items()))
            copy = self.random.choice([name, f"{name} (conflicted copy {self.random.random()})"])
            if not (computer.folder / copy).exists():
                (computer.folder / copy).write_bytes(data[: self.random.choice([None, None, 10, len(data) // 2])])

    def kill(self, computer):
        """Just before or after one of a round's writes to the folder or the store."""
        left = [self.random.randrange(6)]

        def mortal(call):
            def step():
                left[0] -= 1
                if left[0] == -1:
                    raise Killed

            async def in_the_folder(*arguments):
                step()
                return (await call(*arguments), step())[0]

            def in_the_store(*arguments, **named):
                step(), call(*arguments, **named), step()

            return in_the_store if call is Ledger.write else in_the_folder

        with self.monkeypatch.context() as patch, suppress(Killed):
            for owner, name in ((folder.Folder, "write"), (folder.Folder, "remove"), (Ledger, "write")):
                patch.setattr(owner, name, mortal(getattr(owner, name)))
            self.exchange(computer)
        computer.store.vault.close(), computer.open()

    def skew(self, computer):
        computer.skew = self.random.choice([-400 * DAY, -60, 3600, 400 * DAY])

    def keep_a_copy(self, computer):
        computer.close()
        self.copies.append((shutil.copytree(computer.home, self.root / f"copy-{len(self.copies)}"), computer.key))
        computer.open()

    def put_a_copy_back(self, computer):
        """Its own earlier store, or a clone of another's. Whoever does that gives up what hasn't been sent."""
        if self.copies:
            self.exchange(computer, is_asked_for=True)
            copy, computer.key = self.random.choice(self.copies)
            computer.close(), shutil.rmtree(computer.home), shutil.copytree(copy, computer.home), computer.open()
            link = computer.store.sync.link
            computer.store.sync.change(type(link)(str(computer.folder), link.code, False, link.group), "sync-joined")
            self.erased_on[computer] = set()

    def new_words(self):
        return f"Keeps allotment w{self.random.randrange(10**9)}w"

    def acknowledge(self, computer, memory):
        self.acknowledged.add((memory.id, shared(computer.catalog.revisions(memory.id))[-1].id))
        self.words.setdefault(memory.id, set()).update([memory.text] if memory.text else [])

    def check_on(self, computer):
        assert not any(map(computer.catalog.usable, self.held)), "held, and in use with no answer"
        assert self.erased_on[computer] <= computer.catalog.erased_ids(), "erased, and back"
        self.erased_on[computer] = computer.catalog.erased_ids()

    def heal(self):
        """The service now carries everything, until nothing more is written or removed."""
        self.monkeypatch.setattr(exchange, "PATIENCE_SECONDS", -1)
        for _ in range(15):
            before = len(self.every_file), len(self.removed)
            for computer in self.computers:
                for name, data in self.every_file.items():
                    if name in self.removed:
                        (computer.folder / name).unlink(missing_ok=True)
                    elif not (path := computer.folder / name).exists() or path.stat().st_size != len(data):
                        path.write_bytes(data)
                self.exchange(computer, is_asked_for=True)
                for memory in computer.catalog.withheld():
                    computer.answer(Action.CONFIRM_REMOVAL, memory)
                    before = None
                self.check_on(computer)
            if before == (len(self.every_file), len(self.removed)):
                return
        raise AssertionError("the computers never stop writing")

    def check_the_end(self):
        first, *others = self.computers
        for other in others:
            assert view_of(other) == view_of(first), "they differ"
        assert len(first.texts) == len(set(first.texts)), "doubles"
        for memory_id, revision_id in self.acknowledged:
            row = first.catalog.revisions(memory_id)
            assert memory_id in self.erased or revision_id in [each.id for each in row], "a change is lost"
            is_merged = row[-1].memory.state is State.MERGED
            assert memory_id in self.thrown_away or is_merged or not row[-1].memory.is_removed, "a memory is lost"
        if (tea := {name for name, words in self.words.items() if "Likes tea" in words}) and not tea & self.thrown_away:
            assert any(not first.catalog.get(name).is_removed for name in tea), "doubles were merged into nothing"
        for memory_id in set(self.words) - self.erased - self.held_ever:
            memory = first.catalog.get(memory_id)
            kept = {memory.text, *memory.other_wordings, *(each.text for each in first.catalog.history(memory))}
            assert self.words[memory_id] <= kept, "a wording is lost"
        assert self.erased <= first.catalog.erased_ids(), "erased, and back"
        # The person may have kept some under a new id, when they were asked about a mass removal.
        kept_anew = str([row for row in first.catalog.all_revisions().values() if row[-1].memory.id not in self.erased])
        readable = "".join(computer.plain_folder() for computer in self.computers)
        for words in set().union(*(self.words[memory_id] for memory_id in self.erased)):
            assert words in kept_anew or words not in readable, "erased words are in the folder"

    @property
    def held_ever(self):
        """Writing over held words takes them out of the history on purpose."""
        return {name for name, words in self.words.items() if any(each.startswith("Invoices") for each in words)}


def view_of(computer):
    rows = computer.catalog.all_revisions()
    fields = ("state", "text", "trust", "pinned", "private", "other_wordings")
    return {name: (shared(row), [getattr(row[-1].memory, field) for field in fields]) for name, row in rows.items()}


@pytest.fixture
def scratch():
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as path:
        yield Path(path)


def test_three_computers_converge_lose_nothing_and_let_nothing_in(scratch, monkeypatch, request):
    for module, name, value in (
        (holdings, "MOST_LEAN_FILES", 8),
        (holdings, "RECORDS_A_FILE", 12),
        (records, "_FEWEST_TO_ASK", 2),
    ):
        monkeypatch.setattr(module, name, value)
    originals = [Computer(scratch / f"original-{number}", scratch / f"folder-{number}") for number in range(3)]
    code = originals[0].start()
    shutil.copytree(originals[0].folder, scratch / "first-files")
    for computer in originals[1:]:
        shutil.copytree(scratch / "first-files", computer.folder), computer.join(code)
    for computer in originals:
        computer.close()
    for seed in range(1000 if request.config.getoption("--full") else 30):
        with tempfile.TemporaryDirectory(dir=scratch) as root, monkeypatch.context() as patch:
            history = History(seed, Path(root), originals, patch)
            try:
                history.play()
                history.check_the_end()
            except AssertionError as failure:
                raise AssertionError(f"seed {seed}: {failure}") from failure
            finally:
                for computer in history.computers:
                    computer.close()
