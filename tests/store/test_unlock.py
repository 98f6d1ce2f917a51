"""Passphrases and recovery codes. The real keyring is tried in journeys/test_keyring.py."""

import pytest

from conch_desktop.core.errors import CannotOpen, Obstacle
from conch_desktop.gate.store import Store
from conch_desktop.vault.database import set_store_aside, store_exists
from conch_desktop.vault.keys import unlock
from conch_desktop.vault.keys.key import Key
from tests.store.answers import add_own
from tests.support.process import PASSPHRASE


def obstacle(attempt, *arguments, **options):
    with pytest.raises(CannotOpen) as problem:
        attempt(*arguments, **options)
    return problem.value.obstacle


def test_with_no_keyring_and_no_store_a_passphrase_is_asked_for_and_nothing_is_made(home):
    assert obstacle(unlock.unlock_with_keyring, home, may_prompt=True) is Obstacle.NO_KEYRING
    assert not store_exists(home)


def test_a_passphrase_store_asks_for_its_passphrase(home, store):
    assert obstacle(unlock.unlock_with_keyring, home, may_prompt=True) is Obstacle.PASSPHRASE
    assert obstacle(unlock.unlock_with_passphrase, home, "wrong") is Obstacle.PASSPHRASE


def test_accents_may_be_composed_either_way(home):
    made = unlock.unlock_with_passphrase(home, "café au lait")
    assert unlock.unlock_with_passphrase(home, "cafe\u0301 au lait").secret == made.secret


def test_the_recovery_code_opens_the_store_as_people_type_it(home, store):
    memory = add_own(store, "Likes tea")
    typed = store.unsaved_recovery_code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    store.note_recovery_code_saved()
    store.close()
    assert obstacle(unlock.unlock_with_recovery_code, home, "AAAA", "new words") is Obstacle.WRONG
    assert obstacle(unlock.unlock_with_recovery_code, home, typed) is Obstacle.NO_KEYRING
    unlock.unlock_with_recovery_code(home, typed, "new words")
    assert obstacle(unlock.unlock_with_passphrase, home, PASSPHRASE) is Obstacle.PASSPHRASE
    reopened = Store(home, unlock.unlock_with_passphrase(home, "new words"))
    assert (reopened.catalog.get(memory.id), reopened.unsaved_recovery_code) == (memory, None)
    reopened.close()


@pytest.mark.parametrize(("name", "content"), [("store.db", b""), ("store.db", b"junk" * 999), ("store.db-wal", b"x")])
def test_no_key_is_made_while_any_store_exists(name, content, home, monkeypatch):
    (home / name).write_bytes(content)
    monkeypatch.setattr(Key, "generate", lambda: pytest.fail("a key was made"))
    assert obstacle(unlock.unlock_with_passphrase, home, PASSPHRASE) is Obstacle.UNREADABLE
    assert obstacle(unlock.unlock_with_keyring, home, may_prompt=True) is Obstacle.UNREADABLE
    assert (home / name).read_bytes() == content


def test_a_store_that_was_set_aside_still_opens(home, store):
    memory = add_own(store, "Likes tea")
    store.close()
    folder = set_store_aside(home)
    assert not store_exists(home)
    aside = Store(folder, unlock.unlock_with_passphrase(folder, PASSPHRASE))
    assert aside.catalog.get(memory.id) == memory
    aside.close()
