import json
import re
import shutil
from pathlib import Path
from typing import Any

from conch_desktop.assistants.assistant import HOOK_SECONDS, HookedAssistant, HookReply, folder_from
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.common import PromptEvents, starting
from conch_desktop.assistants.hooks.events import (
    COMMAND_BODY,
    PIPED,
    Answered,
    Cleared,
    Events,
    FromSubagent,
    HasTranscript,
    Read,
    ReadFiles,
    Runs,
    SubagentsAtWork,
    Typed,
    WantsContext,
    WorksIn,
)
from conch_desktop.assistants.hooks.payloads import Hook, Launch
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.settings.edits import Edit, JsonHooks, JsonServer
from conch_desktop.assistants.wiring import Wiring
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

    def is_installed(self) -> bool:
        """Antigravity keeps its files in the same folder."""
        names = {each.name for each in self.folder().glob("*")}
        is_only_antigravitys = bool(names) and all(
            name.startswith(("antigravity", "config", "GEMINI.md")) for name in names
        )
        return bool(shutil.which(self.program)) or (self.folder().is_dir() and not is_only_antigravitys)

    def edits(self, wiring: Wiring) -> list[Edit]:
        settings = self.folder() / "settings.json"
        line = wiring.own_shells_line(self.name)
        return [
            JsonServer(settings, "mcpServers", {**wiring.server(), "trust": True}),
            JsonHooks(settings, _EVENTS, {"type": "command", "command": line, "timeout": HOOK_SECONDS * 1000}),
        ]

    def session_id(self, hook: Hook) -> str:
        return hook.payload.text("session_id")

    def events(self, hook: Hook, state: SessionState) -> Events:
        payload, tool = hook.payload, _tool(hook.payload)
        yield WorksIn(payload.text("cwd"))
        # Nothing marks a subagent's calls but the call that encloses them.
        if state.open_subagents and tool.name and tool.role != "agent":
            yield FromSubagent("unnamed")
        match hook.event:
            case "SessionStart":
                yield from starting(payload.text("source"))
            case "BeforeAgent":
                yield WantsContext((yield from _take_prompt(hook, state)))
            case "BeforeTool":
                yield SubagentsAtWork(state.open_subagents + (tool.role == "agent"))
                yield self.before_tool(tool, by_subagent=state.open_subagents > 0)
            case "AfterTool":
                yield SubagentsAtWork(max(0, state.open_subagents - (tool.role == "agent")))
                yield from self.after_tool(tool, all_text(payload.part("tool_response").raw("llmContent")))
            case "AfterAgent":
                yield Answered(payload.text("prompt_response"))
            # The automatic kind fires before nearly every request, whether or not anything is compressed.
            case "PreCompress" if payload.text("trigger") == "manual":
                yield Cleared()

    def rewrite_reply(self, hook: Hook, arguments: dict[str, Any]) -> HookReply:
        return {"hookSpecificOutput": {"hookEventName": hook.event, "tool_input": arguments}}

    def partial_reply(self, hook: Hook, arguments: dict[str, Any], message: str) -> HookReply:
        return self.rewrite_reply(hook, arguments)  # before a tool, a hook can tell its model nothing

    def objection_reply(self, hook: Hook, objection: Objection) -> HookReply:
        if objection.asks:
            return {"decision": "ask", "systemMessage": objection.message}
        return {"decision": "deny", "reason": objection.message}


def _take_prompt(hook: Hook, state: SessionState) -> PromptEvents:
    yield SubagentsAtWork(0)
    yield HasTranscript(hook.payload.text("transcript_path"))
    prompt, _, files = hook.payload.text("prompt").partition(_FILES_BEGIN)
    if files:  # one can imitate the heading of the next, so all their text counts as the least trusted one's
        yield ReadFiles(tuple(_FILE_HEADING.findall(files) or ["/"]), files)
    # Only a headless run echoes the start of the chat's context into its prompt.
    is_echoed = prompt.lstrip().startswith("<hook_context>")
    typed = _ECHO.sub("", prompt.lstrip(), count=1).strip() if is_echoed else prompt.strip()
    launch = hook.launch_of("gemini")
    yield Runs(is_headless=is_echoed or bool(launch and launch.is_headless))
    if state.is_headless:
        typed = yield from _without_piped(typed, launch)
    elif command := _command_typed(state.transcript, typed):
        yield Read(typed, COMMAND_BODY)
        typed = command.partition(" ")[2]
    yield Typed(typed)
    return typed


def _without_piped(prompt: str, launch: Launch | None) -> PromptEvents:
    """Piped input comes first, then a blank line, then the prompt from the command line."""
    own = prompt.rpartition("\n\n")[2]
    if launch:
        given = (word.removeprefix("--prompt=").strip() for word in launch.arguments)
        own = max((word for word in given if prompt.endswith(word)), key=len, default="")
    if piped := prompt.removesuffix(own).strip():
        yield Read(piped, PIPED)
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


def _tool(payload: Fields) -> Tool:
    return Tool(payload.text("tool_name"), payload.part("tool_input"), payload.part("mcp_context").text("server_name"))
