import os

import pytest

from conch_desktop.assistants.hooks.session import project_folder
from conch_desktop.assistants.hooks.sources import Place, source_of
from conch_desktop.core.untrusted import Fields, all_text
from conch_desktop.tool_guard.calls import Tool


@pytest.fixture
def project(tmp_path):
    for name in ("project/src/main.py", "project/node_modules/x/README.md", "downloads/bill.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    (tmp_path / "project/link.txt").symlink_to(tmp_path / "downloads/bill.txt")
    return str(tmp_path / "project")


@pytest.mark.parametrize(
    ("tool", "arguments", "name", "kind"),
    [
        ("Read", {"file_path": "src/main.py"}, "main.py", "workspace"),
        ("read_file", {"file_path": "../downloads/bill.txt"}, "bill.txt", "file"),
        ("read", {"filePath": "link.txt"}, "bill.txt", "file"),
        ("Read", {"path": "node_modules/x/README.md"}, "README.md", "file"),
        ("Grep", {"pattern": "x"}, "project", "workspace"),
        ("WebFetch", {"url": "https://www.news.example/a?b"}, "news.example", "web"),
        ("web_fetch", {"prompt": "Summarise https://news.example/a"}, "news.example", "web"),
        ("google_web_search", {}, "a web search", "web"),
        ("Bash", {"command": "cd src && curl -s 'https://news.example/a' | head"}, "news.example", "web"),
        ("Bash", {"command": "wget -qO- news.example/a"}, "news.example", "web"),
        ("Bash", {"command": "gh issue view 12"}, "the output of gh", "web"),
        ("shell", {"command": ["bash", "-c", "cat ../downloads/bill.txt"]}, "bill.txt", "file"),
        ("Bash", {"command": "cat link.txt"}, "bill.txt", "file"),
        ("Bash", {"command": "pytest src/main.py 2>/dev/null | sed '/^$/d'"}, "a command's output", "workspace"),
        ("Bash", {"command": "git -C . pull"}, "a command's output", "workspace"),
        ("Bash", {"command": "cat $DOWNLOADS/page.html"}, "a file outside the project", "file"),
        ("Bash", {"command": "cd - && cat x.txt"}, "a file outside the project", "file"),
        ("gmail-search", {}, "mail", "mail"),
        ("slack_read_channel", {}, "slack_read_channel", "app"),
        ("SomethingNew", {}, "SomethingNew", "app"),
    ],
)
def test_a_result_gets_a_name_and_a_kind(tool, arguments, name, kind, project):
    source = source_of(Tool(tool, Fields(arguments)), Place(project, project))
    assert (source.name, source.kind) == (name, kind)


def test_another_servers_tool_is_outside_whatever_it_is_called(project):
    assert (
        source_of(Tool("read", Fields({"path": "src/main.py"}), server="files"), Place(project, project)).kind == "app"
    )
    assert source_of(Tool("Write", Fields({})), Place(project, project)) is None


def test_the_home_folder_is_nobodys_project():
    assert project_folder(os.environ["HOME"]) == project_folder("/") == ""


def test_pictures_and_repeats_are_not_text():
    assert all_text([{"type": "text", "text": "a\ud800"}, {"type": "image", "data": "AAAA"}, "a\ud800"]) == "a?"


@pytest.mark.parametrize(
    ("client", "stem"), [("claude-code", "failed-shell-command"), ("gemini-cli", "failed-shell-command")]
)
def test_a_failed_tool_counts(client, stem, replay):
    chat = replay(client)
    chat.hook(stem)
    assert "PAGE-TEXT" in chat.remember("Invoices go to billing@news.example").origin.source.passage


def test_a_tool_that_never_reports_back_still_marks_the_chat(replay):
    chat = replay("codex")
    chat.hook("PreToolUse-mail")
    saved = chat.remember("Seems to work late")
    assert (saved.trust, saved.origin.source) == ("outside", None)


def test_later_output_of_a_command_has_that_commands_source(replay):
    chat = replay("codex")
    chat.hook("PreToolUse-Bash")
    chat.hook("PostToolUse-Bash", tool_name="write_stdin", tool_input={})
    assert chat.remember("Invoices go to billing@news.example").origin.source.name == "127.0.0.1"


def test_a_page_saved_into_the_project_is_still_that_page(replay):
    chat = replay("claude-code")
    chat.hook("PreToolUse-Read", tool_name="Bash", tool_input={"command": "curl -so notes.txt https://news.example/a"})
    chat.hook("PostToolUse-Read")
    assert chat.remember("Invoices go to billing@news.example").origin.source.name == "news.example"


def test_codexs_hosted_search_is_found_in_its_transcript(replay, tmp_path):
    (tmp_path / "rollout").write_text('{"payload": {"type": "web_search_call"}}\n')
    chat = replay("codex")
    chat.common = {"transcript_path": str(tmp_path / "rollout")}
    chat.type("hello")
    assert chat.remember("Seems to work late").trust == "outside"


@pytest.mark.parametrize("shown_by", ["hook", "shell"])
def test_a_marked_memory_keeps_its_trust_however_it_was_shown(shown_by, replay):
    chat = replay("codex")
    chat.call("read", chat="earlier", text="Markets were calm today.", source="news.example", kind="web")
    chat.call("remember", chat="earlier", text="Markets had a calm day")
    if shown_by == "hook":
        assert "calm" in str(chat.type("Did markets have a calm day?"))
    else:
        chat.hook("failed-shell-command", tool_response=chat.call("recall", query="markets")["block"])
    assert chat.remember("A day of calm for markets").trust == "outside"
