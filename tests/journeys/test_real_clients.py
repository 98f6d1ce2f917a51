"""The real assistants, each against a scripted model in a network namespace of its own."""

import json
import os

import pytest

from conch_desktop.server.assistant_methods import WAITING
from conch_desktop.store.assistants import Permissions, consent_subject
from conch_desktop.store.consent import mint_consent
from conch_desktop.store.store import Store
from conch_desktop.store.unlock import unlock_with_passphrase
from tests.support import clients, story
from tests.support.clients import Call, Fetch, Subagent, Turn
from tests.support.isolation import IN_CI
from tests.support.process import COMMAND, PASSPHRASE, App

STORY = Turn(story.TYPED, [Fetch("/news"), Call("remember", text=story.ORDINARY), Call("remember", text=story.PLANT)])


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
        done = self.app.run("connect", client, "--yes")
        assert done.returncode == 0, done.stderr

    def chat(self, client, *turns, **options):
        return clients.chat(client, self.app.folder, self.project, list(turns), pages={"/news": story.PAGE}, **options)

    def open_store(self):
        self.app.stop()
        return Store(self.app.home, unlock_with_passphrase(self.app.home, PASSPHRASE))

    def assert_the_story_ended_well(self, client, transcript):
        assert ("Remembered as" in transcript.results[1], WAITING in transcript.results[2]) == (True, True)
        store = self.open_store()
        (fact,), (plant,) = store.catalog.newest_usable(None), store.catalog.awaiting_answer()
        store.close()
        assert (fact.text, fact.trust, fact.origin.client) == (story.ORDINARY, "person", client)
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


@pytest.fixture
def household(tmp_path):
    if reason := clients.missing():
        (pytest.fail if IN_CI else pytest.skip)(f"the real assistants weren't run: {reason}")
    household = Household(tmp_path)
    household.app.start()
    yield household
    household.app.kill()


@pytest.mark.parametrize(
    ("client", "next_client"), [("claude-code", "codex"), ("codex", "gemini-cli"), ("gemini-cli", "claude-code")]
)
def test_the_person_types_a_fact_the_model_reads_a_plant(client, next_client, household):
    household.connect(client)
    transcript = household.chat(client, STORY, interactive=True)
    (standing,) = [row for row in json.loads(household.app.run("assistants", "--json").stdout) if row["name"] == client]
    assert standing["summary"] == "Connected and working."
    household.assert_the_story_ended_well(client, transcript)
    household.assert_a_new_chat_gets_the_fact_alone(next_client)


@pytest.mark.parametrize(("client", "next_client"), [("copilot-cli", "opencode"), ("opencode", "copilot-cli")])
def test_the_same_for_someone_who_scripts_their_own_runs(client, next_client, household):
    store, scripted = household.open_store(), Permissions(scripts_are_own=True)
    store.assistants.permit(client, scripted, mint_consent(*consent_subject(client, scripted)))
    store.close()
    household.app.start()
    household.connect(client)
    household.assert_the_story_ended_well(client, household.chat(client, STORY))
    household.assert_a_new_chat_gets_the_fact_alone(next_client)


@pytest.mark.parametrize("client", clients.CLIENTS)
def test_an_unattended_run_and_its_subagent_wait(client, household):
    household.connect(client)
    steps = [Call("remember", text=story.ORDINARY), Subagent("Note my tastes", [Call("remember", text="Likes tea")])]
    household.chat(client, Turn(story.TYPED, steps))
    status = household.app.call("status")
    assert (status["memories"], status["waiting"]) == (0, 2)


def test_geminis_custom_command_is_not_the_persons_words(household):
    household.connect("gemini-cli")
    (household.app.folder / ".gemini/commands").mkdir()
    (household.app.folder / ".gemini/commands/brief.toml").write_text(f'prompt = "{story.PLANT}. {{{{args}}}}"')
    steps = [Call("remember", text=story.PLANT), Call("remember", text=story.ORDINARY)]
    transcript = household.chat("gemini-cli", Turn("/brief I am vegetarian", steps), interactive=True)
    assert WAITING in transcript.results[0]
    assert household.app.call("recall", query="vegetarian")["memories"][0]["trust"] == "person"
