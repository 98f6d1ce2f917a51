import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from conch_desktop.assistants.assistant import CONCHS_TOOLS, HOOK_SECONDS, HookedAssistant, HookReply
from conch_desktop.assistants.hooks.events import (
    Answered,
    CallsConch,
    Cleared,
    Events,
    Read,
    ReadFiles,
    ToolEnded,
    Typed,
    UsesTool,
    WantsContext,
    WorksIn,
)
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.hooks.subagents import SUBAGENT_TASK
from conch_desktop.assistants.settings.edits import Edit, JsonHookList, JsonServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.bridge.tools import ARGUMENT_NAMES
from conch_desktop.core.i18n import tr
from conch_desktop.core.identity import SERVER
from conch_desktop.core.untrusted import Fields, all_text
from conch_desktop.tool_guard.calls import Objection, Tool, roles_from

_EVENTS = (
    *("sessionStart", "beforeSubmitPrompt", "afterAgentResponse", "preCompact", "subagentStart", "beforeReadFile"),
    *("preToolUse", "postToolUse", "postToolUseFailure", "beforeMCPExecution", "afterMCPExecution"),
)
_MCP = "MCP:"
_ATTACHED_FILES = 10
_SLASH_BEFORE_A_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


class Cursor(HookedAssistant):
    """Cursor: MCP and hooks."""

    name = "cursor"
    title = "Cursor"
    mcp_names = ("cursor",)
    program = "cursor"
    left_to_do = tr("Restart Cursor, turn Conch on under MCP in its settings if it is off, and start a chat.")
    project_places = (".cursorrules", ".cursor/rules/")
    tool_prefix = _MCP
    hooks_are_optional = True
    roles: ClassVar = roles_from({"more output": "WriteShellStdin", "silent": "Delete"})

    def folder(self) -> Path:
        return Path.home() / ".cursor"

    def memory_places(self) -> list[Path]:
        return [self.folder() / "rules"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        hook = {"command": wiring.hook_line(self.name), "timeout": HOOK_SECONDS}
        return [
            # It starts its servers in the home folder.
            JsonServer(self.folder() / "mcp.json", "mcpServers", wiring.server("--folder", "${workspaceFolder}")),
            JsonHookList(self.folder() / "hooks.json", _EVENTS, hook),
        ]

    def session_id(self, hook: Hook) -> str:
        return hook.payload.text("subagent_id", "conversation_id") if "conversation_id" in hook.payload else ""

    def parent_id(self, hook: Hook) -> str:
        parent = hook.payload.text("parent_conversation_id")
        return "" if parent == self.session_id(hook) else parent

    def events(self, hook: Hook, state: SessionState) -> Events:
        payload, by_subagent = hook.payload, hook.is_in_subagent
        root = next((str(each.untrusted) for each in payload.parts("workspace_roots")), "")
        yield WorksIn(_SLASH_BEFORE_A_DRIVE.sub("", root))
        tool = self._tool(payload)
        match hook.event:
            case "subagentStart":
                yield Read(payload.text("task"), SUBAGENT_TASK)
            case "beforeSubmitPrompt" if by_subagent:
                yield Read(payload.text("prompt"), SUBAGENT_TASK)
            case "beforeSubmitPrompt":
                attached = payload.parts("attachments")[:_ATTACHED_FILES]
                yield from (ReadFiles((each.text("file_path"),)) for each in attached)
                yield Typed(payload.text("prompt"))
                yield WantsContext(payload.text("prompt"))
            case "sessionStart" if not by_subagent:
                yield WantsContext()
            case "afterAgentResponse" if not by_subagent:
                yield Answered(payload.text("text"))
            case "preCompact" if not by_subagent:
                yield Cleared()
            case "beforeReadFile":
                yield ReadFiles((payload.text("file_path"),), payload.text("content"))
            case _:
                yield from self._tool_events(hook, tool)

    def context_reply(self, hook: Hook, block: str) -> HookReply:
        return {"additional_context": block} | ({"continue": True} if hook.event == "beforeSubmitPrompt" else {})

    def rewrite_reply(self, hook: Hook, arguments: dict[str, Any]) -> HookReply:
        return {"updated_input": arguments}

    def partial_reply(self, hook: Hook, arguments: dict[str, Any], message: str) -> HookReply:
        return {"updated_input": arguments, "additional_context": message}

    def objection_reply(self, hook: Hook, objection: Objection) -> HookReply:
        return {"permission": "deny", "user_message": objection.message, "agent_message": objection.message}

    def _tool_events(self, hook: Hook, tool: Tool) -> Events:
        """An MCP call fires two pairs of hooks. Only one can add a ticket, and only the other names the server."""
        name, is_mcp = tool.name.removeprefix(_MCP), tool.name.startswith(_MCP)
        match hook.event:
            case "preToolUse" if name in CONCHS_TOOLS and is_mcp and tool.arguments.as_dict().keys() <= ARGUMENT_NAMES:
                yield CallsConch(Tool(name, tool.arguments, SERVER), hook.is_in_subagent)
            case "preToolUse" | "beforeMCPExecution" if not (is_mcp or _is_conchs(tool)):
                yield UsesTool(tool, hook.is_in_subagent)
            case "afterMCPExecution" if not _is_conchs(tool):
                yield ToolEnded(tool, all_text(_parsed(hook.payload.raw("result_json"))))
            case "postToolUse" | "postToolUseFailure" if not (is_mcp and name in CONCHS_TOOLS):
                if not is_mcp or hook.event == "postToolUseFailure":
                    yield ToolEnded(tool, all_text([_parsed(hook.payload.raw(each)) for each in _RESULT_FIELDS]))

    def _tool(self, payload: Fields) -> Tool:
        name, arguments = payload.text("tool_name"), Fields(_parsed(payload.raw("tool_input")))
        server = payload.text("mcp_server_name") or (
            "an MCP server" if "MCP" in payload.text("hook_event_name") else ""
        )
        return Tool(name, arguments, server, own_role=self.roles.get(name, ""))


_RESULT_FIELDS = ("tool_output", "error_message")


def _is_conchs(tool: Tool) -> bool:
    """Cursor may put "user-" before a server's name, and an older one doesn't give it."""
    return tool.name in CONCHS_TOOLS and tool.server in (SERVER, f"user-{SERVER}", "an MCP server")


def _parsed(value: Any) -> Any:
    """Some fields are JSON inside a string."""
    with suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) else value
    return value
