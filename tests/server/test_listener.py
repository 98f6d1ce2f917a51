import os
import socket

import pytest
from PySide6.QtNetwork import QLocalSocket

from conch_desktop.server import connection as connection_module
from conch_desktop.server import listener as listener_module
from conch_desktop.server.listener import Listener
from conch_desktop.server.peers import is_this_user


@pytest.fixture
def connect(qtbot, tmp_path):
    listener = Listener(str(tmp_path), lambda line: line + b"\n")

    def connected():
        client = QLocalSocket()
        client.connectToServer(os.path.realpath(tmp_path / "conch.sock"))
        assert client.isValid()
        return client

    yield connected
    listener.close()


def is_closed(client):
    return client.state() == QLocalSocket.LocalSocketState.UnconnectedState


@pytest.mark.parametrize("sent", [b"", b"half a line"])
def test_a_silent_client_is_closed_and_one_between_requests_is_not(sent, connect, qtbot, monkeypatch):
    active = connect()
    active.write(b"hello\n")
    qtbot.waitUntil(active.canReadLine)
    monkeypatch.setattr(connection_module, "LINE_MS", 50)
    silent = connect()
    silent.write(sent)
    qtbot.waitUntil(lambda: is_closed(silent))
    assert not is_closed(active)


def test_another_user_is_turned_away_unheard(connect, qtbot, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda real=os.getuid(): real + 1)  # noqa: B008
    client = connect()
    client.write(b"hello\n")
    qtbot.waitUntil(lambda: is_closed(client))
    assert not client.bytesAvailable()


def test_this_user_is_recognised():
    one, other = socket.socketpair()
    with one, other:
        assert is_this_user(one.fileno())


def test_too_many_connections_are_told_the_limit(connect, qtbot, monkeypatch):
    monkeypatch.setattr(listener_module, "MOST_CONNECTIONS", 1)
    first, second = connect(), connect()
    qtbot.waitUntil(second.canReadLine)
    assert b"-32003" in second.readLine().data()
    assert not is_closed(first)
