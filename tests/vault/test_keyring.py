"""The key in a real keyring, on a session bus of the tests' own."""

import asyncio
from contextlib import closing

import pytest
import secretstorage
from keyring.backends.SecretService import Keyring

from conch_desktop.core.errors import ConchError, Obstacle
from conch_desktop.store.store import Store
from conch_desktop.vault.keys import key_slots, os_keyring
from conch_desktop.vault.keys.service_keys import discard_secret, keep_secret, secret_of
from conch_desktop.vault.keys.unlock import unlock
from conch_desktop.vault.location import read_location
from tests.support.process import PASSPHRASE
from tests.vault.test_unlock import obstacle


@pytest.fixture
def collection(desk, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desk.env["DBUS_SESSION_BUS_ADDRESS"])
    with closing(secretstorage.dbus_init()) as connection:
        yield secretstorage.Collection(connection)


def entry_of(home):
    return read_location(home).slots[key_slots.KEYRING]["entry"]


def test_the_key_is_kept_there_and_a_new_code_leaves_only_the_new_key(collection, home):
    key = unlock(home, None)
    assert unlock(home, None, may_prompt=False).secret == key.secret
    assert obstacle(unlock, home, PASSPHRASE) is Obstacle.WRONG
    with closing(Store(home, key)) as store:
        asyncio.run(store.vault.begin_epoch(key_slots.new_recovery_code(), ""))
    (item,) = collection.get_all_items()
    assert key.secret != unlock(home, None).secret == bytes.fromhex(item.get_secret().decode())


@pytest.mark.parametrize(
    ("secret", "why"), [(None, Obstacle.MISSING), ("not hex", Obstacle.WRONG), ("00" * 32, Obstacle.WRONG)]
)
def test_a_missing_or_changed_entry_is_named_and_no_new_key_is_made(secret, why, collection, home):
    unlock(home, None)
    os_keyring.delete_entry(entry_of(home))
    if secret:
        os_keyring.write_entry(entry_of(home), secret, may_prompt=False)
    assert obstacle(unlock, home, None) is why
    assert os_keyring.read_entry(entry_of(home), may_prompt=False) == secret


def test_a_store_from_another_system_has_no_key_here():
    assert obstacle(key_slots.key_from_keyring, {"backend": "another"}, may_prompt=False) is Obstacle.MISSING


def test_a_locked_keyring_is_not_taken_for_none(collection, home, monkeypatch):
    collection.lock()
    assert obstacle(unlock, home, None, may_prompt=False) is Obstacle.LOCKED
    with pytest.raises(ConchError, match="locked"):
        keep_secret("a key")  # this desk has nothing to show a prompt with, so it is dismissed


def test_nor_is_one_that_has_no_collection_yet(collection, home):
    collection.delete()
    assert obstacle(unlock, home, None, may_prompt=False) is Obstacle.LOCKED


def test_where_a_look_may_prompt_none_is_taken_unasked(collection, monkeypatch):
    monkeypatch.setattr(os_keyring, "CAN_LOOK_QUIETLY", False)
    assert obstacle(os_keyring.read_entry, "any", may_prompt=False) is Obstacle.LOCKED


def test_a_keyring_that_keeps_nothing_or_is_switched_off_is_no_home_for_a_key(collection, home, monkeypatch):
    monkeypatch.setattr(Keyring, "set_password", lambda *_: None)
    assert obstacle(unlock, home, None) is Obstacle.NO_KEYRING
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    assert obstacle(os_keyring.read_entry, "any", may_prompt=True) is Obstacle.UNREACHABLE


def test_a_services_key_is_kept_there_until_it_is_discarded(collection):
    setting = keep_secret("a key")
    discard_secret({"key": "another, which is sealed with its setting"})
    assert ("a key" not in setting.values(), secret_of(setting)) == (True, "a key")
    discard_secret(setting)
    with pytest.raises(ConchError, match="couldn't get the key"):
        secret_of(setting)
