"""The hook events that several clients name alike."""

from abc import abstractmethod
from collections.abc import Generator

from conch_desktop.assistants.assistant import HookedAssistant
from conch_desktop.assistants.hooks.events import (
    Answered,
    Cleared,
    Event,
    Events,
    Read,
    Resumed,
    WantsContext,
    WorksIn,
)
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.hooks.subagents import SUBAGENT_TASK
from conch_desktop.core.untrusted import all_text
from conch_desktop.tool_guard.calls import Tool

COMMON_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop")
_RESULT_FIELDS = ("tool_response", "tool_result", "error")

PromptEvents = Generator[Event, None, str]


class CommonHooks(HookedAssistant):
    """The base of the clients whose hooks have those names, and the same fields."""

    @abstractmethod
    def take_prompt(self, hook: Hook, state: SessionState) -> PromptEvents:
        """Sorts a prompt into typed and read. Returns what to find memories for."""

    def take_stop(self, hook: Hook, state: SessionState) -> Events:
        yield Answered(hook.payload.text("last_assistant_message"))

    def is_a_subagents(self, hook: Hook, state: SessionState) -> bool:
        return bool(hook.payload.text("agent_id"))

    def tool_of(self, hook: Hook) -> Tool:
        payload = hook.payload
        name = payload.text("tool_name")
        server = payload.part("mcp_server").text("name") or (name.split("__")[1] if name.startswith("mcp__") else "")
        return Tool(name, payload.part("tool_input"), server, payload.text("tool_use_id"))

    def events(self, hook: Hook, state: SessionState) -> Events:
        payload, by_subagent = hook.payload, self.is_a_subagents(hook, state)
        yield WorksIn(payload.text("cwd"))
        match hook.event:
            case "SessionStart" if not by_subagent:
                yield from starting(payload.text("source"))
            case "UserPromptSubmit" if by_subagent:
                yield Read(payload.text("prompt"), SUBAGENT_TASK)
            case "UserPromptSubmit":
                yield WantsContext((yield from self.take_prompt(hook, state)))
            case "PreToolUse":
                yield self.before_tool(self.tool_of(hook), by_subagent=by_subagent)
            case "PostToolUse" | "PostToolUseFailure":
                yield from self.after_tool(self.tool_of(hook), all_text(list(map(payload.raw, _RESULT_FIELDS))))
            case "Stop" if not by_subagent:
                yield from self.take_stop(hook, state)
            case "PreCompact" if not by_subagent:
                yield Cleared()


def starting(source: str) -> Events:
    if source in ("clear", "compact"):
        yield Cleared()
    elif source == "resume":
        yield Resumed()
    yield WantsContext()
