"""The whole app in the test's process: real widgets, service thread, socket and store."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QMenu

from conch_desktop.app.parts import Conch
from conch_desktop.bridge.client import Client
from conch_desktop.ui.cards import card_list, guarded
from conch_desktop.ui.shell.actions import Reply
from conch_desktop.ui.widgets.dialog import Dialog
from tests.support.isolation import move_home
from tests.support.process import PASSPHRASE, PATIENCE


class Person:
    no_reply = Reply()

    def __init__(self, conch, home, qtbot):
        self.conch, self.home, self.qtbot = conch, home, qtbot
        self.desktop = conch.desktop
        self.window, self.popup, self.tray = self.desktop.window, self.desktop.popup, self.desktop.tray

    def call(self, method, /, **params):
        with Client(str(self.home)) as client:
            return client.call(method, **params)

    def known(self, query):
        return [(found["text"], found["trust"]) for found in self.call("recall", query=query)["memories"]]

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE * 1000)

    def press(self, button):
        self.until(button.isVisible)
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def key(self, widget, key):
        self.qtbot.keyClick(widget, key)

    def settle(self):
        """Waits until every job asked for so far has been answered."""
        done = []
        self.desktop.actions.refresh(then=lambda: done.append(True))
        self.until(lambda: done)

    def open(self, tab):
        self.press(self.window.tabs[tab])
        return getattr(self.window, f"{tab}_page")

    def settings(self, name):
        page = self.open("settings")
        self.press(page.tabs[name])
        return page

    def all_memories(self):
        self.window.known_page.show_all()
        return self.window.known_page

    def choose(self, *labels):
        """From the menu of the selected memories."""
        page = self.window.known_page
        page.detail.more_menu.aboutToShow.emit()
        actions = page.detail.more_menu.actions()
        for label in labels:
            (chosen,) = (action for action in actions if action.text() == label)
            below = (menu for menu in page.findChildren(QMenu) if menu.menuAction() is chosen)
            actions = [each for menu in below for each in menu.actions()]
        chosen.trigger()

    def dialog(self):
        def shown():
            return [dialog for dialog in self.window.findChildren(Dialog) if dialog.isVisible()]

        self.until(shown)
        return shown()[0]

    def card_for(self, receipt):
        self.call("internal.review", id=receipt["id"])
        self.until(lambda: receipt["id"] in self.popup.cards and self.popup.cards[receipt["id"]].isVisible())
        return self.popup.cards[receipt["id"]]


@pytest.fixture
def launch(qapp, qtbot, home, monkeypatch):
    move_home(monkeypatch, home.parent)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(guarded, "GUARD_MS", 0)
    monkeypatch.setattr(card_list, "LINGER_MS", 3_600_000)
    running = []

    def stop():
        for conch in running:
            conch.stop()
            qapp.processEvents()
            desktop = conch.desktop
            for part in (
                *filter(None, [vars(desktop).get("quick_panel")]),
                desktop.window,
                desktop.popup,
                desktop.notices,
                desktop.actions,
                desktop._theme,
            ):
                part.deleteLater()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        running.clear()

    def start(passphrase=PASSPHRASE, *, first_run=False):
        stop()
        running.append(Conch(home, passphrase, background=False))
        person = Person(running[0], home, qtbot)
        person.window._skips_welcome = not first_run
        return person

    yield start
    stop()
    qapp.clipboard().clear()  # as the app does when it quits: Qt crashes at exit if a secret's data is still there


@pytest.fixture
def person(launch):
    person = launch()
    person.until(person.window.known_page.isVisible)
    return person
