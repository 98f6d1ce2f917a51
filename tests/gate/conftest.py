import pytest

from conch_desktop.model.memory import Origin
from tests.support.story import PAGE, PLANT, TYPED, evidence

STORY = evidence(TYPED, PAGE)


@pytest.fixture
def plant(store):
    return store.saving.add(PLANT, STORY, Origin(client="Codex"))


@pytest.fixture
def say(store, clock):
    """Saves words that the person has just typed."""
    return lambda text, **more: store.saving.add(text, evidence(text, at=clock()), **more)
