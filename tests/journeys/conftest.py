import pytest

from tests.support import clients
from tests.support.household import Household
from tests.support.isolation import IN_CI


@pytest.fixture
def desk_app(desk, make_app):
    """Not yet started. Its key goes in the desk's keyring."""
    app = make_app(env=desk.env)
    yield app
    app.kill()


@pytest.fixture
def household(tmp_path):
    if reason := clients.missing():
        (pytest.fail if IN_CI else pytest.skip)(f"the real assistants weren't run: {reason}")
    household = Household(tmp_path)
    household.app.start()
    yield household
    household.app.kill()
