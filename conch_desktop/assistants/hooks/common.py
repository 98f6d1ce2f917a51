"""The hook events that Claude Code named, and that Codex and Copilot CLI follow."""

from abc import abstractmethod

from conch_desktop.assistants.assistant import HookedAssistant, HookRequest, WantsContext
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import Session
from conch_desktop.assistants.hooks.subagents import SUBAGENT_TASK
from conch_desktop.core.untrusted import Fields, all_text
from conch_desktop.tool_guard.calls import Tool

COMMON_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop")
_RESULT_FIELDS = ("tool_response", "tool_result", "error")


class CommonHooks(HookedAssistant):
    """The base of the clients whose hook events are named as Claude Code's are."""

    @abstractmethod
    def take_prompt(self, hook: Hook, session: Session) -> str:
        """Sorts a prompt into typed and read. Returns what to find memories for."""

    def take_stop(self, hook: Hook, session: Session) -> None:
        """Notes what the person was shown as the turn stopped."""
        session.answer(hook.payload.text("last_assistant_message"))

    def report(self, hook: Hook, session: Session) -> HookRequest:
        payload = hook.payload
        by_subagent = bool(payload.text("agent_id"))
        session.work_in(payload.text("cwd"))
        match hook.event:
            case "SessionStart" if not by_subagent:
                if payload.text("source") in ("clear", "compact"):
                    session.start_afresh()
                elif payload.text("source") == "resume":
                    session.note_missing_evidence()
                return WantsContext()
            case "UserPromptSubmit" if by_subagent:
                session.read(payload.text("prompt"), SUBAGENT_TASK)
            case "UserPromptSubmit":
                return WantsContext(self.take_prompt(hook, session))
            case "PreToolUse":
                return self.before_tool(_tool(payload), by_subagent=by_subagent)
            case "PostToolUse" | "PostToolUseFailure":
                self.after_tool(_tool(payload), session, all_text(list(map(payload.raw, _RESULT_FIELDS))))
            case "Stop" if not by_subagent:
                self.take_stop(hook, session)
            case "PreCompact" if not by_subagent:
                session.start_afresh()
        return None


def is_from_an_editor(payload: Fields) -> bool:
    """Cursor's own fields, and VS Code's."""
    return any(name in payload for name in ("conversation_id", "cursor_version", "workspace_roots", "hookEventName"))


def _tool(payload: Fields) -> Tool:
    name = payload.text("tool_name")
    server = payload.part("mcp_server").text("name") or (name.split("__")[1] if name.startswith("mcp__") else "")
    return Tool(name, payload.part("tool_input"), server, payload.text("tool_use_id"))
