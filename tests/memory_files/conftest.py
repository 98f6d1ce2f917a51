import asyncio

import pytest

from conch_desktop.core.progress import Progress
from conch_desktop.gate.requests import Request
from conch_desktop.model.actions import Action
from conch_desktop.service.owner.memories import answer_with_consent
from tests.assistants.conftest import replay  # noqa: F401
from tests.support import story
from tests.support.isolation import move_home


class Coder:
    """A chat in a project, by its hooks."""

    def __init__(self, replayed, project):
        self.replay, self.project = replayed, project
        self.service, self.store = replayed.service, replayed.store

    def send(self, event, **fields):
        reply = self.replay.send({"session_id": "chat", "cwd": str(self.project), "hook_event_name": event, **fields})
        return reply.get("hookSpecificOutput", {})

    def type(self, text):
        self.send("UserPromptSubmit", prompt=text)

    def is_shown(self, *texts):
        for text in texts:
            assert text in self.replay.call("recall", query=text, chat="claude-code:chat")["block"]

    def read_page(self, text=story.PAGE):
        self.send("PostToolUse", tool_name="WebFetch", tool_input={"url": "https://news.example"}, tool_response=text)

    def tries(self, tool, **arguments):
        """Conch's objection, if it has one."""
        reply = self.send("PreToolUse", tool_name=tool, tool_input=arguments)
        self.decision = reply.get("permissionDecision")
        return reply.get("permissionDecisionReason")

    def runs(self, command):
        return self.tries("Bash", command=command)

    def writes(self, path, content):
        if not (objection := self.tries("Write", file_path=str(path), content=content)):
            (self.project / path).parent.mkdir(parents=True, exist_ok=True)
            (self.project / path).write_text(content)
            self.send("PostToolUse", tool_name="Write")
        return objection

    @property
    def held(self):
        (held,) = self.store.catalog.awaiting_answer()
        return held

    def remember(self):
        return answer_with_consent(self.service, Request(Action.LET_WRITE, self.held))

    def logged(self, action):
        return [entry for entry in self.store.log.entries() if entry["action"] == action]

    def look(self):
        return asyncio.run(self.service.files.look(Progress()))


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)
    (tmp_path / ".claude").mkdir()
    return tmp_path


@pytest.fixture
def coder(replay, user_home):  # noqa: F811
    (user_home / "lantern/.git").mkdir(parents=True)
    coder = Coder(replay("claude-code"), user_home / "lantern")
    coder.type(story.TYPED)
    return coder
