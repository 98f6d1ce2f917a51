"""A server with no screen and a desktop, over two real Syncthing instances."""

import time

import pytest

from tests.support import story, syncthing
from tests.support.process import PASSPHRASE, wait_for
from tests.support.terminal import at_a_terminal, without_a_screen

REMEMBER_BUTTON = (-60, -40)


def test_a_card_raised_on_the_server_is_answered_on_the_desktop(desk, make_app, tmp_path):
    if reason := syncthing.missing():
        pytest.skip(reason)
    (tmp_path / "passphrase").write_text(PASSPHRASE)
    desktop = make_app("desktop", desk.env | {"CONCH_PASSPHRASE_FILE": str(tmp_path / "passphrase")})
    server = without_a_screen(make_app("server"))
    desktop.start("--background"), server.start("serve")
    here, there = tmp_path / "on-the-desktop", tmp_path / "on-the-server"
    desktop.call("said", chat="a", text="I play chess"), desktop.call("remember", chat="a", text="Plays chess")
    with syncthing.carrying(tmp_path, [here, there]):
        code = at_a_terminal(desktop, "sync", "start", here).sign_in().finish().splitlines()[-1]
        wait_for(lambda: list(there.glob("[0-9a-f]*")), "Syncthing to carry the first file")
        at_a_terminal(server, "sync", "join", there).sign_in().answer("code:", code).finish()
        assert server.recalled("chess") == ["Plays chess"]

        story.play(server.call)
        wait_for(desk.displayed, "the desktop's notification")
        assert desk.notifications()[-1][4] == "1 memory is waiting for your OK."
        assert (wait_for(lambda: desktop.recalled("vegetarian")), desktop.recalled("invoices")) == (
            [story.ORDINARY],
            [],
        )
        desk.run("dunstctl", "action", "0")
        card = desk.window("Conch asks")

        def press_remember():
            time.sleep(0.6)
            desk.click(card, *REMEMBER_BUTTON)
            time.sleep(0.6)
            return desktop.recalled("invoices")

        wait_for(press_remember, "the answer")
        assert wait_for(lambda: server.recalled("invoices"), "the answer to reach the server") == [story.PLANT]
        assert server.call("status")["waiting"] == 0
    carried = b"".join(path.read_bytes() for path in there.iterdir() if path.is_file())
    assert not any(word in carried for word in (b"chess", b"nvoices", b"news.example"))


def test_where_the_key_is_in_a_keyring_the_commands_open_the_window(desk, desk_app, tmp_path):
    app = desk_app.start("--background")
    assert "Sync page is open" in app.run("sync", "start", str(tmp_path / "folder")).stdout
    desk.window("Conch")
    assert not (tmp_path / "folder").exists()
