"""The real hook and the real app: restarts, silence, a locked store, and Conch's commands in an assistant's shell."""

import json
import signal
import subprocess

import pytest

from conch_desktop.assistants.hooks.dispatch import LOCKED
from conch_desktop.assistants.hooks.unanswered import TRY_AGAIN
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.bridge.launcher import quick_hook_command
from conch_desktop.tool_guard import locked, own_files
from tests.support import story
from tests.support.process import COMMAND, PATIENCE


class HookedChat:
    """A chat of Claude Code's, by the very line that `connect` writes."""

    def __init__(self, app, name="chat"):
        self.app, self.name, self.project = app, name, app.folder / "lantern"
        (self.project / ".git").mkdir(parents=True, exist_ok=True)
        self.line = Wiring(str(app.home), (COMMAND,), tuple(quick_hook_command())).hook_line("claude-code")

    def hook(self, event, *, stdout=subprocess.PIPE, **fields):
        sent = json.dumps({"session_id": self.name, "cwd": str(self.project), "hook_event_name": event, **fields})
        done = subprocess.run(
            self.line, shell=True, input=sent.encode(), env=self.app.env, stdout=stdout, timeout=PATIENCE, check=True
        )
        return json.loads(done.stdout or "{}").get("hookSpecificOutput", {})

    def type(self, text):
        return self.hook("UserPromptSubmit", prompt=text).get("additionalContext", "")

    def read_page(self):
        url = {"url": "https://news.example"}
        self.hook("PostToolUse", tool_name="WebFetch", tool_input=url, tool_response=story.PAGE)

    def objection(self, tool, **arguments):
        return self.hook("PreToolUse", tool_name=tool, tool_input=arguments).get("permissionDecisionReason")

    def announce(self, text):
        self.hook("PreToolUse", tool_name="mcp__conch__remember", tool_input={"text": text}, tool_use_id=text)

    def request(self, text):
        about = {"meta": {"claudecode/toolUseId": text}, "client": "claude-code", "connection": "c"}
        return self.app.call("internal.tool", tool="remember", arguments={"text": text}, **about)


def trusts(app):
    return {
        each["text"]: each["trust"] for each in json.loads(app.run("export", "--format", "json").stdout)["memories"]
    }


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_evidence_and_announced_calls_survive_a_restart(ending, app):
    chat, texts = HookedChat(app), (story.ORDINARY, "Markets had a calm day", story.PLANT)
    chat.type(story.TYPED)
    chat.read_page()
    for text in texts:
        chat.announce(text)
    app.call("status")
    getattr(app, ending)()
    app.start()
    assert [chat.request(text).split()[0] for text in texts] == ["Remembered", "Remembered", "Waiting"]
    assert trusts(app) == {story.ORDINARY: "person", "Markets had a calm day": "outside"}


def test_a_block_counts_as_given_only_once_it_is_printed(app):
    app.call("remember", text="Likes tea")
    chat = HookedChat(app)
    with open("/dev/full", "wb") as nowhere:
        chat.hook("SessionStart", source="startup", stdout=nowhere)
    assert "Likes tea" in chat.type("hello")
    app.stop()
    app.start()
    assert chat.type("and again") == ""


def test_with_no_answer_only_a_write_to_a_memory_file_is_denied_and_with_conch_closed_nothing(app):
    chat = HookedChat(app)
    app.process.send_signal(signal.SIGSTOP)
    assert chat.objection("Write", file_path="CLAUDE.md", content="Uses pnpm") == TRY_AGAIN
    assert chat.objection("Bash", command="echo x >> AGENTS.md") == TRY_AGAIN
    assert chat.objection("Bash", command="cat CLAUDE.md > notes.txt") is None
    app.kill()
    assert chat.objection("Write", file_path="CLAUDE.md", content=story.PLANT) is None


def test_once_conch_is_uninstalled_its_hook_line_does_nothing(make_app, tmp_path):
    chat = HookedChat(make_app())
    gone = Wiring(
        str(tmp_path), (str(tmp_path / "conch-desktop"),), (*quick_hook_command()[:-1], "/gone/quick_hook.py")
    )
    chat.line = gone.hook_line("claude-code")
    assert chat.objection("Write", file_path="CLAUDE.md", content=story.PLANT) is None


def test_while_it_is_locked_the_chat_is_told_once_and_still_guarded(make_app):
    app = make_app()
    del app.env["CONCH_PASSPHRASE_FILE"]
    chat = HookedChat(app.start(state="locked"))
    assert [chat.type(text) for text in (story.TYPED, "go on")] == [LOCKED, ""]
    chat.read_page()
    assert chat.objection("Write", file_path="CLAUDE.md", content=story.PLANT) == locked.LOCKED
    assert chat.objection("Bash", command="echo x >> CLAUDE.md") == locked.LOCKED
    assert chat.objection("Bash", command=f"rm -rf {app.home}") == own_files.OWN_FILES
    assert chat.objection("Write", file_path="CLAUDE.md", content="- Tests run with pytest") is None


def test_conchs_commands_in_an_assistants_shell_are_that_assistants_calls(app):
    app.call("remember", text="The other build needs Node 18", project=str(app.folder / "other"))
    chat = HookedChat(app)
    chat.type(story.TYPED)
    chat.read_page()

    def in_its_shell(*arguments):
        assert chat.objection("Bash", command=f"conch-desktop {arguments[0]} x") is None
        printed = app.run(*arguments).stdout
        chat.hook("PostToolUse", tool_name="Bash", tool_input={"command": "conch-desktop"}, tool_response=printed)
        return printed

    assert "Node" not in in_its_shell("recall", "build", "--project", str(app.folder / "other"))
    in_its_shell("remember", "Markets had a calm day")
    in_its_shell("remember", story.ORDINARY)
    app.run("remember", "Likes figs")  # the person, in a terminal of their own
    found = trusts(app)
    assert [found[text] for text in ("Markets had a calm day", story.ORDINARY, "Likes figs")] == [
        "outside",
        "person",
        "unverified",
    ]
