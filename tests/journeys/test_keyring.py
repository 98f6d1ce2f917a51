"""The four key states, against a real gnome-keyring."""

import pytest
import secretstorage

from conch_desktop.bridge.client import CallError
from conch_desktop.core.errors import CannotOpen
from conch_desktop.store.store import Store
from conch_desktop.vault.keys import os_keyring, unlock
from tests.support.desk import KEYRING_PASSWORD
from tests.support.process import wait_for


@pytest.fixture
def app(desk_app):
    """Stopped, with one memory under a key in the keyring."""
    desk_app.start().call("remember", text="Likes tea")
    desk_app.stop()
    return desk_app


def items(desk):
    return list(secretstorage.Collection(desk.bus).search_items({"service": "conch-desktop"}))


def why_locked(app):
    with pytest.raises(CallError) as error:
        app.call("recall", query="tea")
    assert error.value.code == -32001
    return str(error.value)


def test_a_locked_keyring_blocks_nothing_and_is_retried(desk, app):
    secretstorage.Collection(desk.bus).lock()
    app.start(state="locked")
    wait_for(lambda: "keyring is locked" in why_locked(app))
    desk.window("Conch")
    desk.stop_keyring()
    desk.start_keyring()
    app.wait_until("ready")
    assert app.recalled("tea") == ["Likes tea"]


def test_an_open_prompt_holds_up_neither_the_socket_nor_quitting(desk, app):
    secretstorage.Collection(desk.bus).lock()
    desk.start_keyring_prompter()
    app.start(state="locked")
    desk.window("gcr-prompter", by="--class")
    assert app.stop() == 0


def test_a_prompt_answered_late_opens_the_store(desk, app):
    secretstorage.Collection(desk.bus).lock()
    desk.start_keyring_prompter()
    app.start(state="locked")
    desk.run("xdotool", "windowactivate", "--sync", desk.window("gcr-prompter", by="--class"))
    desk.type(KEYRING_PASSWORD)
    desk.keys("Return")
    app.wait_until("ready")


def test_an_unreachable_keyring_is_retried(desk, app):
    desk.stop_keyring()
    app.start(state="locked")
    wait_for(lambda: "can't reach" in why_locked(app))
    desk.start_keyring()
    app.wait_until("ready")


@pytest.mark.parametrize("name", ["org.kde.kwalletd5", "org.kde.kwalletd6", "org.kde.secretservicecompat"])
def test_a_keyring_that_starts_only_by_kwallets_name_is_started(name, desk, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desk.env["DBUS_SESSION_BUS_ADDRESS"])
    os_keyring.write_entry("entry", "secret", may_prompt=False)
    desk.stop_keyring()
    desk.offer_keyring_as(name)
    assert os_keyring.read_entry("entry", may_prompt=False) == "secret"


def test_a_wallet_with_its_secret_service_off_is_waited_for_only_once(desk, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desk.env["DBUS_SESSION_BUS_ADDRESS"])
    desk.stop_keyring()
    desk.offer_keyring_as("org.kde.kwalletd5", keyring=["cat"])
    for sleep in (lambda _: None, lambda _: pytest.fail("it waited again")):
        monkeypatch.setattr(os_keyring, "sleep", sleep)
        with pytest.raises(CannotOpen, match="can't reach"):
            os_keyring.read_entry("entry", may_prompt=False)


def test_the_keyring_of_another_system_needs_no_session_bus(monkeypatch):
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND", raising=False)
    monkeypatch.setattr(os_keyring, "BACKEND", "keyring.backends.null.Keyring")
    assert os_keyring.read_entry("entry", may_prompt=True) is None


@pytest.mark.parametrize(
    ("harm", "message", "items_left"),
    [
        (lambda item: item.delete(), "isn't in this computer's keyring", 0),
        (lambda item: item.set_secret(b"ab" * 32), "doesn't fit", 1),
    ],
    ids=["missing", "wrong"],
)
def test_the_recovery_code_replaces_a_lost_key(harm, message, items_left, desk, app, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desk.env["DBUS_SESSION_BUS_ADDRESS"])
    store = Store(app.home, unlock.unlock(app.home, None, may_prompt=False))
    code = store.vault.unsaved_recovery_code
    store.close()
    (item,) = items(desk)
    harm(item)

    app.start("--background", state="locked")  # so that the window opens only once it has something to say
    wait_for(lambda: message in why_locked(app))
    assert len(items(desk)) == items_left
    desk.focus("Conch")
    desk.keys("space")
    desk.type(code.lower())
    desk.keys("Return")
    app.wait_until("ready")
    app.stop()
    assert app.start().recalled("tea") == ["Likes tea"]
