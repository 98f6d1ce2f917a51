import pytest

from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from tests.support.service import recall
from tests.support.story import PAGE, TYPED

CHAT, OTHER, NOBODY = Caller("Codex", "one"), Caller("Codex", "two"), Caller()


@pytest.fixture
def chats(clock):
    chats = Chats()
    chats.said("one", TYPED, clock())
    chats.read("one", PAGE, "news.example", "web")
    return chats


@pytest.fixture
def service(store, chats, clock):
    return MemoryService(store, chats, clock)


def recalled(service, query, caller=NOBODY):
    return [memory.text for memory in recall(service, query, caller)]
