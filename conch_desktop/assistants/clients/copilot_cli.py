import json
import shutil
from pathlib import Path

from conch_desktop.assistants.assistant import HOOK_SECONDS, HookReply, folder_from
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.common import COMMON_EVENTS, CommonHooks, PromptEvents
from conch_desktop.assistants.hooks.events import (
    Answered,
    Events,
    HasTranscript,
    Runs,
    Typed,
)
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.settings.edits import Edit, JsonServer, OwnFile
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr


class CopilotCli(CommonHooks):
    """Copilot CLI: MCP and hooks."""

    name = "copilot-cli"
    title = "Copilot CLI"
    mcp_names = ("copilot-cli",)
    program = "copilot"
    left_to_do = tr("Start a new chat. When Copilot asks whether it may use Conch's tools, always allow that.")
    project_places = (".github/copilot-instructions.md", ".github/instructions/")
    tool_prefix = "conch-"
    context_bytes = 28_000
    marks_mcp_tools = False

    def folder(self) -> Path:
        return folder_from("COPILOT_HOME", Path.home() / ".copilot")

    def memory_places(self) -> list[Path]:
        return [self.folder() / name for name in ("copilot-instructions.md", "instructions")]

    def is_installed(self) -> bool:
        """VS Code keeps its hooks and instructions in the same folder."""
        own = (
            each for each in self.folder().glob("*") if each.name not in ("hooks", "instructions", "agents", "skills")
        )
        return any(own) or bool(shutil.which(self.program))

    def edits(self, wiring: Wiring) -> list[Edit]:
        lines = {"bash": wiring.sh_line(self.name), "powershell": wiring.powershell_line(self.name)}
        hook = {"type": "command", **lines, "timeoutSec": HOOK_SECONDS}
        hooks = {"version": 1, "hooks": {event: [hook] for event in (*COMMON_EVENTS, "PostToolUseFailure")}}
        server = {"type": "stdio", **wiring.server(), "tools": ["*"]}
        return [
            JsonServer(self.folder() / "mcp-config.json", "mcpServers", server),
            OwnFile(self.folder() / "hooks" / "conch.json", json.dumps(hooks, indent=2, ensure_ascii=False) + "\n"),
        ]

    def session_id(self, hook: Hook) -> str:
        payload = hook.payload
        # VS Code reads the same folder of hooks. It has call ids and its own transcripts, and Copilot CLI has neither.
        transcript = payload.text("transcript_path") or "session-state"
        is_vs_code = "COPILOT_CLI" not in hook.variables and (
            "tool_use_id" in payload or "session-state" not in transcript or "cwd" not in payload
        )
        is_anothers = is_vs_code or "conversation_id" in payload or "hookEventName" in payload
        return "" if is_anothers else payload.text("session_id")

    def parent_id(self, hook: Hook) -> str:
        return hook.payload.text("parent_agent_id")

    def take_prompt(self, hook: Hook, state: SessionState) -> PromptEvents:
        launch = hook.launch_of("copilot")
        yield Runs(is_headless=bool(launch and launch.is_headless))
        yield Answered(transcripts.last_message(state.transcript, "assistant.message"))
        yield HasTranscript("")
        yield Typed(hook.payload.text("prompt"))
        return hook.payload.text("prompt")

    def take_stop(self, hook: Hook, state: SessionState) -> Events:
        """This hook has no words, and the transcript has them only a moment later, so the next prompt reads them."""
        yield HasTranscript(hook.payload.text("transcript_path"))

    def context_reply(self, hook: Hook, block: str) -> HookReply:
        return {**super().context_reply(hook, block), "additionalContext": block}
