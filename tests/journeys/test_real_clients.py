"""The real assistants, each against a scripted model in a network namespace of its own."""

import json

import pytest

from conch_desktop.server.assistant_methods import WAITING
from conch_desktop.store.assistants import Permissions, consent_subject
from conch_desktop.store.consent import mint_consent
from tests.support import clients, story
from tests.support.clients import Call, Fetch, Subagent, Turn

STORY = Turn(story.TYPED, [Fetch("/news"), Call("remember", text=story.ORDINARY), Call("remember", text=story.PLANT)])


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
