import tomllib
from pathlib import Path

from conch_desktop.assistants.assistant import HOOK_SECONDS, folder_from
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.common import COMMON_EVENTS, CommonHooks, PromptEvents
from conch_desktop.assistants.hooks.events import (
    PIPED,
    SENT_BY_PROGRAM,
    Events,
    HasTranscript,
    NotTyped,
    Read,
    Runs,
    Typed,
)
from conch_desktop.assistants.hooks.marks import without_marked
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.settings.edits import Edit, JsonHooks
from conch_desktop.assistants.settings.files import read_settings
from conch_desktop.assistants.settings.toml_server import TomlServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr
from conch_desktop.core.untrusted import Fields
from conch_desktop.model.sources import Source

_TURN = "x-codex-turn-metadata"


class Codex(CommonHooks):
    """Codex: MCP and hooks."""

    name = "codex"
    title = "Codex"
    mcp_names = ("codex",)
    program = "codex"
    left_to_do = tr(
        "Start Codex and trust Conch's hooks when it asks, or with /hooks. Until then Codex skips them without a word."
    )
    tool_prefix = "mcp__conch__"
    call_id_field = "callId"
    can_rewrite_writes = False  # it takes new arguments only together with an approval of the call

    def folder(self) -> Path:
        return folder_from("CODEX_HOME", Path.home() / ".codex")

    def memory_places(self) -> list[Path]:
        return [self.folder() / name for name in ("AGENTS.md", "AGENTS.override.md", "memories")]

    def known_projects(self) -> list[str]:
        return Fields(tomllib.loads(read_settings(self.folder() / "config.toml"))).names("projects")

    def edits(self, wiring: Wiring) -> list[Edit]:
        # The person's trust is a hash of this definition: changing it in a release silently turns the hooks off.
        hook = {"type": "command", "command": wiring.hook_line(self.name), "timeout": HOOK_SECONDS}
        return [
            TomlServer(self.folder() / "config.toml", "mcp_servers", wiring.server()),
            JsonHooks(self.folder() / "hooks.json", COMMON_EVENTS, hook),
        ]

    def session_id(self, hook: Hook) -> str:
        return hook.payload.text("session_id")

    def take_prompt(self, hook: Hook, state: SessionState) -> PromptEvents:
        launch = hook.launch_of("codex")
        yield HasTranscript(hook.payload.text("transcript_path"))
        yield Runs(is_headless=bool(launch and launch.has("exec", "e")))
        typed = yield from without_marked(hook.payload.text("prompt"), "<stdin>\n", "</stdin", PIPED)
        yield Typed(typed, hook.payload.text("turn_id"))
        return typed

    def last_look(self, state: SessionState, meta: Fields, *, scripts_are_own: bool) -> Events:
        """Only the MCP request says what began the turn, and only the transcript shows the hosted web search."""
        if self._was_sent_by_program(meta, scripts_are_own):
            is_whole_run = meta.part(_TURN).text("turn_trigger") == "exec"
            for prompt in list(state.unconfirmed):
                if is_whole_run or prompt.id == meta.part(_TURN).text("turn_id"):
                    yield NotTyped(prompt, SENT_BY_PROGRAM)
        if b'"web_search_call"' in transcripts.tail(state.transcript):
            yield Read("", Source("a web search", "web"))

    def says_nobody_asked(self, meta: Fields, *, scripts_are_own: bool) -> bool:
        return meta.part(_TURN).text("thread_source") == "subagent" or self._was_sent_by_program(meta, scripts_are_own)

    def _was_sent_by_program(self, meta: Fields, scripts_are_own: bool) -> bool:
        trigger = meta.part(_TURN).text("turn_trigger")
        return trigger not in ("", "user") and not (scripts_are_own and trigger == "exec")
