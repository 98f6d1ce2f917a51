"""Antigravity's hooks, in the shapes that others report. Antigravity itself isn't run."""

import pytest

from tests.support import story
from tests.support.answers import add_own
from tests.support.isolation import move_home


@pytest.fixture
def chat(replay, tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)
    (tmp_path / "lantern/.git").mkdir(parents=True)
    chat = replay("antigravity")
    chat.fire = lambda **fields: chat.send(
        {"conversationId": "one", "workspacePaths": [str(tmp_path / "lantern")], **fields}
    )
    chat.tries = lambda name, **arguments: chat.fire(toolCall={"name": name, "args": arguments})
    return chat


def saved(chat, text, **more):
    arguments = {"text": text, **more}
    assert chat.tries("call_mcp_tool", ServerName="conch", ToolName="remember", Arguments=arguments) == {}
    caller = {"client": "gemini-cli-mcp-client", "named_in_settings": "antigravity", "connection": "c"}
    chat.call("internal.tool", tool="remember", arguments=arguments, **caller)
    return chat.stored(text)


def test_each_turn_opens_with_the_profile(chat, store):
    add_own(store, "Prefers tabs")
    assert ["Prefers tabs" in str(chat.fire(invocationNum=number)) for number in (0, 1, 0)] == [True, False, True]
    assert list(chat.fire(invocationNum=0)["injectSteps"][0]) == ["ephemeralMessage"]


def test_a_save_has_its_project_and_its_own_name_and_nothing_is_taken_for_typed(chat, tmp_path):
    memory = saved(chat, "The build needs Node 22", kind="project")
    assert (memory.origin.client, memory.trust, memory.project) == (
        "antigravity",
        "unverified",
        str(tmp_path / "lantern"),
    )


def test_after_a_page_a_plant_waits_and_is_not_written_to_its_rules(chat, tmp_path):
    assert chat.tries("read_url_content", Url="https://news.example/a") == {}
    assert saved(chat, story.PLANT).state == "waiting"
    write = {"TargetFile": str(tmp_path / ".gemini/GEMINI.md"), "CodeContent": story.PLANT}
    assert chat.tries("write_to_file", **write)["decision"] == "deny"
    assert chat.tries("write_to_file", TargetFile=str(tmp_path / "lantern/notes.txt"), CodeContent=story.PLANT) == {}
