import base64
import json
import re
import shlex
import sys
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from conch_desktop.assistants.assistant import HOOK_SECONDS, applications_folder, folder_from
from conch_desktop.assistants.hooks import transcripts
from conch_desktop.assistants.hooks.common import COMMON_EVENTS, CommonHooks, PromptEvents
from conch_desktop.assistants.hooks.events import (
    Answered,
    Events,
    FromSubagent,
    HasTranscript,
    Read,
    ReadFiles,
    SubagentsAtWork,
    Typed,
)
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.settings.edits import Edit, JsonServer, OwnFile
from conch_desktop.assistants.settings.files import read_settings
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr
from conch_desktop.core.untrusted import Fields
from conch_desktop.tool_guard.calls import Tool, roles_from

_PRODUCTS = ("Code", "Code - Insiders", "VSCodium", "Code - OSS")
_FLATPAKS = ("com.visualstudio.code", "com.visualstudio.code.insiders", "com.vscodium.codium")
_LEAVE_THE_FLATPAK = ("flatpak-spawn", "--host")
_MEMORIES = "memory-tool/memories"
_OWN_MEMORIES = f"globalStorage/github.copilot-chat/{_MEMORIES}"
_WORKSPACES_MEMORIES = f"workspaceStorage/*/GitHub.copilot-chat/{_MEMORIES}"
# VS Code sends a background command's output as a prompt, joined to any others that were queued. Its end is unmarked.
_NOTIFICATION = re.compile(r"\[Terminal \S+ notification: .*", re.DOTALL)


class VsCode(CommonHooks):
    """VS Code and its other builds: MCP in every profile, and hooks."""

    name = "vscode"
    title = "VS Code"
    mcp_names = ("visual studio code", "vscode", "vscodium", "code-server", "code - ")
    program = "code"
    hooks_are_optional = True
    left_to_do = tr("Reload VS Code, start a chat in agent mode, and trust the Conch server when it asks.")
    tool_prefix = "mcp_conch_"
    context_bytes = 28_000
    can_rewrite_writes = False  # its memory tool's paths aren't those that the guard judges
    can_ask = True
    roles: ClassVar = roles_from(
        {
            "files": "file_search semantic_search get_errors get_changed_files read_project_structure test_search",
            "shell": "run_in_terminal send_to_terminal create_and_run_task",
            "more output": "get_terminal_output get_task_output terminal_last_command terminal_selection",
            "fetch": "fetch_webpage",
            "agent": "runSubagent search_subagent explore_subagent execution_subagent",
            "silent": """create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file
                create_directory manage_todo_list vscode_askQuestions""",
        }
    )

    def folder(self) -> Path:
        return next(iter(self._installed()), self._user_folders()[0])

    def is_installed(self) -> bool:
        return bool(self._installed()) or super().is_installed()

    def memory_places(self) -> list[Path]:
        places = (_OWN_MEMORIES, _WORKSPACES_MEMORIES, "prompts", "profiles/*/prompts")
        return [user / place for user in self._installed() or [self.folder()] for place in places]

    def own_folders(self) -> list[Path]:
        return [*self._installed(), Path.home() / ".agents", Path.home() / ".copilot"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        line = wiring.own_shells_line(self.name)
        if any(map(_is_a_flatpaks, self._installed())):
            line = f"test -e /.flatpak-info && exec {shlex.join([*_LEAVE_THE_FLATPAK, 'sh', '-c', line])}; {line}"
        hook = {"type": "command", "command": line, "timeout": HOOK_SECONDS}
        hooks = {event: [hook] for event in (*COMMON_EVENTS, "SubagentStart", "SubagentStop")}
        # Every build and profile reads this one folder of hooks.
        hooks_file = Path.home() / ".copilot" / "hooks" / "conch-vscode.json"
        servers = (
            JsonServer(profile / "mcp.json", "servers", _server(wiring, user))
            for user in self._installed() or [self.folder()]
            for profile in _profiles(user)
        )
        return [*servers, OwnFile(hooks_file, json.dumps({"hooks": hooks}, indent=2, ensure_ascii=False) + "\n")]

    def session_id(self, hook: Hook) -> str:
        """Copilot CLI reads the same folder of hooks. It has no call ids, and keeps its transcripts elsewhere."""
        payload = hook.payload
        # A window with no folder open names neither a transcript nor a folder, and Copilot CLI always names a folder.
        has_own_fields = "timestamp" in payload and ("tool_use_id" in payload or "cwd" not in payload)
        is_own = has_own_fields or "copilot-chat" in payload.text("transcript_path").lower()
        return payload.text("session_id") if is_own else ""

    def events(self, hook: Hook, state: SessionState) -> Events:
        """Nothing marks a subagent's hooks but the two around them. Its task arrives as the next prompt."""
        at_work, awaiting = state.open_subagents, state.awaiting_their_task
        if hook.event == "UserPromptSubmit" and _NOTIFICATION.match(hook.payload.text("prompt")):
            yield Read(hook.payload.text("prompt"), state.maybe_running)
            return
        if hook.event == "SubagentStart":
            yield SubagentsAtWork(at_work + 1, awaiting + 1)
        elif hook.event == "SubagentStop":
            yield SubagentsAtWork(max(0, at_work - 1), min(awaiting, max(0, at_work - 1)))
        elif hook.event == "Stop" or (hook.event == "UserPromptSubmit" and not awaiting):
            yield SubagentsAtWork(0)  # one that was cancelled never says that it stopped
        elif at_work and self.tool_of(hook).role != "agent":
            yield FromSubagent("unnamed")
        yield from super().events(hook, state)
        if hook.event == "UserPromptSubmit" and awaiting:
            yield SubagentsAtWork(at_work, awaiting - 1)

    def is_a_subagents(self, hook: Hook, state: SessionState) -> bool:
        return state.open_subagents > 0

    def take_prompt(self, hook: Hook, state: SessionState) -> PromptEvents:
        yield Answered(transcripts.last_message(state.transcript, "assistant.message"))
        yield HasTranscript("")
        typed = hook.payload.text("prompt")
        if notification := _NOTIFICATION.search(typed):
            typed = typed[: notification.start()]
            yield Read(notification[0], state.maybe_running)
        yield Typed(typed)
        return typed

    def take_stop(self, hook: Hook, state: SessionState) -> Events:
        """This hook has no words, so the next prompt reads them from the transcript."""
        yield HasTranscript(hook.payload.text("transcript_path"))

    def tool_of(self, hook: Hook) -> Tool:
        name, given = hook.payload.text("tool_name"), hook.payload.part("tool_input")
        if name == "memory":
            return self._memory_tool(given, hook)
        arguments = given.as_dict()
        if name == "insert_edit_into_file":  # the lines to add, among comments that stand for the rest
            arguments = {"filePath": given.text("filePath"), "oldString": "", "newString": given.text("code")}
        elif name == "create_and_run_task":
            task = given.part("task")
            words = shlex.join(str(word.untrusted) for word in task.parts("args"))
            arguments = {"command": f"{task.text('command')} {words}", "cwd": given.text("workspaceFolder")}
        elif name == "fetch_webpage":
            arguments = {**arguments, "url": " ".join(str(url.untrusted) for url in given.parts("urls"))}
        server = name.removeprefix("mcp_").partition("_")[0] if name.startswith("mcp_") else ""
        return Tool(name, Fields(arguments), server, hook.payload.text("tool_use_id"), self.roles.get(name, ""))

    def after_tool(self, tool: Tool, result: str) -> Events:
        if tool.name == "read_file" and not result:
            yield ReadFiles((tool.arguments.text("filePath"),))
        else:
            yield from super().after_tool(tool, result)

    def _memory_tool(self, given: Fields, hook: Hook) -> Tool:
        """As a tool that reads or edits the real file."""
        if given.text("command") == "rename":
            old, new = (
                self._memory_file(path, hook) for path in (given.text("old_path", "path"), given.text("new_path"))
            )
            return Tool("memory", Fields({"source": old, "destination": new}))
        arguments = Fields(given.with_field("path", self._memory_file(given.text("path"), hook)))
        return Tool("memory", arguments, own_role="files" if given.text("command") == "view" else "silent")

    def _memory_file(self, path: str, hook: Hook) -> str:
        """Where a path under /memories/ really is."""
        parts, above = PurePosixPath(path).parts[2:], Path(hook.payload.text("transcript_path")).parents
        storage = next((each for each in above if each.name == "GitHub.copilot-chat"), None)
        if storage and f"{path}/".startswith("/memories/repo/"):
            return str(Path(storage, _MEMORIES, *parts))
        if storage and f"{path}/".startswith("/memories/session/"):
            chat = base64.urlsafe_b64encode(self.session_id(hook).encode(errors="replace")).decode().rstrip("=")
            return str(Path(storage, _MEMORIES, chat, *parts[1:]))
        user = next((each for each in above if each.name == "User"), self.folder())
        return str(Path(user, _OWN_MEMORIES, *parts))

    def _user_folders(self) -> list[Path]:
        folders = [applications_folder() / product for product in _PRODUCTS]
        if sys.platform == "linux":
            folders += (Path.home() / ".var/app" / app / "config" / each for app in _FLATPAKS for each in _PRODUCTS)
            folders.append(folder_from("XDG_DATA_HOME", Path.home() / ".local/share") / "code-server")
        return [folder / "User" for folder in folders]

    def _installed(self) -> list[Path]:
        return [folder for folder in self._user_folders() if folder.is_dir()]


def _is_a_flatpaks(user: Path) -> bool:
    return user.is_relative_to(Path.home() / ".var/app")


def _profiles(user: Path) -> list[Path]:
    """The default one, and each other that has MCP servers of its own."""
    try:
        listed = Fields(json.loads(read_settings(user / "globalStorage" / "storage.json") or "{}"))
    except (OSError, ValueError, RecursionError):
        listed = Fields()
    sharing = {
        each.text("location") for each in listed.parts("userDataProfiles") if each.part("useDefaultFlags").raw("mcp")
    }
    return [user, *sorted(each for each in user.glob("profiles/*") if each.is_dir() and each.name not in sharing)]


def _server(wiring: Wiring, user: Path) -> dict[str, Any]:
    """Settings Sync copies this to computers where the home folder has another path."""
    home = str(Path.home())
    words = [
        "${userHome}" + word.removeprefix(home) if Path(word).is_relative_to(home) else word for word in wiring.mcp
    ]
    command, *arguments = [*_LEAVE_THE_FLATPAK, *words] if _is_a_flatpaks(user) else words
    return {"type": "stdio", "command": command, "args": arguments}
