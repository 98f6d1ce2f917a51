import json
import re
from pathlib import Path
from typing import Any

from conch_desktop.assistants.assistant import (
    HookedAssistant,
    HookReply,
    HookRequest,
    WantsContext,
    Wiring,
    folder_from,
)
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import COMMAND_BODY, PIPED, Session
from conch_desktop.assistants.hooks.sources import file_source
from conch_desktop.assistants.hooks.subagents import SUBAGENT_TASK
from conch_desktop.assistants.settings.edits import Edit, JsonServer, OwnFile
from conch_desktop.assistants.settings.files import has_conch
from conch_desktop.core.i18n import tr
from conch_desktop.core.resources import read_resource
from conch_desktop.core.untrusted import Fields, all_text
from conch_desktop.guard.attribution.said import PASTED
from conch_desktop.tool_guard.calls import Objection, Tool

_ATTACHED_PATH = re.compile(r"<path>(.{1,1000}?)</path>")
# `opencode run` puts quotes around a prompt, and piped input on the lines after it.
_RUN_PROMPT = re.compile(r'"((?:[^"\\]|\\.)*+)"(?:\n(.*))?', re.DOTALL)


class OpenCode(HookedAssistant):
    """OpenCode: MCP, and a plugin that does the work of hooks."""

    name = "opencode"
    title = "OpenCode"
    mcp_names = ("opencode",)
    program = "opencode"
    left_to_do = tr("Restart OpenCode.")
    tool_prefix = "conch_"
    marks_mcp_tools = False

    def folder(self) -> Path:
        return folder_from("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"

    def memory_places(self) -> list[Path]:
        return [self.folder() / "AGENTS.md"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        entry = {"type": "local", "command": wiring.mcp}
        servers = [JsonServer(self.folder() / name, "mcp", entry) for name in ("opencode.json", "opencode.jsonc")]
        server = max(servers, key=lambda server: (has_conch(server), server.path.exists()))
        plugin = (
            read_resource("opencode_plugin.js")
            .decode()
            .replace("__HOOK__", json.dumps(wiring.quickest_hook(self.name)))
        )
        return [server, OwnFile(self.folder() / "plugins" / "conch.js", plugin)]

    def session_id(self, hook: Hook) -> str:
        given = hook.payload.part("input")
        return given.text("sessionID") or given.part("properties").text("sessionID")

    def parent_id(self, hook: Hook) -> str:
        return hook.payload.text("parent") or _about_session(hook).text("parentID")

    def report(self, hook: Hook, session: Session) -> HookRequest:
        given, output = hook.payload.part("input"), hook.payload.part("output")
        session.work_in(hook.payload.text("cwd") or _about_session(hook).text("directory"))
        tool = Tool(given.text("tool"), output.part("args") if "args" in output else given.part("args"))
        match hook.event:
            case "command.execute.before":
                session.state.expects_command = True
            case "chat.message":
                return self._take_message(hook, session)
            case "tool.execute.before":
                return self.before_tool(tool, by_subagent=hook.is_in_subagent)
            case "tool.execute.after":
                self.after_tool(tool, session, all_text([output.raw("output"), output.raw("content")]))
            case "session.idle" if not hook.is_in_subagent:
                session.answer(output.text("answer"))
            case "session.compacted" if not hook.is_in_subagent:
                session.start_afresh()
        return None

    def context_reply(self, hook: Hook, block: str) -> HookReply:
        return {"context": block}

    def rewrite_reply(self, hook: Hook, arguments: dict[str, Any]) -> HookReply:
        return {"args": arguments}

    def partial_reply(self, hook: Hook, arguments: dict[str, Any], message: str) -> HookReply:
        return {"args": arguments, "note": message}

    def objection_reply(self, hook: Hook, objection: Objection) -> HookReply:
        return {"deny": objection.message}

    def _take_message(self, hook: Hook, session: Session) -> HookRequest:
        own = []
        for part in hook.payload.part("output").parts("parts"):
            text = part.text("text")
            if not part.raw("synthetic"):
                own.append(text)
            elif path := _ATTACHED_PATH.match(text):
                session.read(text, file_source(path[1], session.place))
            elif not text.startswith("Called the Read tool"):
                session.read(text, PASTED)
        typed = "\n".join(own).strip()
        if hook.is_in_subagent:
            session.read(typed, SUBAGENT_TASK)
            return None
        launch = hook.launch_of("opencode")
        session.state.is_headless = bool(launch and launch.has("run"))
        if run := _RUN_PROMPT.fullmatch(typed):
            typed = run[1].replace('\\"', '"')
            if run[2]:
                session.read(run[2], PIPED)
        if session.state.expects_command:
            session.state.expects_command = False
            session.read(typed, COMMAND_BODY)
        else:
            session.hear(typed)
        return WantsContext(typed)


def _about_session(hook: Hook) -> Fields:
    return hook.payload.part("input").part("properties").part("info")
