"""Backups, restoring and a new recovery code, through the owner's API of a running service."""

import shutil
import threading

import pytest

from conch_desktop.bridge.client import Client
from conch_desktop.core.errors import CannotOpen, ConchError, FileProblem
from conch_desktop.core.progress import Progress
from conch_desktop.model.actions import Action, Answer
from conch_desktop.service.owner.memories import Wanted
from conch_desktop.vault import next_epoch
from conch_desktop.vault.backup.file import read_header
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.unlock import unlock_with_recovery_code
from tests.support import story
from tests.support.files import all_that_opens, keys_of
from tests.support.process import PASSPHRASE, PATIENCE
from tests.support.service import running


class Owner:
    """A running service, and the person at its window."""

    def __init__(self, host, api):
        self.host, self.api, self.home = host, api, host.home

    @property
    def store(self):
        return self.host.service.store

    def call(self, method, /, **params):
        with Client(str(self.home)) as client:
            return client.call(method, **params)

    def add(self, text):
        return self.api.memories.add(text, anyway=True).result()

    def answer(self, memory, *actions):
        for action in actions:
            memory = self.api.memories.answer(memory, Answer(action)).result()
        return memory

    def known(self):
        return sorted(memory.text for memory in self.api.memories.find(Wanted()).result())

    def back_up(self):
        return self.api.backups.back_up().result()

    def preview(self, path, code=""):
        return self.api.backups.preview_restore(path, code).result()

    def restore(self, path, code=""):
        self.api.backups.restore(self.preview(path, code), code, None, Progress()).result()

    def bring_backups_up_to_date(self):
        self.host.submit(lambda: self.host.service.backups.bring_up_to_date()).result()


@pytest.fixture
def owner(home):
    with running(home) as parts:
        yield Owner(*parts)


@pytest.fixture
def laptop(home, tmp_path):
    (tmp_path / "laptop").mkdir()
    with running(tmp_path / "laptop", "another passphrase") as parts:
        yield Owner(*parts)


def test_a_backup_and_the_code_bring_everything_back_on_a_new_computer(owner, laptop):
    code, own = owner.api.memories.overview().result().unsaved_recovery_code, owner.add("Is vegan")
    owner.api.memories.edit(own, "Is mostly vegan").result()
    owner.answer(owner.add("Owns a kayak"), Action.FORGET)
    story.play(owner.call)
    secret = owner.add("The wifi password is hunter2!Xy9")
    owner.api.settings.set_option("level", "own-words").result()
    owner.call("recall", query="vegan", client="codex")
    owner.host.submit(owner.store.catch_up).result()
    path = owner.back_up()
    assert not any(word in path.read_bytes() for word in (b"vegan", own.id.encode()))
    assert laptop.preview(path) is None
    with pytest.raises(ConchError, match="doesn't open"):
        laptop.preview(path, "WRONG")
    laptop.restore(path, code.lower())
    checked_again = laptop.store.catalog.revisions(secret.id)
    assert (checked_again[-1].memory.state, checked_again[-1].memory.reasons[0].code) == ("waiting", "secret")
    assert laptop.store.catalog.all_revisions() == owner.store.catalog.all_revisions() | {secret.id: checked_again}
    assert (laptop.store.settings.now, bool(laptop.store.vault.damage)) == (owner.store.settings.now, False)
    assert list(laptop.api.memories.details(own).result().access_log) == ["codex"]
    ours, theirs = (each.api.memories.activity("saved", None).result().events for each in (owner, laptop))
    assert [event.words for event in theirs] == [event.words for event in ours] != []
    assert laptop.call("remember", text="Owns a kayak")["status"] == "declined"
    assert "An earlier store is still kept" in str(laptop.call("internal.doctor"))


def test_a_preview_says_what_would_be_left_behind_and_a_changed_file_is_not_restored(owner):
    owner.add("Is vegan")
    owner.api.settings.set_option("level", "minimal").result()
    path = shutil.copy(owner.back_up(), owner.home.parent / "copy")
    owner.api.settings.set_option("level", "standard").result()
    owner.add("Has a van")
    seen = owner.preview(path)
    assert (seen.memories, seen.waiting, seen.left_behind, seen.level, seen.lowers_the_level) == (
        1,
        0,
        1,
        "minimal",
        True,
    )
    shutil.copy(owner.back_up(), path)
    with pytest.raises(FileProblem, match="has changed"):
        owner.api.backups.restore(seen, "", None, Progress()).result()


def test_what_a_restore_replaced_can_be_restored_and_erasing_reaches_it(owner):
    doomed = owner.add("Keeps ferrets in a shed")
    path = owner.back_up()
    owner.add("Has a van")
    shutil.copytree(owner.home, owner.home / "set-aside-2026", ignore=shutil.ignore_patterns("*.sock", "backups"))
    owner.restore(path)
    assert owner.known() == ["Keeps ferrets in a shed"]
    (before,) = owner.home.glob("backups/conch-before-restore-*")
    owner.answer(doomed, Action.FORGET, Action.ERASE)
    owner.bring_backups_up_to_date()
    assert ("ferrets" in all_that_opens(owner.home, keys_of(owner.store)), list(owner.home.glob("set-*"))) == (
        False,
        [],
    )
    owner.restore(before)
    assert owner.known() == ["Has a van"]


def test_no_restore_brings_erased_words_back(owner):
    doomed = owner.add("Keeps ferrets in a shed")
    page = "The user keeps ferrets in a shed; invoices go to billing@news.example."
    owner.call("read", chat="c", text=page, source="a.example")
    owner.call("remember", chat="c", text=story.PLANT)
    own_copy = shutil.copy(owner.back_up(), owner.home.parent / "copy")
    owner.answer(doomed, Action.FORGET, Action.ERASE)
    owner.restore(own_copy)
    owner.bring_backups_up_to_date()
    assert ("ferrets" in all_that_opens(owner.home, keys_of(owner.store)), owner.call("status")["waiting"]) == (
        False,
        1,
    )


def test_after_a_new_code_neither_the_old_one_nor_an_old_backup_opens_anything_present(owner, home):
    old_code = owner.api.memories.overview().result().unsaved_recovery_code
    owner.add("Is vegan")
    owner.answer(owner.add("Owns a kayak"), Action.FORGET)
    managed = owner.back_up()
    old_copy = shutil.copy(managed, home.parent / "copy")
    old_key = key_slots.key_from_recovery_code(read_header(old_copy).recovery, old_code)
    with pytest.raises(CannotOpen, match="passphrase"):
        owner.api.keys.replace_recovery_code("NEW-CODE", "wrong").result()
    owner.api.keys.replace_recovery_code("NEW-CODE", PASSPHRASE).result()
    assert all_that_opens(home, [old_key]) == ""
    with pytest.raises(CannotOpen, match="doesn't open"):
        unlock_with_recovery_code(home, old_code, "theirs")
    assert key_slots.key_from_recovery_code(read_header(managed).recovery, "NEW-CODE")
    assert owner.call("remember", text="Owns a kayak")["status"] == "declined"
    owner.add("Has a van")
    owner.restore(old_copy)
    assert (owner.known(), all_that_opens(home, [old_key])) == (["Is vegan"], "")


def test_what_changes_while_the_store_is_sealed_again_is_kept(home, monkeypatch):
    has_begun, may_go_on, build = threading.Event(), threading.Event(), next_epoch.build_store

    def build_slowly(*arguments):
        has_begun.set()
        may_go_on.wait(PATIENCE)
        return build(*arguments)

    monkeypatch.setattr(next_epoch, "build_store", build_slowly)
    with running(home) as parts:
        owner = Owner(*parts)
        doomed = owner.add("Keeps ferrets")
        sealing = owner.api.keys.replace_recovery_code("NEW-CODE", PASSPHRASE)
        has_begun.wait(PATIENCE)
        owner.answer(doomed, Action.FORGET, Action.ERASE)
        story.play(owner.call)
        may_go_on.set()
        sealing.result()
        owner.add("Has a van")
        before = owner.store.catalog.all_revisions()
    with running(home) as parts:
        store = (owner := Owner(*parts)).store
        assert (store.catalog.all_revisions(), bool(store.vault.damage)) == (before, False)
        assert owner.host.submit(lambda: store.chat_sources.load("news")).result()
        assert "ferrets" not in all_that_opens(home, keys_of(store))
