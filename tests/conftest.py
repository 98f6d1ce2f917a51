import shutil
import time

import pytest
from hypothesis import settings

from conch_desktop.store.store import Store
from conch_desktop.vault.keys import key_slots
from conch_desktop.vault.keys.unlock import unlock
from tests.support.desk import PROGRAMS, Desk
from tests.support.isolation import IN_CI, isolate
from tests.support.model_server import ModelServer
from tests.support.process import PASSPHRASE, App

isolate()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="Run tests/faults at full size.")


class Clock:
    def __init__(self):
        self.now, self.follows_the_real_time = 1_800_000_000.0, False

    def __call__(self):
        self.now = time.time() if self.follows_the_real_time else self.now + 0.001
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A folder for a store whose passphrase is cheap to stretch."""
    monkeypatch.setattr(key_slots, "ARGON2", {"memory_cost": 8, "iterations": 1, "lanes": 1})
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def open_store(home, clock):
    """Opens the store, closing the one opened before."""
    opened = []

    def reopen():
        if opened:
            opened.pop().close()
        opened.append(Store(home, unlock(home, PASSPHRASE), clock))
        return opened[0]

    yield reopen
    for store in opened:
        store.close()


@pytest.fixture
def store(open_store):
    return open_store()


@pytest.fixture
def make_app(tmp_path):
    apps = []

    def make(name="app", env=None):
        apps.append(App(tmp_path / name, env))
        return apps[-1]

    yield make
    for app in apps:
        app.kill()


@pytest.fixture
def app(make_app):
    return make_app().start()


@pytest.fixture
def model_server():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture
def desk():
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        (pytest.fail if IN_CI else pytest.skip)(f"the test desktop needs {', '.join(missing)}")
    desk = Desk()
    try:
        desk.open()
        yield desk
    finally:
        desk.close()
