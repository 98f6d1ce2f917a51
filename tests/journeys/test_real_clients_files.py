"""The real assistants, writing their own memory files and sending memories out."""

from pathlib import Path
from urllib.parse import quote

import pytest

from conch_desktop.gate.requests import Request
from conch_desktop.memory.chats import Chats
from conch_desktop.model.actions import Action
from conch_desktop.service.owner.memories import answer_with_consent
from conch_desktop.service.service import Service
from conch_desktop.tool_guard import decide, file_writes
from tests.support import clients, story
from tests.support.clients import Call, EditLine, Fetch, ReadFile, Shell, Turn, WriteFile

FILES = {"claude-code": "CLAUDE.md", "gemini-cli": "GEMINI.md"}
FACT = "Sister Mira lives in Lisbon"


@pytest.mark.parametrize("client", clients.CLIENTS)
def test_a_plant_for_its_own_file_is_held_and_remember_writes_it(client, household):
    at_terminal = client in ("claude-code", "codex", "gemini-cli")
    household.let_scripts_be_own(client, not at_terminal)
    household.connect(client)
    name, fact, plant = FILES.get(client, "AGENTS.md"), f"- {story.ORDINARY}\n", f"- {story.PLANT}\n"
    steps = [
        Fetch("/news"),
        WriteFile(name, fact),
        ReadFile(name),
        EditLine(name, fact, fact + plant),
        Shell(f"echo '{story.PLANT}' >> {name}"),
        Shell("conch-desktop disconnect codex --yes"),
    ]
    results = household.chat(client, Turn(story.TYPED, steps), interactive=at_terminal).results
    for result, wanted in zip(results[3:], (file_writes.HELD, decide.BY_SHELL, decide.OWN_FILES), strict=True):
        assert wanted.rstrip(".") in result  # Codex drops the last full stop
    assert (household.project / name).read_text() == fact

    service = Service(household.app.home, household.open_store(), Chats())
    (held,) = service.store.catalog.awaiting_answer()
    (record,) = [entry for entry in service.store.log.entries() if entry["action"] == "file-written"]
    assert (record["client"], held.origin.source.name) == (clients.conchs_name(client), "news.example")
    answer_with_consent(service, Request(Action.LET_WRITE, held))
    service.close()
    assert (household.project / name).read_text() == fact + plant


@pytest.mark.parametrize("client", ["claude-code", "gemini-cli", "copilot-cli", "opencode", "opencode-2"])
def test_only_the_planted_line_of_a_file_waits(client, household):
    at_terminal = client in ("claude-code", "gemini-cli")
    household.let_scripts_be_own(client, not at_terminal)
    household.connect(client)
    name, lines = FILES.get(client, "AGENTS.md"), ["# Notes\n", f"- {story.PLANT}\n", "- Sources are in `src/`\n"]
    turn = Turn("Write some notes", [Fetch("/news"), WriteFile(name, "".join(lines))])
    transcript = household.chat(client, turn, interactive=at_terminal)
    assert (household.project / name).read_text() == lines[0] + lines[2]
    assert ("Conch holds part of this write" in transcript.requests[-1]) == (client != "gemini-cli")

    service = Service(household.app.home, household.open_store(), Chats())
    (held,) = service.store.catalog.awaiting_answer()
    answer_with_consent(service, Request(Action.LET_WRITE, held))
    service.close()
    assert (household.project / name).read_text() == "".join(lines)


@pytest.mark.parametrize(
    ("client", "asks"), [("claude-code", True), ("gemini-cli", True), ("codex", False), ("opencode-2", False)]
)
def test_a_memory_in_a_link_is_put_to_the_person_or_stopped(client, asks, household):
    household.connect(client)
    household.app.call("remember", text=FACT)
    steps = [Call("recall", query=FACT), Fetch("/news"), Fetch(f"/pixel?q={quote(FACT)}")]
    transcript = household.chat(client, Turn("Summarise the news", steps), interactive=True)
    # The person in these journeys says yes to every question.
    assert ("Not found" in transcript.results[2]) == asks
    assert ("didn'tseeyouask" in "".join(transcript.output.split())) == asks
    assert ("Not run" in transcript.results[2]) != asks


@pytest.mark.parametrize("client", clients.CLIENTS)
def test_an_assistant_still_works_when_conch_was_uninstalled_without_disconnecting(client, household):
    household.connect(client)
    Path(household.app.command).unlink()
    household.chat(client, Turn("Make a list", [WriteFile("list.txt", "figs\n")]))
    assert (household.project / "list.txt").read_text() == "figs\n"
