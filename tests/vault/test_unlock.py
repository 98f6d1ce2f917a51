"""Passphrases, recovery codes and key slots. The real keyring is tried in test_keyring.py."""

import asyncio
import json
import shutil

import pytest

from conch_desktop.core.errors import CannotOpen, Obstacle
from conch_desktop.model.damage import Damage
from conch_desktop.store.store import Store
from conch_desktop.vault import switching
from conch_desktop.vault.backup.file import read_header
from conch_desktop.vault.keys import key_slots, unlock
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.switching import has_store, set_store_aside
from tests.support.answers import add_own
from tests.support.files import remove, sql
from tests.support.process import PASSPHRASE


def flip_a_bit(home, name):
    slot = json.loads(sql(home, "SELECT slot FROM keys WHERE id = ?", name)[0][0])
    slot["wrapped"] = slot["wrapped"][:-1] + format(int(slot["wrapped"][-1], 16) ^ 1, "x")
    sql(home, "UPDATE keys SET slot = ? WHERE id = ?", json.dumps(slot), name)


def obstacle(attempt, *arguments, **options):
    with pytest.raises(CannotOpen) as problem:
        attempt(*arguments, **options)
    return problem.value.obstacle


def test_with_no_keyring_and_no_store_a_passphrase_is_asked_for_and_nothing_is_made(home):
    assert obstacle(unlock.unlock, home, None) is Obstacle.NO_KEYRING
    assert not has_store(home)


def test_a_passphrase_store_asks_for_its_passphrase(home, store):
    assert obstacle(unlock.unlock, home, None) is Obstacle.PASSPHRASE
    assert obstacle(unlock.unlock, home, "wrong") is Obstacle.PASSPHRASE


def test_accents_may_be_composed_either_way(home):
    made = unlock.unlock(home, "café au lait")
    assert unlock.unlock(home, "cafe\u0301 au lait").secret == made.secret


def test_the_recovery_code_opens_the_store_as_people_type_it(home, store):
    memory = add_own(store, "Likes tea")
    typed = store.vault.unsaved_recovery_code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    store.vault.note_recovery_code_saved()
    store.close()
    assert obstacle(unlock.unlock_with_recovery_code, home, "AAAA", "new words") is Obstacle.WRONG
    assert obstacle(unlock.unlock_with_recovery_code, home, typed) is Obstacle.NO_KEYRING
    unlock.unlock_with_recovery_code(home, typed, "new words")
    assert obstacle(unlock.unlock, home, PASSPHRASE) is Obstacle.PASSPHRASE
    reopened = Store(home, unlock.unlock(home, "new words"))
    assert (reopened.catalog.get(memory.id), reopened.vault.unsaved_recovery_code) == (memory, None)
    reopened.close()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("store.db", b""),
        ("store.db", b"junk" * 999),
        ("store.db-wal", b"x"),
        ("store.journal", b"x"),
        ("backups.json", b"x"),
        ("backups/a.conchbackup", b"x"),
    ],
)
def test_no_key_is_made_while_any_has_store(name, content, home, monkeypatch):
    (home / name).parent.mkdir(exist_ok=True)
    (home / name).write_bytes(content)
    monkeypatch.setattr(DataKey, "generate", lambda: pytest.fail("a key was made"))
    assert obstacle(unlock.unlock, home, PASSPHRASE) is Obstacle.UNREADABLE
    assert obstacle(unlock.unlock, home, None) is Obstacle.UNREADABLE
    assert (home / name).read_bytes() == content


def test_a_store_that_was_set_aside_still_opens(home, store):
    memory = add_own(store, "Likes tea")
    store.close()
    folder = set_store_aside(home)
    assert not has_store(home)
    aside = Store(folder, unlock.unlock(folder, PASSPHRASE))
    assert aside.catalog.get(memory.id) == memory
    aside.close()


@pytest.mark.parametrize("slot", ["recovery", "passphrase"])
def test_a_changed_slot_is_noticed_and_mended_and_reaches_no_backup(slot, home, store, open_store):
    code = store.vault.unsaved_recovery_code
    flip_a_bit(home, slot)
    assert not asyncio.run(store.vault.inspect()).slots_are_authentic
    backups = [store.backups().back_up_daily()]
    store = open_store()
    assert (store.vault.damage, asyncio.run(store.vault.inspect()).slots_are_authentic) == (
        Damage(key_slots=True),
        True,
    )
    store.backups().bring_up_to_date()
    assert all(key_slots.key_from_recovery_code(read_header(path).recovery, code) for path in backups)


def test_with_no_good_copy_of_the_slots_the_person_is_told_and_the_backups_keep_their_code(home, store, open_store):
    code, backup = store.vault.unsaved_recovery_code, store.backups().back_up_daily()
    flip_a_bit(home, "recovery")
    remove(home, "backups.json")
    store = open_store()
    assert (store.vault.damage, store.vault.has_recovery_code) == (Damage(lost_key_slots=True), False)
    store.backups().bring_up_to_date()
    assert key_slots.key_from_recovery_code(read_header(backup).recovery, code)


def test_the_recovery_code_opens_a_store_whose_database_is_gone(home, store):
    memory, code = add_own(store, "Likes tea"), store.vault.unsaved_recovery_code
    store.close()
    remove(home, "store.db")
    unlock.unlock_with_recovery_code(home, code, "new words")
    reopened = Store(home, unlock.unlock(home, "new words"))
    assert reopened.catalog.all_usable() == [memory]
    reopened.close()


def test_the_passphrase_can_be_changed_and_an_old_copy_of_the_slots_does_not_undo_that(home, store, tmp_path):
    shutil.copy(home / "backups.json", tmp_path / "old")
    with pytest.raises(CannotOpen):
        asyncio.run(store.vault.change_passphrase("wrong", "new words"))
    asyncio.run(store.vault.change_passphrase(PASSPHRASE, "new words"))
    shutil.copy(tmp_path / "old", home / "backups.json")
    assert obstacle(unlock.unlock, home, PASSPHRASE) is Obstacle.PASSPHRASE
    assert unlock.unlock(home, "new words")


def test_another_key_opens_nothing_and_sets_nothing_aside(home, store, open_store):
    add_own(store, "Likes tea")
    assert obstacle(Store, home, DataKey.generate()) is Obstacle.WRONG
    assert not open_store().vault.damage


def test_a_store_that_appears_while_a_prompt_is_open_is_left_alone(home, monkeypatch):
    def prompt(*_, **__):
        (home / "store.db").write_bytes(b"theirs")
        return {}

    monkeypatch.setattr(unlock, "new_home_for", prompt)
    assert obstacle(unlock.unlock, home, None) is Obstacle.WRONG


def test_a_switch_of_stores_that_a_crash_cut_short_is_finished_at_the_next_start(home, store, monkeypatch):
    memory = add_own(store, "Likes tea")
    with monkeypatch.context() as crashing:
        crashing.setattr(switching, "finish_switching", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            asyncio.run(store.vault.begin_epoch("NEW-CODE", PASSPHRASE))
    remove(home, "store.db")
    (home / "next-store/store.db").rename(home / "store.db")
    reopened = Store(home, unlock.unlock(home, PASSPHRASE))
    assert (reopened.catalog.all_usable(), reopened.vault.damage) == ([memory], Damage())
    reopened.close()


@pytest.mark.parametrize("garbled", ["not JSON", "{}"])
def test_a_slot_that_cannot_be_read_gives_way_to_its_copy(garbled, home, store, open_store):
    sql(home, "UPDATE keys SET slot = ? WHERE id = 'passphrase'", garbled)
    assert open_store().vault.damage == Damage(key_slots=True)
