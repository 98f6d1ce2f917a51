"""Faults against the real process. These are quick and seeded; `pytest tests/faults --full -s` is the whole run."""

import shutil

import pytest

from conch_desktop.store.store import Store
from conch_desktop.vault.keys.unlock import unlock
from tests.journeys.conftest import desk_app  # noqa: F401
from tests.support.process import PASSPHRASE


@pytest.fixture
def times(request):
    return lambda quick, full: full if request.config.getoption("--full") else quick


@pytest.fixture
def light_app(make_app, home):
    """Not yet started. Its passphrase is cheap to stretch, so that it starts quickly."""
    app = make_app()
    unlock(home, PASSPHRASE)
    shutil.copytree(home, app.home)
    return app


def opened(home):
    """As the store is now; closed again, so that the app can have it."""
    store = Store(home, unlock(home, PASSPHRASE))
    store.close()
    return store
