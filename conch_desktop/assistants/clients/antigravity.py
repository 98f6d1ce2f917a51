import shutil
from pathlib import Path
from typing import ClassVar

from conch_desktop.assistants.assistant import HOOK_SECONDS, HookedAssistant, HookReply
from conch_desktop.assistants.hooks.events import Cleared, Events, ReadFiles, WantsContext, WorksIn
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr
from conch_desktop.core.identity import SERVER
from conch_desktop.core.untrusted import Fields
from conch_desktop.tool_guard.calls import Objection, Tool, roles_from

# Its tools' arguments, under the names that other clients give them.
_USUAL_NAMES = {
    "TargetFile": "file_path",
    "AbsolutePath": "file_path",
    "DirectoryPath": "path",
    "SearchPath": "path",
    "SearchDirectory": "path",
    "CodeContent": "content",
    "TargetContent": "old_string",
    "ReplacementContent": "new_string",
    "ReplacementChunks": "edits",
    "CommandLine": "command",
    "Cwd": "workdir",
    "Url": "url",
}


class Antigravity(HookedAssistant):
    """Antigravity: MCP, and hooks that have no prompts and no results. It shares ~/.gemini with Gemini CLI."""

    name = "antigravity"
    title = "Antigravity"
    mcp_names = ("antigravity", "agy")
    program = "agy"
    left_to_do = tr("Restart Antigravity, and start a chat.")
    project_places = (".agent/rules/", ".agents/rules/")
    tool_prefix = "mcp_conch_"
    hears_prompts = can_rewrite_calls = can_rewrite_writes = False
    roles: ClassVar = roles_from(
        {
            "files": "view_file find_by_name",
            "shell": "run_command",
            "fetch": "read_url_content",
            "search": "search_web",
            "silent": "write_to_file replace_file_content multi_replace_file_content",
        }
    )

    def folder(self) -> Path:
        return Path.home() / ".gemini" / "config"

    def is_installed(self) -> bool:
        return any(self.folder().parent.glob("antigravity*")) or any(map(shutil.which, (self.program, self.name)))

    def own_folders(self) -> list[Path]:
        return [*super().own_folders(), *self.folder().parent.glob("antigravity*")]

    def memory_places(self) -> list[Path]:
        return [self.folder().parent / "GEMINI.md", self.folder() / "rules"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        hook = {"type": "command", "command": wiring.hook_line(self.name), "timeout": HOOK_SECONDS}
        hooks = {"PreInvocation": [hook], "PreToolUse": [{"matcher": "*", "hooks": [hook]}]}
        return [
            JsonServer(self.folder() / "mcp_config.json", "mcpServers", wiring.server("--client", self.name)),
            JsonServer(self.folder() / "hooks.json", "", hooks),
        ]

    def session_id(self, hook: Hook) -> str:
        return hook.payload.text("conversationId")

    def events(self, hook: Hook, state: SessionState) -> Events:
        """A payload doesn't name its event."""
        payload = hook.payload
        yield WorksIn(next((str(each.untrusted) for each in payload.parts("workspacePaths")), ""))
        if payload.part("toolCall").text("name"):
            tool = self._tool(payload.part("toolCall"))
            if tool.name == "view_file":
                yield ReadFiles((tool.arguments.text("file_path"),))
            yield self.before_tool(tool, by_subagent=False)
        else:
            if payload.raw("invocationNum") == 0:  # what was given in an earlier turn is gone
                yield Cleared()
            yield WantsContext()

    def context_reply(self, hook: Hook, block: str) -> HookReply:
        return {"injectSteps": [{"ephemeralMessage": block}]}

    def objection_reply(self, hook: Hook, objection: Objection) -> HookReply:
        return {"decision": "deny", "reason": objection.message}

    def _tool(self, call: Fields) -> Tool:
        name, given = call.text("name"), call.part("args")
        if server := given.text("ServerName"):
            prefix = self.tool_prefix if server == SERVER else ""
            return Tool(prefix + given.text("ToolName"), given.part("Arguments"), server)
        arguments = _renamed(given)
        if "edits" in arguments:
            arguments["edits"] = list(map(_renamed, given.parts("ReplacementChunks")))
        is_anothers = name.startswith("mcp_") and not name.startswith(self.tool_prefix)
        return Tool(name, Fields(arguments), name.split("_")[1] if is_anothers else "", "", self.roles.get(name, ""))


def _renamed(arguments: Fields) -> dict[str, object]:
    return {_USUAL_NAMES.get(name, name): value for name, value in arguments.as_dict().items()}
