import asyncio
import json

import pytest

from conch_desktop.core.progress import Progress
from conch_desktop.gate.requests import Request
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.model.actions import Action
from conch_desktop.service.owner.memories import answer_with_consent
from conch_desktop.service.owner.settings import set_option
from conch_desktop.service.service import Service
from tests.support.isolation import move_home


class Keeper:
    """A service with a fake clock, and a person who talks to it."""

    def __init__(self, home, open_store, clock, model):
        self.home, self._open_store, self.clock, self.model = home, open_store, clock, model
        self.restart()

    def restart(self):
        self.chats = Chats()
        self.store = self._open_store()
        self.service = Service(self.home, self.store, self.chats, self.clock)
        self.catalog = self.store.catalog

    def set(self, name, value):
        asyncio.run(set_option(self.service, name, value))

    def use_model(self, answer):
        self.model.content = answer if isinstance(answer, str) else json.dumps(answer)
        self.set("second_look", {"protocol": "openai", "url": self.model.url, "model": "tiny"})

    def type(self, text, chat="chat"):
        self.chats.said(chat, text, self.clock())

    def remember(self, text, chat="other", **caller):
        async def call(caller):
            return self.service.remember(text, caller, advice=await self.service.seek_advice(text, caller))

        return self.catalog.get(asyncio.run(call(Caller("codex", chat, **caller))).id)

    def say(self, text, **caller):
        self.type(text, chat=text)
        return self.remember(text, chat=text, **caller)

    def learn_from_a_page(self, text, source="news.example"):
        self.chats.read(source, text, source, "web")
        return self.remember(text, chat=source)

    def tidy(self):
        return asyncio.run(self.service.tidy.run(Progress()))

    def undo(self, item):
        action = Action.UNDO if item.kind in ("correct", "learn") else Action.UNDO_CLEANUP
        return answer_with_consent(self.service, Request(action, item.after))

    @property
    def known(self):
        return sorted(memory.text for memory in self.catalog.all_usable())


@pytest.fixture
def keeper(home, open_store, clock, model_server, monkeypatch):
    move_home(monkeypatch, home.parent)
    return Keeper(home, open_store, clock, model_server)
