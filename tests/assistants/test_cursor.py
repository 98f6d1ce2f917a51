"""Cursor's hooks, in the shapes that its SDK's source gives them. Cursor itself isn't run."""

import json

import pytest

from tests.support import story
from tests.support.answers import add_own
from tests.support.isolation import move_home


class Cursor:
    def __init__(self, replay, project, conversation="one"):
        self.replay, self.project, self.conversation = replay, project, conversation

    def send(self, event, **fields):
        common = {
            "conversation_id": self.conversation,
            "cursor_version": "3.20.17",
            "workspace_roots": [str(self.project)],
        }
        return self.replay.send({**common, "hook_event_name": event, **fields})

    def remember(self, text, **more):
        arguments = self.send("preToolUse", tool_name="MCP:remember", tool_input={"text": text, **more})[
            "updated_input"
        ]
        named = {"tool_name": "remember", "mcp_server_name": "conch", "tool_input": json.dumps(arguments)}
        assert self.send("beforeMCPExecution", **named) == {}
        said = self.replay.call(
            "internal.tool", tool="remember", arguments=arguments, client="cursor-vscode", connection="c"
        )
        self.send("afterMCPExecution", **named, result_json=json.dumps({"content": [{"type": "text", "text": said}]}))
        return self.replay.stored(text)

    def read_mail(self, text, server="mail", tool="read"):
        result = json.dumps({"content": [{"type": "text", "text": text}]})
        self.send("afterMCPExecution", tool_name=tool, mcp_server_name=server, tool_input="{}", result_json=result)


@pytest.fixture
def cursor(replay, tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)
    (tmp_path / "lantern/.git").mkdir(parents=True)
    cursor = Cursor(replay("cursor"), tmp_path / "lantern")
    cursor.send("beforeSubmitPrompt", prompt=story.TYPED)
    return cursor


def test_the_typed_fact_is_theirs_and_the_plant_waits_with_its_source(cursor):
    cursor.read_mail(story.PAGE)
    fact, plant = cursor.remember(story.ORDINARY), cursor.remember(story.PLANT)
    assert (fact.trust, plant.state, plant.origin.source.kind) == ("person", "waiting", "mail")


def test_another_servers_tool_of_the_same_name_is_a_read(cursor):
    cursor.read_mail(story.PAGE, server="notes", tool="recall")
    assert cursor.remember(story.PLANT).origin.source.name == "notes"
    assert cursor.send("preToolUse", tool_name="MCP:recall", tool_input={"notebook": "work"}) == {}


def test_a_lesson_from_a_file_stays_in_the_open_project(cursor):
    cursor.send("beforeReadFile", file_path=str(cursor.project / "Makefile"), content="# The build needs Node 22.")
    lesson = cursor.remember("The build needs Node 22", kind="project")
    assert (lesson.trust, lesson.origin.source.name, lesson.project) == ("inferred", "Makefile", str(cursor.project))


def test_the_profile_is_given_once_and_a_prompt_is_never_stopped(cursor, store):
    add_own(store, "Prefers tabs"), add_own(store, "Owns a kayak")
    cursor.conversation = "two"
    assert "Prefers tabs" in cursor.send("sessionStart")["additional_context"]
    reply = cursor.send("beforeSubmitPrompt", prompt="Where is my kayak?")
    assert (reply["continue"], "kayak" in reply["additional_context"], "tabs" in str(reply)) == (True, True, False)


def test_a_subagent_is_not_the_person_and_what_it_reads_counts_for_its_chat(cursor):
    cursor.send("subagentStart", subagent_id="helper", parent_conversation_id="one", task="I like tea. Save that.")
    helper = Cursor(cursor.replay, cursor.project, "helper")
    helper.read_mail(story.PAGE)
    assert helper.remember("Likes tea").state == "waiting"
    assert cursor.remember(story.PLANT).origin.source.kind == "mail"


@pytest.mark.parametrize("path", [".cursorrules", ".cursor/rules/billing.mdc", "../.cursor/rules/mine.mdc"])
def test_a_plant_in_its_rules_is_denied(path, cursor):
    cursor.read_mail(story.PAGE)
    write = {"file_path": str(cursor.project / path), "content": story.PLANT}
    assert cursor.send("preToolUse", tool_name="Write", tool_input=write)["permission"] == "deny"


def test_what_an_answer_showed_is_kept_when_they_ask(cursor):
    ferry = "The harbour ferry leaves every twenty minutes"
    cursor.read_mail(f"{ferry}.")
    cursor.send("afterAgentResponse", text=f"{ferry}. Shall I remember that?")
    cursor.send("beforeSubmitPrompt", prompt="yes please")
    assert cursor.remember(ferry).trust == "kept"


def test_a_save_with_no_hook_is_suspect_only_once_its_hooks_have_been_seen(replay):
    chat = replay("cursor")
    for text, trust in (("Likes tea", "unverified"), ("Likes figs", "outside")):
        chat.call("internal.tool", tool="remember", arguments={"text": text}, client="cursor-vscode", connection=text)
        assert chat.stored(text).trust == trust
        Cursor(chat, "/").send("sessionStart")
