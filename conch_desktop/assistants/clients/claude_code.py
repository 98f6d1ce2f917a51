import json
import os
import re
import sys
from pathlib import Path

from conch_desktop.assistants.assistant import HOOK_SECONDS, folder_from
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.common import COMMON_EVENTS, CommonHooks, PromptEvents
from conch_desktop.assistants.hooks.events import (
    PIPED,
    SCHEDULED,
    Events,
    HasTranscript,
    NotTyped,
    Read,
    ReadFiles,
    Runs,
    TimerSet,
    Typed,
    WorksIn,
)
from conch_desktop.assistants.hooks.marks import without_marked
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import Prompt, SessionState, digest_of_prompt
from conch_desktop.assistants.hooks.subagents import SUBAGENT_REPORT
from conch_desktop.assistants.settings.edits import Edit, JsonHooks, JsonServer
from conch_desktop.assistants.settings.files import read_settings
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr
from conch_desktop.core.untrusted import Fields

_TIMER_TOOLS = ("CronCreate", "ScheduleWakeup")
_AT_FILE = re.compile(r'(?<!\S)@(?:"([^"\n]{1,500})"|([^\s#]{1,500}))')
_PASTE_ID = re.compile(r'<pasted_content (id="\w{1,40}")')
_ATTACHED_FILES = 10
# Other clients run these hooks too. Each sends one of these fields, and Claude Code sends none.
_OTHERS_FIELDS = ("timestamp", "conversation_id", "cursor_version", "workspace_roots", "hookEventName")


class ClaudeCode(CommonHooks):
    """Claude Code: MCP and hooks."""

    name = "claude-code"
    title = "Claude Code"
    mcp_names = ("claude-code",)
    program = "claude"
    left_to_do = tr("Start a new chat. When Claude Code asks whether it may use Conch's tools, always allow that.")
    project_places = (".claude/CLAUDE.md", ".claude/rules/", ".claude/agent-memory/")
    tool_prefix = "mcp__conch__"
    call_id_field = "claudecode/toolUseId"
    can_ask = True

    def folder(self) -> Path:
        return folder_from("CLAUDE_CONFIG_DIR", Path.home() / ".claude")

    def _state_file(self) -> Path:
        return (self.folder() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"

    def memory_places(self) -> list[Path]:
        return [self.folder() / name for name in ("CLAUDE.md", "rules", "projects/*/memory")]

    def known_projects(self) -> list[str]:
        return Fields(json.loads(read_settings(self._state_file()) or "{}")).names("projects")

    def is_installed(self) -> bool:
        return super().is_installed() or self._state_file().exists()

    def edits(self, wiring: Wiring) -> list[Edit]:
        # One line, not `command` and `args`: an editor that borrows these hooks may run `command` alone.
        hook = {"type": "command", "command": wiring.hook_line(self.name), "timeout": HOOK_SECONDS}
        if sys.platform == "win32" and not wiring.line_for_any_shell(self.name):
            hook["shell"] = "powershell"  # or it would use Git Bash, where there is one
        return [
            JsonServer(self._state_file(), "mcpServers", {"type": "stdio", **wiring.server(), "alwaysLoad": True}),
            JsonHooks(self.folder() / "settings.json", (*COMMON_EVENTS, "PostToolUseFailure"), hook),
        ]

    def session_id(self, hook: Hook) -> str:
        return "" if any(name in hook.payload for name in _OTHERS_FIELDS) else hook.payload.text("session_id")

    def is_saved_output(self, path: Path) -> bool:
        if "tool-results" in path.parts:
            return path.is_relative_to(self.folder().resolve())
        is_a_tasks = path.suffix == ".output" and path.parent.name == "tasks"
        return is_a_tasks and any(part.startswith("claude") for part in path.parts)

    def events(self, hook: Hook, state: SessionState) -> Events:
        payload = hook.payload
        yield WorksIn(payload.text("cwd"), hook.variables.text("CLAUDE_PROJECT_DIR"))
        yield Runs(is_headless=hook.variables.text("CLAUDE_CODE_SESSION_ATTENDED") == "0")
        yield HasTranscript(payload.text("transcript_path"))
        timers = payload.parts("session_crons")
        if payload.text("tool_name") in _TIMER_TOOLS:
            timers.append(payload.part("tool_input"))
        yield from (TimerSet(timer.text("prompt")) for timer in timers)
        if hook.event in ("PreToolUse", "Stop"):
            yield from self.last_look(state, Fields(), scripts_are_own=False)
        yield from super().events(hook, state)

    def take_prompt(self, hook: Hook, state: SessionState) -> PromptEvents:
        whole = hook.payload.text("prompt")
        if state.is_from_a_timer(whole):
            yield Read(whole, SCHEDULED)
            return whole
        typed = yield from without_marked(whole, "<task-notification", "</task-notification", SUBAGENT_REPORT)
        for paste_id in _PASTE_ID.findall(typed)[:_ATTACHED_FILES]:
            if f"</pasted_content {paste_id}" in typed:
                typed = yield from without_marked(typed, f"<pasted_content {paste_id}", f"</pasted_content {paste_id}")
        typed = yield from without_marked(typed, "<pasted_content", "</pasted_content")
        if state.is_headless:
            # Piped input follows the prompt on a new line, unmarked.
            typed, _, piped = typed.strip().partition("\n")
            if piped:
                yield Read(piped, PIPED)
        for quoted, bare in _AT_FILE.findall(typed)[:_ATTACHED_FILES]:
            yield ReadFiles((quoted or bare.rstrip(".,;:!?)"),))
        yield Typed(typed, hook.payload.text("prompt_id"), whole)
        return typed

    def last_look(self, state: SessionState, meta: Fields, *, scripts_are_own: bool) -> Events:
        """A prompt from a timer looks typed to the hook. The transcript, written just after it, knows better."""
        transcript = transcripts.tail(state.transcript) if state.unconfirmed else b""
        for prompt in list(state.unconfirmed):
            if origin := _origin(transcript, prompt):
                # "sdk" is a run by a program, which the hook's environment has already told.
                sources = {"human": None, "sdk": None, "scheduled": SCHEDULED}
                yield NotTyped(prompt, sources.get(origin, SUBAGENT_REPORT))


def _origin(transcript: bytes, prompt: Prompt) -> str:
    # A message sent in mid-turn shares the turn's id, and has a row of its own.
    for row in transcripts.rows_with(transcript, b'"queued_command"'):
        if digest_of_prompt(row.part("attachment").text("prompt")) == prompt.digest:
            return row.part("attachment").part("origin").text("kind") or "unknown"
    turn = [row for row in transcripts.rows_with(transcript, b'"turnOrigin"') if row.text("promptId") == prompt.id]
    same = [row for row in turn if digest_of_prompt(row.part("message").text("content")) == prompt.digest]
    # The row may word the prompt differently. It still speaks against a prompt, but never for one.
    against = [row for row in turn if row.text("turnOrigin") not in ("human", "sdk")]
    return next((row.text("turnOrigin") for row in same + against), "")
