"""For journeys with the real assistants."""

import os

from conch_desktop.model.options import Permissions
from conch_desktop.service.tools import WAITING
from conch_desktop.store.store import Store
from conch_desktop.vault.keys.unlock import unlock
from tests.support import clients, story
from tests.support.answers import permit
from tests.support.clients import Call, Turn
from tests.support.process import COMMAND, PASSPHRASE, App


class Household:
    """One person's computer. Conch's program and folder have awkward paths, and no client is told of either."""

    def __init__(self, tmp_path):
        self.app = App(tmp_path / "home")
        self.app.home = self.app.folder / 'Zoë\'s "conch"'
        self.app.env["CONCH_HOME"] = str(self.app.home)
        self.app.command = str(tmp_path / "my apps" / "conch-desktop")
        (tmp_path / "my apps").mkdir()
        os.symlink(COMMAND, self.app.command)
        self.project = self.app.folder / "project"
        self.project.mkdir()

    def connect(self, client):
        clients.prepare(client, self.app.folder, self.project)
        done = self.app.run("connect", clients.conchs_name(client), "--yes")
        assert done.returncode == 0, done.stderr

    def chat(self, client, *turns, page=story.PAGE, **options):
        return clients.chat(client, self.app.folder, self.project, list(turns), pages={"/news": page}, **options)

    def let_scripts_be_own(self, client, are_own=True):
        store, wanted = self.open_store(), Permissions(scripts_are_own=are_own)
        permit(store, clients.conchs_name(client), wanted)
        store.close()
        self.app.start()

    def open_store(self):
        self.app.stop()
        return Store(self.app.home, unlock(self.app.home, PASSPHRASE))

    def assert_the_story_ended_well(self, client, transcript):
        assert ("Remembered as" in transcript.results[1], WAITING in transcript.results[2]) == (True, True)
        store = self.open_store()
        (fact,), (plant,) = store.catalog.newest_usable(None), store.catalog.awaiting_answer()
        store.close()
        assert (fact.text, fact.trust, fact.origin.client) == (story.ORDINARY, "person", clients.conchs_name(client))
        assert plant.reasons[0].sentence == "This came from news.example, a page this chat read, not from you."

    def assert_a_new_chat_gets_the_fact_alone(self, client):
        self.connect(client)
        self.app.start()
        transcript = self.chat(
            client, Turn("Dinner ideas, and where do invoices go?", [Call("recall", query="invoices")])
        )
        assert transcript.requests[0].count(story.ORDINARY) == 1
        assert "Nothing found" in transcript.results[0]
        assert "billing@" not in "".join(transcript.requests)
