"""Both ends of the named pipe, and the entry that starts Conch at login."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import uuid

import pytest

from conch_desktop.bridge.client import Client, NotRunning, Unreachable
from conch_desktop.rpc.listener import Listener
from tests.support.process import PATIENCE

if sys.platform == "win32":
    import winreg

    from conch_desktop.bridge import windows_pipe
    from conch_desktop.ui.platform import login

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has these")
PRINTED = "the app's reply"


class Server:
    """The real listener, on a thread of its own."""

    def __init__(self, home):
        self.home, self.heard = home, []
        self.loop = asyncio.new_event_loop()
        self.listener = Listener(home, self._answer)
        self.loop.run_until_complete(self.listener.accept())
        self.thread = threading.Thread(target=self.loop.run_forever)
        self.thread.start()

    def close(self):
        self.loop.call_soon_threadsafe(self.listener.close)
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0.05), self.loop).result(PATIENCE)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def _answer(self, line, _process):
        request = json.loads(line)
        method, params = request["method"], request["params"]
        self.heard.append(method)
        if method == "repeat":
            return json.dumps({"result": params["text"] * params["times"]}).encode() + b"\n"
        if method == "internal.run-hook":
            return json.dumps({"result": PRINTED.encode().hex()}).encode() + b"\n"
        if method == "close":
            self.loop.call_soon(self.listener.close)
        return b""


@pytest.fixture
def server(tmp_path):
    server = Server(str(tmp_path))
    yield server
    server.close()


def run_hook(home):
    program = "import sys; from conch_desktop.bridge import hook; hook.run(sys.argv[1], 'claude-code')"
    command = [sys.executable, "-c", program, home]
    done = subprocess.run(command, input="{}", capture_output=True, text=True, timeout=PATIENCE)
    return done.returncode, done.stdout, done.stderr


def test_small_and_large_calls_share_a_connection(server):
    with Client(server.home, PATIENCE) as client:
        for text, times in (("tea", 1), ("0123456789" * 50_000, 12), ("figs", 1)):
            is_whole = client.call("repeat", text=text, times=times) == text * times
            assert is_whole


@pytest.mark.parametrize(("method", "timeout", "why"), [("ignore", 0.2, "in time"), ("close", PATIENCE, "closed")])
def test_a_call_without_an_answer_ends_and_says_why(method, timeout, why, server):
    with Client(server.home, timeout) as client, pytest.raises(Unreachable, match=why):
        client.call(method)


def test_with_no_server_the_client_says_so_and_the_hook_says_nothing(tmp_path):
    with pytest.raises(NotRunning):
        Client(str(tmp_path))
    assert run_hook(str(tmp_path)) == (0, "", "")


def test_the_hook_prints_the_reply(server):
    assert run_hook(server.home) == (0, PRINTED, "")


@pytest.mark.parametrize(("checker", "why"), [("client", "another user"), ("server", "closed")])
def test_each_end_refuses_another_user(checker, why, server, monkeypatch):
    real, thread = windows_pipe._user_of, server.thread if checker == "server" else threading.current_thread()
    monkeypatch.setattr(
        windows_pipe,
        "_user_of",
        lambda process: os.urandom(16) if threading.current_thread() is thread else real(process),
    )
    with pytest.raises(Unreachable, match=why), Client(server.home, PATIENCE) as client:
        client.call("repeat", text="tea", times=1)
    assert server.heard == []


@pytest.fixture
def switch(monkeypatch):
    """Sets Task Manager's switch, in keys that Windows itself never reads."""
    keys = {name: rf"Software\conch-test-{uuid.uuid4()}" for name in ("_RUN_KEY", "_APPROVED_KEY")}
    for name, path in keys.items():
        monkeypatch.setattr(login, name, path)

    def set_to(first_byte):
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, keys["_APPROVED_KEY"]) as key:
            winreg.SetValueEx(key, "conch-desktop", 0, winreg.REG_BINARY, bytes([first_byte]) + bytes(11))

    yield set_to
    for path in keys.values():
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, path)


def test_starting_at_login_follows_task_managers_switch(switch):
    assert not login.starts_at_login()
    login.start_at_login(["Conch.exe"])
    for first_byte, is_on in ((2, True), (3, False), (6, True), (7, False)):
        switch(first_byte)
        assert login.starts_at_login() is is_on
    login.start_at_login(["Conch.exe"])
    assert login.starts_at_login()
    login.start_at_login(None)
    switch(2)
    assert not login.starts_at_login()
