"""Replays what real clients sent (`payloads/`) against the app's methods, with a real store."""

import asyncio
import json
from pathlib import Path

import pytest

from conch_desktop.bridge.client import CallError
from conch_desktop.model.options import Permissions
from conch_desktop.rpc import protocol
from tests.support.answers import permit
from tests.support.service import methods_for

PAYLOADS = Path(__file__).with_name("payloads")
MCP_NAMES = {"codex": "codex-mcp-client", "gemini-cli": "gemini-cli-mcp-client"}


def payload(client, stem):
    (path,) = (PAYLOADS / client).glob(f"*{stem}.json")
    return json.loads(path.read_text())


class Replay:
    """One chat. Every payload is given the same session, whichever it was captured in."""

    def __init__(self, methods, service, client, session="chat"):
        self.methods, self.client, self.session = methods, client, session
        self.service, self.store = service, service.store
        self.variables, self.callers, self.common = {}, [], {}

    def call(self, method, /, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        line = protocol.answer(json.dumps(request).encode(), self.methods)
        reply = json.loads(line if isinstance(line, bytes) else asyncio.run(line))
        if "error" in reply:
            raise CallError(reply["error"]["code"], reply["error"]["message"])
        return reply["result"]

    def send(self, sent):
        return self.call(
            "internal.hook", client=self.client, payload=sent, variables=self.variables, callers=self.callers
        )

    def hook(self, stem, **changes):
        sent = payload(self.client, stem) | self.common
        if self.client == "opencode":
            sent["input"]["sessionID"] = self.session
        else:
            sent["session_id"] = self.session
        return self.send(sent | changes)

    def type(self, text):
        if self.client == "opencode":
            return self.hook("chat.message", output={"parts": [{"type": "text", "text": text}]})
        return self.hook("BeforeAgent" if self.client == "gemini-cli" else "UserPromptSubmit", prompt=text)

    def announce(self, arguments, stem=None, **changes):
        """The arguments that the client would then send."""
        if self.client == "opencode":
            return self.hook("before-remember", output={"args": arguments}, **changes)["args"]
        stem = stem or ("BeforeTool-remember" if self.client == "gemini-cli" else "PreToolUse-remember")
        if "tool_use_id" in payload(self.client, stem):
            changes["tool_use_id"] = "call"
        output = self.hook(stem, tool_input=arguments, **changes).get("hookSpecificOutput", {})
        return output.get("updatedInput") or output.get("tool_input") or arguments

    def request(self, arguments, stem="mcp-tools-call", tool="remember", name=None):
        meta = payload(self.client, stem)["params"]["_meta"]
        meta |= dict.fromkeys(meta.keys() & {"callId", "claudecode/toolUseId"}, "call")
        name = name or MCP_NAMES.get(self.client, self.client)
        return self.call("internal.tool", tool=tool, arguments=arguments, meta=meta, client=name, connection="c")

    def remember(self, text, *, announced_by=None, requested_by="mcp-tools-call", **arguments):
        """The memory as the store has it."""
        self.request(self.announce({"text": text, **arguments}, announced_by), requested_by)
        return self.stored(text)

    def stored(self, text):
        everything = [*self.store.catalog.newest_usable(None), *self.store.catalog.awaiting_answer()]
        return next(memory for memory in everything if memory.text == text)

    def permit(self, **permissions):
        wanted = Permissions(**permissions)
        permit(self.store, self.client, wanted)


@pytest.fixture
def replay(store, home, clock):
    clock.follows_the_real_time = True
    methods, service = methods_for(home, store)
    return lambda client, session="chat": Replay(methods, service, client, session)
