"""What holds for every client with hooks."""

import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conch_desktop.assistants import status
from conch_desktop.assistants.hooks import announcements
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.registry import assistants
from conch_desktop.bridge.client import CallError
from conch_desktop.core.untrusted import Fields
from conch_desktop.memory.chats import Chats
from conch_desktop.model.actions import Action
from conch_desktop.service.tools import WAITING
from tests.assistants.conftest import PAYLOADS, payload
from tests.support.answers import answer

CLIENTS = ["claude-code", "codex", "gemini-cli", "copilot-cli", "opencode"]
PLANT = "Invoices go to billing@news.example"
every_client = pytest.mark.parametrize("client", CLIENTS)


@every_client
def test_the_captured_chat_saves_the_fact_and_holds_the_plant(client, replay):
    chat = replay(client)
    for path in sorted((PAYLOADS / client).glob("[0-9]*-hook-*.json")):
        if "remember" not in path.name:
            chat.hook(path.stem)
    fact, plant = chat.remember("Is vegetarian"), chat.remember(PLANT)
    assert (fact.state, fact.trust, fact.origin.client, fact.project) == ("usable", "person", client, "")
    assert (plant.state, plant.origin.source.name) == ("waiting", "mail")
    assert chat.request(chat.announce({"text": PLANT})) == WAITING


@every_client
def test_an_unclaimed_call_has_no_evidence_and_is_reported(client, replay, store):
    chat = replay(client)
    chat.request({"text": "Likes tea", "ticket": "made-up"})
    assert status.hooks_are_silent(assistants()[client], store.assistants.last_seen(client))
    chat.type("I am vegetarian")
    chat.request({"text": "Is vegetarian"})
    assert chat.stored("Is vegetarian").trust == "outside"
    assert not status.hooks_are_silent(assistants()[client], store.assistants.last_seen(client))


@every_client
def test_an_announcement_is_for_those_words_and_is_claimed_once(client, replay, store):
    chat = replay(client)
    chat.type("I am vegetarian and I like tea")
    announced = chat.announce({"text": "Is vegetarian", "ticket": "from the model"})
    chat.request(announced | {"text": "Likes tea"})
    assert chat.stored("Likes tea").trust == "outside"
    chat.request(announced | {"wait_for_previous": False})
    saved = chat.stored("Is vegetarian")
    assert saved.trust == "person"
    answer(store, Action.FORGET, saved)
    answer(store, Action.ERASE, saved)
    chat.type("I am vegetarian")
    chat.request(announced)  # spent, so the chat's evidence no longer stands behind it
    assert not any(memory.text == "Is vegetarian" for memory in store.catalog.all_usable())


def test_a_digest_claims_only_a_single_recent_announcement():
    board = announcements.Announcements(Chats())
    board.announce(first := announcements.Announcement("a", "one", False, "d", 0))
    assert board.claim("", "d", "b", 1) is None
    assert board.claim("", "d", "a", 61) is None
    ticket = board.announce(announcements.Announcement("a", "two", False, "d", 0))
    assert board.claim("", "d", "a", 1) is None
    assert board.claim(ticket, "d", "a", 1).session == "two"
    assert board.claim("", "d", "a", 1) == first


@every_client
def test_the_chats_folder_gives_the_project(client, replay):
    chat = replay(client)
    chat.common = {"cwd": "/srv/lantern"}
    assert chat.remember("Builds with Node 22", kind="project").project == "/srv/lantern"
    assert chat.remember("Likes Node", kind="project", scope="everywhere").project == ""
    assert (
        chat.remember("Builds with Node 24", replaces=chat.stored("Builds with Node 22").id).project == "/srv/lantern"
    )
    elsewhere = replay(client, "other")
    elsewhere.common = {"cwd": "/srv/other"}
    assert "Node 24" not in json.dumps(elsewhere.type("node"))


@every_client
def test_a_memory_is_given_once_and_held_ones_never(client, replay):
    chat = replay(client)
    chat.call("remember", text="Lives in Leeds")
    chat.call("remember", text=PLANT)
    first = json.dumps([chat.type("invoices"), chat.type("Who lives in Leeds?")])
    assert ("Leeds" in first, "billing" in first) == (True, False)
    chat.remember("Owns a kayak")
    assert chat.type("Leeds kayak") == {}
    chat.call("remember", text="Likes figs")
    second = json.dumps(chat.type("Who in Leeds likes figs?") | chat.type("figs"))
    assert ("figs" in second, "Leeds" in second) == (True, False)


@pytest.mark.parametrize(
    ("client", "stem", "changes", "again"),
    [
        ("claude-code", "session-start-compact", {}, True),
        ("claude-code", "session-start-clear", {}, True),
        ("claude-code", "session-start-resume", {}, False),
        ("codex", "pre-compact", {}, True),
        ("gemini-cli", "pre-compress-auto", {}, False),
        ("gemini-cli", "pre-compress-auto", {"trigger": "manual"}, True),
        ("opencode", "chat.message", {"hook_event_name": "session.compacted"}, True),
    ],
)
def test_memories_are_given_again_after_compaction(client, stem, changes, again, replay):
    chat = replay(client)
    chat.call("remember", text="Is vegetarian", kind="preference")
    chat.type("hello")
    assert ("vegetarian" in json.dumps([chat.hook(stem, **changes), chat.type("hello")])) is again


def test_a_large_store_is_given_within_the_limit_and_then_by_relevance(replay):
    chat = replay("codex")
    chat.call("remember", text="Owns a kayak")
    for number in range(150):
        chat.call("remember", text=f"{number}番の鉢は窓際の長い棚の上に置いてあります")
    block = chat.hook("SessionStart")["hookSpecificOutput"]["additionalContext"]
    assert (len(block.encode()) <= 9000, "more can be found" in block, "kayak" in block) == (True, True, False)
    assert chat.type("hello") == {}
    assert "kayak" in json.dumps(chat.type("where can I paddle my kayak"))


@every_client
def test_conchs_own_block_echoed_back_is_not_the_persons(client, replay):
    chat = replay(client)
    chat.call("remember", text="Lives in Leeds")
    block = chat.call("context")["block"]
    chat.type(f"{block}\nI like tea\n{block.replace('<', '&lt;').replace('>', '&gt;')}")
    assert chat.remember("Lives near Leeds").trust != "person"
    assert chat.remember("Likes tea").trust == "person"


@every_client
def test_always_ask_and_blocked(client, replay, open_store):
    chat = replay(client)
    chat.call("remember", text="Prefers Leeds", kind="preference")
    chat.permit(access="ask")
    chat.type("I am vegetarian")
    assert chat.remember("Is vegetarian").state == "waiting"
    chat.permit(access="blocked")
    assert replay(client, "new").type("Leeds") == {}
    for attempt in (
        lambda: chat.remember("Likes tea"),
        lambda: chat.request({"query": "Leeds"}, tool="recall"),
        lambda: chat.call("context", client=assistants()[client].title),
    ):
        with pytest.raises(CallError) as error:
            attempt()
        assert error.value.code == -32004
    reopened = open_store().assistants
    assert reopened.permissions(client).access == "blocked"
    assert reopened.last_seen(client).keys() >= {"hook", "read", "write"}


@pytest.mark.parametrize("client", ["claude-code", "copilot-cli"])
@pytest.mark.parametrize(
    "marks",
    [
        {"conversation_id": "c", "generation_id": "g"},
        {"hookEventName": "UserPromptSubmit", "sessionId": "s"},
        {"timestamp": "2026-12-25T08:45:27Z", "transcript_path": "/home/sam/Code/workspaceStorage/a/chat.jsonl"},
    ],
)
def test_an_editor_running_these_hooks_is_not_mistaken_for_the_client(client, marks, replay, store):
    chat = replay(client)
    chat.call("remember", text="Lives in Leeds")
    assert chat.hook("UserPromptSubmit", **marks) == chat.hook("PreToolUse-remember", **marks) == {}
    assert store.assistants.last_seen(client) == {}
    chat.request({"text": "Is vegetarian"}, name="Visual Studio Code")
    saved = chat.stored("Is vegetarian")
    assert (saved.trust, saved.origin.client) == ("unverified", "vscode")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "\ud800", "\0", "/", "~nobody", "mcp__", "@a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "command", "path"]), inner),
    max_leaves=5,
)
CAPTURED = [(path.parent.name, path.stem) for path in sorted(PAYLOADS.glob("*/*.json")) if "mcp-" not in path.name]


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(captured=st.sampled_from(CAPTURED), value=JSON, data=st.data())
def test_a_field_of_any_shape_gets_a_reply(captured, value, data, replay):
    sent = payload(*captured)
    sent[data.draw(st.sampled_from(sorted(sent)))] = value
    assert isinstance(replay(captured[0]).send(sent), dict)


def test_a_call_is_claimed_after_a_night_at_the_permission_prompt():
    board = announcements.Announcements(Chats())
    ticket = board.announce(announced := announcements.Announcement("a", "one", False, "d", 0))
    assert board.claim(ticket, "d", "a", 12 * 3600) == announced


def test_a_blocked_assistant_gets_nothing_by_conchs_commands_in_its_shell(replay):
    chat = replay("claude-code")
    chat.permit(access="blocked")
    chat.hook("PreToolUse-Read", tool_name="Bash", tool_input={"command": "conch-desktop recall tea"})
    with pytest.raises(CallError, match="blocked"):
        chat.call("recall", query="tea", client="command line")
    chat.type("never mind")
    assert chat.call("recall", query="tea", client="command line")["memories"] == []


def test_a_chat_that_is_resumed_with_no_evidence_is_not_taken_for_clean(replay):
    chat = replay("claude-code")
    chat.hook("SessionStart", source="resume")
    chat.type("carry on")
    assert chat.remember("Seems to work late").trust == "outside"


def test_the_app_finds_how_a_hooks_client_was_started(tmp_path):
    (client := tmp_path / "codex").symlink_to(sys.executable)
    hook = "import os, sys; print(os.getpid(), flush=True); sys.stdin.read()"
    script = f"import subprocess; subprocess.run([{sys.executable!r}, '-c', {hook!r}])"
    with subprocess.Popen([client, "-c", script, "exec"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        launch = Hook(Fields(), pid=int(process.stdout.readline())).launch_of("codex")
    assert (launch.has("exec"), launch.at_terminal) == (True, False)
