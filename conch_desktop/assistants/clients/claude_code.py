import json
import os
import re
from pathlib import Path

from conch_desktop.assistants.assistant import HOOK_SECONDS, HookRequest, Wiring, folder_from
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.common import COMMON_EVENTS, CommonHooks, is_from_an_editor
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import PIPED, SCHEDULED, Prompt, Session, digest_of_prompt
from conch_desktop.assistants.hooks.subagents import SUBAGENT_REPORT
from conch_desktop.assistants.settings.edits import Edit, JsonHooks, JsonServer
from conch_desktop.assistants.settings.files import read_settings
from conch_desktop.core.i18n import tr
from conch_desktop.core.untrusted import Fields

_TIMER_TOOLS = ("CronCreate", "ScheduleWakeup")
_AT_FILE = re.compile(r'(?<!\S)@(?:"([^"\n]{1,500})"|([^\s#]{1,500}))')
_PASTE_ID = re.compile(r'<pasted_content (id="\w{1,40}")')
_ATTACHED_FILES = 10


class ClaudeCode(CommonHooks):
    """Claude Code: MCP and hooks."""

    name = "claude-code"
    title = "Claude Code"
    mcp_names = ("claude-code",)
    program = "claude"
    left_to_do = tr("Start a new chat. When Claude Code asks whether it may use Conch's tools, let it stop asking.")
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
        return [
            JsonServer(self._state_file(), "mcpServers", {"type": "stdio", **wiring.server, "alwaysLoad": True}),
            JsonHooks(self.folder() / "settings.json", (*COMMON_EVENTS, "PostToolUseFailure"), hook),
        ]

    def session_id(self, hook: Hook) -> str:
        # VS Code and Copilot CLI stamp their payloads with the time; Claude Code never does.
        is_borrowed = is_from_an_editor(hook.payload) or "timestamp" in hook.payload
        return "" if is_borrowed else hook.payload.text("session_id")

    def report(self, hook: Hook, session: Session) -> HookRequest:
        payload = hook.payload
        session.work_in(payload.text("cwd"), hook.variables.text("CLAUDE_PROJECT_DIR"))
        session.state.is_headless = hook.variables.text("CLAUDE_CODE_SESSION_ATTENDED") == "0"
        session.state.transcript = payload.text("transcript_path")
        timers = payload.parts("session_crons")
        if payload.text("tool_name") in _TIMER_TOOLS:
            timers.append(payload.part("tool_input"))
        for timer in timers:
            session.note_timer(timer.text("prompt"))
        if hook.event in ("PreToolUse", "Stop"):
            self.settle(session, Fields())
        return super().report(hook, session)

    def take_prompt(self, hook: Hook, session: Session) -> str:
        whole = hook.payload.text("prompt")
        if session.is_from_a_timer(whole):
            session.read(whole, SCHEDULED)
            session.state.is_unprompted = True
            return whole
        typed = session.read_marked(whole, "<task-notification", "</task-notification", SUBAGENT_REPORT)
        for paste_id in _PASTE_ID.findall(typed)[:_ATTACHED_FILES]:
            if f"</pasted_content {paste_id}" in typed:
                typed = session.read_marked(typed, f"<pasted_content {paste_id}", f"</pasted_content {paste_id}")
        typed = session.read_marked(typed, "<pasted_content", "</pasted_content")
        if session.state.is_headless:
            # Piped input follows the prompt on a new line, unmarked.
            typed, _, piped = typed.strip().partition("\n")
            if piped:
                session.read(piped, PIPED)
        for quoted, bare in _AT_FILE.findall(typed)[:_ATTACHED_FILES]:
            session.read_attached(quoted or bare.rstrip(".,;:!?)"))
        session.hear(typed, hook.payload.text("prompt_id"), whole)
        return typed

    def settle(self, session: Session, meta: Fields) -> None:
        """A prompt from a timer looks typed to the hook. The transcript, written just after it, knows better."""
        transcript = transcripts.tail(session.state.transcript) if session.state.unconfirmed else b""
        for prompt in list(session.state.unconfirmed):
            origin = _origin(transcript, prompt)
            if origin:
                is_latest = prompt is session.state.unconfirmed[-1]
                session.state.unconfirmed.remove(prompt)
                # "sdk" is a run by a program, which the hook's environment has already told.
                if origin not in ("human", "sdk"):
                    session.disown(prompt, SCHEDULED if origin == "scheduled" else SUBAGENT_REPORT)
                    session.state.is_unprompted |= is_latest and origin == "scheduled"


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
