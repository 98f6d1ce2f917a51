import json
from pathlib import Path

from conch_desktop.assistants.assistant import HOOK_SECONDS, HookReply, Wiring, folder_from
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.common import COMMON_EVENTS, CommonHooks, is_from_an_editor
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import Session
from conch_desktop.assistants.settings.edits import Edit, JsonServer, OwnFile
from conch_desktop.core.i18n import tr


class CopilotCli(CommonHooks):
    """Copilot CLI: MCP and hooks."""

    name = "copilot-cli"
    title = "Copilot CLI"
    mcp_names = ("copilot-cli",)
    program = "copilot"
    left_to_do = tr("Start a new chat. When Copilot asks whether it may use Conch's tools, let it stop asking.")
    tool_prefix = "conch-"
    context_bytes = 28_000
    marks_mcp_tools = False

    def folder(self) -> Path:
        return folder_from("COPILOT_HOME", Path.home() / ".copilot")

    def memory_places(self) -> list[Path]:
        return [self.folder() / "copilot-instructions.md"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        lines = {
            "bash": wiring.hook_line_if_installed(self.name, "sh"),
            "powershell": wiring.hook_line_if_installed(self.name, "powershell"),
        }
        hook = {"type": "command", **lines, "timeoutSec": HOOK_SECONDS}
        hooks = {"version": 1, "hooks": {event: [hook] for event in (*COMMON_EVENTS, "PostToolUseFailure")}}
        server = {"type": "stdio", **wiring.server, "tools": ["*"]}
        return [
            JsonServer(self.folder() / "mcp-config.json", "mcpServers", server),
            OwnFile(self.folder() / "hooks" / "conch.json", json.dumps(hooks, indent=2, ensure_ascii=False) + "\n"),
        ]

    def session_id(self, hook: Hook) -> str:
        payload = hook.payload
        # VS Code reads the same folder of hooks. It has call ids and its own transcripts, and Copilot CLI has neither.
        is_vs_code = "COPILOT_CLI" not in hook.variables and (
            "VSCODE_PID" in hook.variables
            or "tool_use_id" in payload
            or "session-state" not in (payload.text("transcript_path") or "session-state")
        )
        return "" if is_vs_code or is_from_an_editor(payload) else payload.text("session_id")

    def parent_id(self, hook: Hook) -> str:
        return hook.payload.text("parent_agent_id")

    def take_prompt(self, hook: Hook, session: Session) -> str:
        launch = hook.launch_of("copilot")
        session.state.is_headless = bool(launch and launch.is_headless)
        session.answer(_last_answer(session.state.transcript))
        session.state.transcript = ""
        session.hear(hook.payload.text("prompt"))
        return hook.payload.text("prompt")

    def take_stop(self, hook: Hook, session: Session) -> None:
        """This hook has no words, and the transcript has them only a moment later, so the next prompt reads them."""
        session.state.transcript = hook.payload.text("transcript_path")

    def context_reply(self, hook: Hook, block: str) -> HookReply:
        return {**super().context_reply(hook, block), "additionalContext": block}


def _last_answer(transcript: str) -> str:
    rows = transcripts.rows_with(transcripts.tail(transcript), b'"assistant.message"')
    return next((row.part("data").text("content") for row in rows if row.text("type") == "assistant.message"), "")
