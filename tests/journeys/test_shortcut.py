"""The quick panel's shortcut, on a real X server and through the real portal."""

import pytest

from conch_desktop.store.store import Store
from conch_desktop.vault.keys.unlock import unlock
from tests.support.answers import set_option
from tests.support.process import PASSPHRASE, wait_for

PANEL = "Conch: find or add"


@pytest.fixture
def app(desk, make_app, tmp_path):
    (tmp_path / "passphrase").write_text(PASSPHRASE)
    app = make_app(env=desk.env | {"CONCH_PASSPHRASE_FILE": str(tmp_path / "passphrase")})
    app.home.mkdir()
    store = Store(app.home, unlock(app.home, PASSPHRASE))
    set_option(store, "has_shortcut", True)
    store.close()
    yield app
    app.kill()


@pytest.mark.parametrize("lock", [[], ["Num_Lock"]], ids=["plain", "num lock"])
def test_on_x11_the_keys_open_the_panel_and_it_takes_what_is_typed(lock, desk, app):
    def press():
        desk.keys("super+alt+c")
        return desk.find_window(PANEL)

    app.start("--background")
    desk.keys("shift", *lock)
    panel = wait_for(press, "the panel")
    wait_for(lambda: desk.active_window() == panel, "the panel to have the focus")
    desk.type("Plays the oboe")
    desk.keys("ctrl+Return")
    wait_for(lambda: app.recalled("oboe"), "the memory")
    assert (app.stop(), app.output) == (0, "")


def test_in_a_wayland_session_it_asks_the_portal(desk, app):
    asked_for = desk.start_portal()
    app.env["WAYLAND_DISPLAY"] = "wayland-0"
    app.start("--background")
    desk.window(PANEL)
    assert asked_for.read_text() == "LOGO+ALT+c\n"
