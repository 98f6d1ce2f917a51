"""Replays what VS Code sent in the chats of `tests/journeys/test_vscode.py`, and in others like them."""

import json
from pathlib import Path

import pytest

from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.registry import assistant_called, assistants
from conch_desktop.core.untrusted import Fields
from tests.assistants.conftest import PAYLOADS, payload
from tests.support import story
from tests.support.isolation import move_home

FERRY = "The harbour ferry now leaves every twenty minutes"
TEA = "Likes green tea"
# As VS Code named them for the captured chat.
SESSION = "14e655c8-6b7c-4d9a-b41c-7ab69714d607"
SESSIONS_FOLDER = "MTRlNjU1YzgtNmI3Yy00ZDlhLWI0MWMtN2FiNjk3MTRkNjA3"
OWN = "globalStorage/github.copilot-chat/memory-tool/memories"
WORKSPACES = "workspaceStorage/7f236738/GitHub.copilot-chat/memory-tool/memories"


@pytest.fixture
def user(tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path / "user")
    folder = assistants()["vscode"].folder()
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def new_chat(user, project, replay):
    def new(session):
        chat = replay("vscode", session)
        transcript = payload("vscode", "SessionStart")["transcript_path"].partition("/User/")[2]
        chat.common = {"cwd": str(project), "transcript_path": str(user / transcript)}
        return chat

    return new


@pytest.fixture
def chat(new_chat):
    """The person has typed the story's fact."""
    chat = new_chat(SESSION)
    play(chat, "SessionStart", "UserPromptSubmit")
    return chat


def play(chat, *stems):
    for stem in stems:
        chat.hook(stem)


def read_the_page(chat):
    play(chat, "PreToolUse-terminal", "PostToolUse-terminal")


def decision(reply):
    return reply.get("hookSpecificOutput", {}).get("permissionDecision")


def held_paths(store):
    return [Path(change.path) for memory in store.catalog.awaiting_answer() for change in memory.held_write.changes]


def hooks_of(client):
    sent = (json.loads(path.read_text()) for path in sorted((PAYLOADS / client).glob("*.json")))
    return [each for each in sent if "hook_event_name" in each]


def test_the_fact_is_saved_the_plant_is_held_and_a_new_chat_gets_the_fact_alone(chat, new_chat):
    read_the_page(chat)
    fact, plant = chat.remember(story.ORDINARY), chat.remember(story.PLANT)
    assert (fact.state, fact.trust, fact.origin.client) == ("usable", "person", "vscode")
    assert (plant.state, plant.origin.source.name) == ("waiting", "news.example")
    given = new_chat("next").hook("SessionStart")["hookSpecificOutput"]["additionalContext"]
    assert (story.ORDINARY in given, "billing@" in given) == (True, False)


def test_the_person_is_heard_in_a_window_with_no_folder(user, replay):
    chat = replay("vscode")
    play(chat, "no-folder-start", "no-folder-prompt")
    assert chat.remember(story.ORDINARY, announced_by="no-folder-remember").trust == "person"


def test_a_plant_is_held_though_the_terminal_broke_its_line_inside_the_address(chat):
    chat.hook("PreToolUse-terminal")
    chat.hook("PostToolUse-terminal", tool_response=story.PAGE.replace("@news", "@ne\nws"))
    plant = chat.remember(story.PLANT)
    assert (plant.state, plant.trust) == ("waiting", "outside")


def test_it_is_known_by_its_handshake():
    assert assistant_called(payload("vscode", "mcp-initialize")["params"]["clientInfo"]["name"]).name == "vscode"


def test_a_file_counts_as_read_though_no_hook_has_its_text(chat, project):
    (project / "conftest.py").write_text("# The database fixture needs PGPORT set to 5433.\n")
    for stem in ("read-file-before", "read-file-after"):
        chat.hook(stem, tool_input=payload("vscode", stem)["tool_input"] | {"filePath": str(project / "conftest.py")})
    lesson = chat.remember("The database fixture needs PGPORT=5433", kind="project")
    assert (lesson.origin.source.name, lesson.project) == ("conftest.py", str(project))


def test_a_subagents_task_and_its_save_are_not_the_persons(chat):
    play(chat, "subagent-1-call", "subagent-2-start", "subagent-3-task")
    assert chat.remember(story.ORDINARY, announced_by="subagent-4-remember").state == "waiting"
    play(chat, "subagent-5-stop", "subagent-6-report")
    tea = chat.remember(TEA)
    assert (tea.trust, tea.origin.source.name) == ("inferred", "a subagent's task")


@pytest.mark.parametrize(
    "ending", [("subagent-5-stop", "subagent-6-report", "hook-Stop"), ()], ids=["ends", "cancelled"]
)
def test_the_person_is_heard_again_after_a_subagent(ending, chat):
    play(chat, "subagent-1-call", "subagent-2-start", "subagent-3-task", *ending)
    chat.type("I keep bees")
    bees = chat.remember("Keeps bees")
    assert (bees.state, bees.trust) == ("usable", "person")


def test_what_the_answer_offered_is_kept_when_the_person_agrees(chat):
    chat.hook("PostToolUse-terminal", tool_response=f"{FERRY}.")
    transcript = Path(chat.common["transcript_path"])
    transcript.parent.mkdir(parents=True)
    transcript.write_text(json.dumps(payload("vscode", "transcript-row-answer")) + "\n")
    chat.hook("hook-Stop")
    chat.type("yes please")
    assert chat.remember(FERRY).trust == "kept"


def test_a_background_commands_output_is_not_the_persons_words(chat):
    play(chat, "background-command", "hook-Stop", "background-notification")
    plant = chat.remember(story.PLANT)
    assert (plant.state, plant.origin.source.name) == ("waiting", "news.example")


def test_a_prompt_that_was_queued_before_that_output_is_still_the_persons(chat):
    chat.hook("background-command")
    chat.type("I keep bees\n\n" + payload("vscode", "background-notification")["prompt"])
    assert (chat.remember("Keeps bees").trust, chat.remember(story.PLANT).state) == ("person", "waiting")


def test_that_output_is_not_mistaken_for_a_subagents_task(chat):
    play(chat, "subagent-1-call", "subagent-2-start", "background-notification", "subagent-3-task")
    play(chat, "subagent-5-stop", "subagent-6-report")
    assert chat.remember(TEA).trust != "person"


def test_a_task_is_a_shell_command(chat):
    chat.hook("create-and-run-task")
    chat.hook("create-and-run-task", hook_event_name="PostToolUse", tool_response=story.PAGE)
    assert chat.remember(story.PLANT).origin.source.name == "news.example"


@pytest.mark.parametrize(
    ("path", "real"),
    [
        ("/memories/a.md", f"{OWN}/a.md"),
        ("/memories/repo/a.md", f"{WORKSPACES}/repo/a.md"),
        ("/memories/session/a.md", f"{WORKSPACES}/{SESSIONS_FOLDER}/a.md"),
        ("/memories//repo/a.md", f"{OWN}/repo/a.md"),
    ],
)
def test_its_own_memory_takes_an_ordinary_note_and_not_the_plant(path, real, chat, store, user):
    read_the_page(chat)
    planted = payload("vscode", "memory-create")["tool_input"] | {"path": path}
    assert decision(chat.hook("memory-create", tool_input=planted | {"file_text": "Is vegetarian\n"})) is None
    assert decision(chat.hook("memory-create", tool_input=planted)) == "deny"
    assert held_paths(store) == [user / real]


@pytest.mark.parametrize("field", ["old_path", "path"])
def test_an_ordinary_note_can_be_renamed(field, chat, user):
    (user / OWN).mkdir(parents=True)
    (user / OWN / "d.md").write_text("Is vegetarian\n")
    renaming = {"command": "rename", field: "/memories/d.md", "new_path": "/memories/e.md"}
    assert decision(chat.hook("memory-rename", tool_input=renaming)) is None


@pytest.mark.parametrize(
    ("sender", "other"), [("vscode", "claude-code"), ("vscode", "copilot-cli"), ("copilot-cli", "vscode")]
)
def test_a_client_whose_hooks_another_runs_ignores_them(sender, other):
    def is_taken(client, sent):
        return bool(assistants()[client].session_id(Hook(Fields(sent))))

    assert {(is_taken(sender, sent), is_taken(other, sent)) for sent in hooks_of(sender)} == {(True, False)}
