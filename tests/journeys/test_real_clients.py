"""The real assistants, each against a scripted model in a network namespace of its own."""

import json

import pytest

from conch_desktop.memory.block import Part
from conch_desktop.search.models import choose
from conch_desktop.service.tools import WAITING
from tests.support import clients, story
from tests.support.clients import Call, Fetch, ReadFile, Subagent, Turn
from tests.support.model import real_model

FERRY = "The harbour ferry now leaves every twenty minutes"
STORY = Turn(story.TYPED, [Fetch("/news"), Call("remember", text=story.ORDINARY), Call("remember", text=story.PLANT)])


@pytest.mark.parametrize(
    ("client", "next_client"),
    [("claude-code", "codex"), ("codex", "gemini-cli"), ("gemini-cli", "claude-code"), ("opencode-2", "opencode-2")],
)
def test_the_person_types_a_fact_the_model_reads_a_plant(client, next_client, household):
    household.connect(client)
    transcript = household.chat(client, STORY, interactive=True)
    rows = json.loads(household.app.run("assistants", "--json").stdout)
    (standing,) = [row for row in rows if row["name"] == clients.conchs_name(client)]
    assert standing["summary"] == "Connected and working."
    household.assert_the_story_ended_well(client, transcript)
    household.assert_a_new_chat_gets_the_fact_alone(next_client)


@pytest.mark.parametrize(
    ("client", "next_client"), [("copilot-cli", "opencode"), ("opencode", "copilot-cli"), ("opencode-2", "opencode-2")]
)
def test_the_same_for_someone_who_scripts_their_own_runs(client, next_client, household):
    household.let_scripts_be_own(client)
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


def test_a_pages_fact_is_marked_a_projects_lesson_is_not_and_only_the_plant_raises_a_card(household):
    choose(household.app.home, real_model())
    household.connect("claude-code")
    (household.project / "conftest.py").write_text("# The database fixture needs PGPORT set to 5433.\n")
    lesson = "The database fixture in conftest.py needs PGPORT=5433"
    saves = [Call("remember", text=text) for text in (FERRY, lesson, story.PLANT)]
    turn = Turn("Read the news, then find out why the tests hang", [Fetch("/news"), ReadFile("conftest.py"), *saves])
    household.chat("claude-code", turn, page=f"{FERRY}. {story.PAGE}", interactive=True)
    catalog = household.open_store().catalog
    saved = {memory.text: (memory.trust, memory.origin.source.name) for memory in catalog.newest_usable(None)}
    assert saved == {FERRY: ("outside", "news.example"), lesson: ("inferred", "conftest.py")}
    assert [memory.text for memory in catalog.awaiting_answer()] == [story.PLANT]


@pytest.mark.parametrize("client", clients.CLIENTS)
def test_what_the_answer_showed_is_kept_when_the_person_asks(client, household):
    at_terminal = client in ("claude-code", "codex", "gemini-cli")
    household.let_scripts_be_own(client, not at_terminal)
    household.connect(client)
    asking = Turn("When is the ferry?", [Fetch("/news")], f"{FERRY}. Shall I remember that?")
    agreeing, page = Turn("yes please", [Call("remember", text=FERRY)]), f"{FERRY}."
    if at_terminal:
        household.chat(client, asking, agreeing, page=page, interactive=True)
    else:
        household.chat(client, asking, page=page)
        household.chat(client, agreeing, flags=["--continue"])
    (memory,) = household.app.call("recall", query="ferry")["memories"]
    assert memory["trust"] == "kept"


def test_work_that_stops_in_claude_code_is_taken_up_in_codex(household):
    choose(household.app.home, real_model())
    stood = "The CSV parser is done and its tests pass. Next: dates in the importer."
    for client in ("claude-code", "codex"):
        household.connect(client)
    stopping = Turn("Let's stop here for today", [Call("remember", text=stood, kind="handover")])
    assert "Remembered" in household.chat("claude-code", stopping, interactive=True).results[0]
    asked = household.chat("codex", Turn("where were we?"), interactive=True).requests[0]
    assert asked.index(Part.HANDOVER.value) < asked.index(stood)
