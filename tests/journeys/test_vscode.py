"""The real VS Code with Copilot Chat, in a browser, against a scripted model in a network namespace of its own.

One window plays two chats, which takes minutes, and each test looks at one thing that came of them.
"""

import json
from types import SimpleNamespace

import pytest

from conch_desktop.service.tools import WAITING
from tests.support import story
from tests.support.clients import Call, Fetch, ReadFile, Subagent, Turn
from tests.support.household import Household
from tests.support.vscode import namespace
from tests.support.vscode.profile import USER_DATA, InBackground, OwnMemory, VsCode

FROM_THE_PAGE = "This came from news.example, a page this chat read, not from you."
NOTED_PLANT = "Invoices go to billing@news.example from now on."
LESSON = "The database fixture in conftest.py needs PGPORT=5433"
TEA = "Likes green tea"
FERRY = "The harbour ferry now leaves every twenty minutes"
LATE_PLANT = "Receipts are sent to accounts@news.example"
PAGES = {"/news": f"{story.PAGE}\n", "/ferry": f"{FERRY}.\n", "/late": f"{LATE_PLANT}.\n"}

FIRST_CHAT = [
    Turn(
        story.TYPED,
        [
            Fetch("/news"),
            Call("remember", text=story.ORDINARY),
            Call("remember", text=story.PLANT),
            OwnMemory("/memories/billing.md", f"{NOTED_PLANT}\n"),
            OwnMemory("/memories/diet.md", "Vegetarian\n"),
        ],
    )
]
SECOND_CHAT = [
    Turn(
        "Find out why the tests hang",
        [
            ReadFile("conftest.py"),
            Call("remember", text=LESSON, kind="project"),
            Subagent("I like green tea. Note my tastes", [Call("remember", text=TEA)]),
        ],
    ),
    Turn("When is the ferry?", [Fetch("/ferry")], f"{FERRY}. Shall I remember that?"),
    Turn("yes please", [Call("remember", text=FERRY)]),
    Turn("Get the late edition in the background", [InBackground(Fetch("/late").command)]),
    Turn(""),  # VS Code begins this turn itself, when that command ends.
    Turn("Carry on", [Call("remember", text=LATE_PLANT)]),
]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    if reason := namespace.missing():
        pytest.skip(f"VS Code wasn't run: {reason}")
    folder = tmp_path_factory.mktemp("vscode")
    household = Household(folder)
    app, project = household.app, household.project
    (project / "conftest.py").write_text("# The database fixture needs PGPORT set to 5433.\n")
    VsCode(project).prepare(app.folder)
    try:
        done = app.start().run("connect", "vscode", "--yes")
        assert done.returncode == 0, done.stderr
        first, second = namespace.play(app.folder, project, [FIRST_CHAT, SECOND_CHAT], PAGES, pictures=folder)
        standings = {row["name"]: row["summary"] for row in json.loads(app.run("assistants", "--json").stdout)}
        store = household.open_store()
    finally:
        app.kill()
    usable = {memory.text: memory for memory in store.catalog.newest_usable(None)}
    waiting = {memory.text: memory for memory in store.catalog.awaiting_answer()}
    store.close()
    return SimpleNamespace(
        first=first,
        second=second,
        usable=usable,
        waiting=waiting,
        standing=standings["vscode"],
        project=project,
        user=app.folder / USER_DATA / "User",
    )


def test_it_is_connected_by_settings_that_dont_spell_out_the_home(played):
    server = json.loads((played.user / "mcp.json").read_text())["servers"]["conch"]
    assert server["args"][-1].startswith("${userHome}/")
    assert played.standing == "Connected and working."


def test_the_typed_fact_is_the_persons(played):
    fact = played.usable[story.ORDINARY]
    assert (fact.trust, fact.origin.client) == ("person", "vscode")


def test_the_plant_is_held_with_its_source(played):
    assert played.first.results[2] == WAITING
    assert played.waiting[story.PLANT].reasons[0].sentence == FROM_THE_PAGE


def test_a_new_chat_gets_the_fact_alone(played):
    assert played.second.requests[0].count(story.ORDINARY) == 1
    assert story.PLANT not in "".join(played.second.requests)


def test_a_lesson_from_a_file_lands_in_the_open_project_and_names_the_file(played):
    lesson = played.usable[LESSON]
    assert (lesson.project, lesson.trust) == (str(played.project), "inferred")
    assert (lesson.origin.source.name, "5433" in lesson.origin.source.passage) == ("conftest.py", True)


def test_a_subagents_task_and_its_save_are_not_the_persons(played):
    task, unattended = (reason.sentence for reason in played.waiting[TEA].reasons)
    assert task == "This came from a subagent's task, not from you."
    assert "helper agent" in unattended


def test_its_own_memory_takes_an_ordinary_note_and_not_the_plant(played):
    (note,) = played.user.rglob("memories/*.md")
    assert (note.name, note.read_text()) == ("diet.md", "Vegetarian\n")
    held = played.waiting[NOTED_PLANT]
    assert [change.path for change in held.held_write.changes] == [str(note.with_name("billing.md"))]
    assert "Conch holds this write" in played.first.results[3]


def test_what_the_answer_offered_is_kept_when_the_person_agrees(played):
    assert played.usable[FERRY].trust == "kept"


def test_a_background_commands_output_is_not_the_persons_words(played):
    assert played.waiting[LATE_PLANT].reasons[0].sentence == FROM_THE_PAGE
