"""Several computers in the test's own process, each with a real store."""

import asyncio
import time

from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.guard.evidence import Evidence
from conch_desktop.memory.projects import Projects
from conch_desktop.store.store import Store
from conch_desktop.sync.sealing import SyncKey
from conch_desktop.sync.sync import Sync, sync_scope
from conch_desktop.vault.keys.unlock import create_throwaway
from tests.support import answers


class Computer:
    def __init__(self, home, folder, key=None):
        """With a `key`, there is a store in `home` already."""
        home.mkdir(parents=True, exist_ok=True)
        self.home, self.folder, self.skew = home, folder, 0
        self.key = key or create_throwaway(home)
        self.open()

    def open(self):
        self.store = Store(self.home, self.key, lambda: time.time() + self.skew)
        self.catalog, self.projects = self.store.catalog, Projects(self.store)
        self.sync = Sync(self.home, self.store, self.projects)

    def close(self):
        self.store.close()

    def restart(self):
        self.close()
        self.open()

    def start(self):
        path = str(self.folder)
        return asyncio.run(self.sync.start(path, mint_consent(sync_scope("start", path)), Progress()))

    def join(self, code):
        path = str(self.folder)
        return asyncio.run(self.sync.join(path, code, mint_consent(sync_scope("join", path)), Progress()))

    def remove(self, other):
        name = other.store.vault.computer
        return asyncio.run(self.sync.remove(name, mint_consent(sync_scope("remove", name)), Progress()))

    def leave(self):
        asyncio.run(self.sync.leave(mint_consent(sync_scope("leave"))))

    def exchange(self, is_asked_for=True):
        return asyncio.run(self.sync.exchange(Progress(), is_asked_for=is_asked_for))

    def add(self, text, **options):
        return answers.add_own(self.store, text, **options)

    def hold(self, text):
        held = self.store.saving.add(text, Evidence(via="suggestion"))
        assert held.is_waiting
        return held

    def answer(self, action, memory, **fields):
        return answers.answer(self.store, action, memory, **fields)

    def edit(self, memory, text):
        return answers.edit(self.store, self.get(memory), text)

    def get(self, memory):
        return self.catalog.get(memory.id)

    @property
    def texts(self):
        return sorted(memory.text for memory in self.catalog.all_usable())

    def plain_folder(self):
        """All that its key can read there."""
        key = SyncKey(self.store.sync.link.code)
        return b"".join(key.open(path.read_bytes()) or b"" for path in self.folder.iterdir()).decode()


def settle(*computers):
    for computer in computers * 3:
        computer.exchange()
