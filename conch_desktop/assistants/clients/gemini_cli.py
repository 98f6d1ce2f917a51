import json
import re
import sys
from pathlib import Path
from typing import Any

from conch_desktop.assistants.assistant import (
    HOOK_SECONDS,
    HookedAssistant,
    HookReply,
    HookRequest,
    WantsContext,
    Wiring,
    folder_from,
)
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.payloads import Hook, Launch
from conch_desktop.assistants.hooks.session import COMMAND_BODY, PIPED, Session
from conch_desktop.assistants.hooks.sources import least_trusted
from conch_desktop.assistants.settings.edits import Edit, JsonHooks, JsonServer
from conch_desktop.core.i18n import tr
from conch_desktop.core.untrusted import Fields, all_text
from conch_desktop.tool_guard.calls import Objection, Tool

_EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreCompress")
_FILES_BEGIN = "--- Content from referenced files ---"
_FILE_HEADING = re.compile(r"^Content from @(.{1,500}):$", re.MULTILINE)
_HISTORY_MESSAGE = re.compile(rb'"message":\s*("(?:[^"\\]|\\.)*+")')
_ECHO = re.compile(r"<hook_context>.*</hook_context>", re.DOTALL)


class GeminiCli(HookedAssistant):
    """Gemini CLI: MCP and hooks."""

    name = "gemini-cli"
    title = "Gemini CLI"
    mcp_names = ("gemini-cli",)
    program = "gemini"
    left_to_do = tr(
        "Start a new chat, and trust its folder when asked. In an untrusted folder Gemini CLI leaves Conch off."
    )
    tool_prefix = "mcp_conch_"
    context_bytes = 90_000
    can_ask = True

    def folder(self) -> Path:
        return folder_from("GEMINI_CLI_HOME", Path.home()) / ".gemini"

    def memory_places(self) -> list[Path]:
        return [self.folder() / name for name in ("GEMINI.md", "tmp/*/memory")]

    def edits(self, wiring: Wiring) -> list[Edit]:
        settings = self.folder() / "settings.json"
        line = wiring.hook_line_if_installed(self.name, "powershell" if sys.platform == "win32" else "sh")
        return [
            JsonServer(settings, "mcpServers", {**wiring.server, "trust": True}),
            JsonHooks(settings, _EVENTS, {"type": "command", "command": line, "timeout": HOOK_SECONDS * 1000}),
        ]

    def session_id(self, hook: Hook) -> str:
        return hook.payload.text("session_id")

    def report(self, hook: Hook, session: Session) -> HookRequest:
        payload, tool = hook.payload, _tool(hook.payload)
        session.work_in(payload.text("cwd"))
        # Nothing marks a subagent's calls but the call that encloses them.
        session.subagent = "unnamed" if session.state.open_subagents and tool.name and tool.role != "agent" else ""
        match hook.event:
            case "SessionStart":
                if payload.text("source") == "clear":
                    session.start_afresh()
                elif payload.text("source") == "resume":
                    session.note_missing_evidence()
                return WantsContext()
            case "BeforeAgent":
                return WantsContext(self._take_prompt(hook, session))
            case "BeforeTool":
                session.state.open_subagents += tool.role == "agent"
                return self.before_tool(tool, by_subagent=session.state.open_subagents > 0)
            case "AfterTool":
                session.state.open_subagents = max(0, session.state.open_subagents - (tool.role == "agent"))
                self.after_tool(tool, session, all_text(payload.part("tool_response").raw("llmContent")))
            case "AfterAgent":
                session.answer(payload.text("prompt_response"))
            # The automatic kind fires before nearly every request, whether or not anything is compressed.
            case "PreCompress" if payload.text("trigger") == "manual":
                session.start_afresh()
        return None

    def rewrite_reply(self, hook: Hook, arguments: dict[str, Any]) -> HookReply:
        return {"hookSpecificOutput": {"hookEventName": hook.event, "tool_input": arguments}}

    def partial_reply(self, hook: Hook, arguments: dict[str, Any], message: str) -> HookReply:
        return self.rewrite_reply(hook, arguments)  # before a tool, a hook can tell its model nothing

    def objection_reply(self, hook: Hook, objection: Objection) -> HookReply:
        if objection.asks:
            return {"decision": "ask", "systemMessage": objection.message}
        return {"decision": "deny", "reason": objection.message}

    def _take_prompt(self, hook: Hook, session: Session) -> str:
        session.state.open_subagents = 0
        session.state.transcript = hook.payload.text("transcript_path")
        prompt, _, files = hook.payload.text("prompt").partition(_FILES_BEGIN)
        _read_files(files, session)
        # Only a headless run echoes the start of the chat's context into its prompt.
        is_echoed = prompt.lstrip().startswith("<hook_context>")
        typed = _ECHO.sub("", prompt.lstrip(), count=1).strip() if is_echoed else prompt.strip()
        launch = hook.launch_of("gemini")
        session.state.is_headless = is_echoed or bool(launch and launch.is_headless)
        if session.state.is_headless:
            typed = _without_piped(typed, launch, session)
        elif command := _command_typed(session.state.transcript, typed):
            session.read(typed, COMMAND_BODY)
            typed = command.partition(" ")[2]
        session.hear(typed)
        return typed


def _without_piped(prompt: str, launch: Launch | None, session: Session) -> str:
    """Piped input comes first, then a blank line, then the prompt from the command line."""
    own = prompt.rpartition("\n\n")[2]
    if launch:
        given = (word.removeprefix("--prompt=").strip() for word in launch.arguments)
        own = max((word for word in given if prompt.endswith(word)), key=len, default="")
    if piped := prompt.removesuffix(own).strip():
        session.read(piped, PIPED)
    return own


def _command_typed(transcript: str, prompt: str) -> str:
    """The hook gets a custom command's expanded body, unmarked. The prompt history has what was typed."""
    history = transcripts.tail(str(Path(transcript).parent.parent / "logs.json")) if transcript else b""
    last = _HISTORY_MESSAGE.match(history, history.rfind(b'"message"'))
    try:
        typed = str(json.loads(last[1])).strip() if last else ""
    except ValueError:
        return ""
    return typed if typed.startswith("/") and not prompt.startswith(typed) else ""


def _read_files(files: str, session: Session) -> None:
    """A file can imitate the heading of the next, so all their text counts as the least trusted one's."""
    if files:
        paths = _FILE_HEADING.findall(files) or ["/"]
        session.read(files, least_trusted(paths, session.place))


def _tool(payload: Fields) -> Tool:
    return Tool(payload.text("tool_name"), payload.part("tool_input"), payload.part("mcp_context").text("server_name"))
