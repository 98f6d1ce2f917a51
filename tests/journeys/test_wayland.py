"""The real app on Wayland, where a window may come to the front only with a token from the person's click."""

import re
import shutil

import pytest

from tests.support import story
from tests.support.isolation import IN_CI
from tests.support.process import wait_for
from tests.support.wayland import PROGRAMS, WaylandDesk

CARD, WINDOW = "Conch asks", "Conch"


@pytest.fixture
def desk():
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        (pytest.fail if IN_CI else pytest.skip)(f"the Wayland desktop needs {', '.join(missing)}")
    desk = WaylandDesk()
    try:
        desk.open()
        yield desk
    finally:
        desk.close()


@pytest.fixture
def app(desk_app):
    """Its output holds every request that it makes of the compositor."""
    desk_app.env["WAYLAND_DEBUG"] = "client"
    return desk_app.start("--background")


def tokens_spent(app):
    """Those spent on the first window that spent any."""
    spent = re.findall(r'xdg_activation_v1[@#]\d+\.activate\("(.*?)", (.*?)\)', app.output)
    return [token for token, surface in spent if surface == spent[0][1]]


def test_a_click_in_mako_brings_up_the_card_for_a_held_plant(desk, app):
    desk.start_mako()
    story.play(app.call)
    ((_, _, _, title, body, _, hints, _),) = wait_for(desk.notifications, "the notification")
    assert (title, body) == ("Conch wants to check with you", "1 memory is waiting for your OK.")
    assert not any(word in str(desk.notifications()) for word in ("nvoice", "billing", "news.example", "Claude"))
    assert hints["desktop-entry"] == ("s", "conch-desktop")
    assert desk.windows() == {}

    token = desk.click_notification()
    assert wait_for(desk.windows, "the card").keys() == {CARD}
    assert wait_for(lambda: tokens_spent(app), "the token to be spent") == [token]
    assert app.recalled("invoices") == []


def test_an_open_window_comes_forward_for_a_click_and_not_for_an_assistant(desk, app):
    service = desk.own_notification_service()
    story.play(app.call)
    service.click_the_next(first := desk.new_token())
    wait_for(lambda: desk.windows().get(CARD), "the card")
    app.call("internal.show")
    wait_for(lambda: desk.windows().get(WINDOW), "the window")

    app.call("internal.review")
    app.call("suggest", text="Likes tea")
    wait_for(lambda: len(desk.notifications()) == 2, "the second notification")
    assert desk.windows() == {WINDOW: True, CARD: False}
    service.click_the_next(second := desk.new_token())
    wait_for(lambda: desk.windows()[CARD], "the card to come forward")
    assert tokens_spent(app) == [first, second]

    app.env["XDG_ACTIVATION_TOKEN"] = launchers = desk.new_token()
    assert app.run().returncode == 0
    wait_for(lambda: f'.activate("{launchers}"' in app.output, "the launcher's token to be spent")
    wait_for(lambda: desk.windows()[WINDOW], "the window to come forward")
