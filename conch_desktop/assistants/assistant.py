"""What Conch must know about one assistant. A client with MCP alone needs only the first half."""

import os
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from conch_desktop.assistants.hooks.events import CallsConch, Events, HookRequest, ToolEnded, UsesTool
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.settings.edits import Edit
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.identity import SERVER
from conch_desktop.core.untrusted import Fields
from conch_desktop.tool_guard.calls import Objection, Tool

HOOK_SECONDS = 5
CONCHS_TOOLS = ("remember", "recall", "forget")


HookReply = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Package:
    """An extension that the client installs itself, when it is handed the file."""

    path: Path
    content: bytes
    is_installed: bool
    how_to_remove: str


class Assistant(ABC):
    """An assistant that Conch can connect to: where its settings are, and what to add to them."""

    name: ClassVar[str]
    title: ClassVar[str]
    mcp_names: ClassVar[tuple[str, ...]]  # how the name in its MCP handshake begins
    program: ClassVar[str] = ""
    left_to_do: ClassVar[str] = ""
    project_places: ClassVar[tuple[str, ...]] = ()  # its rule and memory files in a project; a folder ends with "/"

    @abstractmethod
    def folder(self) -> Path:
        """Where its settings are."""

    @abstractmethod
    def edits(self, wiring: Wiring) -> list[Edit]: ...

    def package(self, wiring: Wiring) -> Package | None:
        return None

    def memory_places(self) -> list[Path]:
        """Its own memory, outside any project. `memory_files.places` says how these are read."""
        return []

    def known_projects(self) -> list[str]:
        """The folders that it has worked in, where its settings list them. Raises OSError or ValueError."""
        return []

    def own_folders(self) -> list[Path]:
        """Where it keeps its own material: memory, skills and plans."""
        return [self.folder(), Path.home() / ".agents"]

    def is_installed(self) -> bool:
        return self.folder().is_dir() or bool(self.program and shutil.which(self.program))


class HookedAssistant(Assistant):
    """An assistant whose hooks tell Conch what a chat typed and read."""

    tool_prefix: ClassVar[str]  # what it puts before the names of Conch's tools
    context_bytes: ClassVar[int] = 9000
    call_id_field: ClassVar[str] = ""  # in a request's `_meta`. Without one, the hook adds a ticket
    marks_mcp_tools: ClassVar[bool] = True
    roles: ClassVar[Mapping[str, str]] = {}  # of its tools that other clients don't have, by name
    hears_prompts: ClassVar[bool] = True
    hooks_are_optional: ClassVar[bool] = False  # so a call is suspect for lacking one only once they have been seen
    can_rewrite_calls: ClassVar[bool] = True  # so a hook can add a ticket
    can_rewrite_writes: ClassVar[bool] = True  # a hook can change what an edit writes, without approving it
    can_ask: ClassVar[bool] = False  # a hook can have it ask the person about a call

    @abstractmethod
    def session_id(self, hook: Hook) -> str:
        """Empty for a payload that isn't this client's: some editors run other clients' hooks."""

    @abstractmethod
    def events(self, hook: Hook, state: SessionState) -> Events:
        """What the payload says has happened. Each event is applied to `state` before the next is asked for."""

    def is_saved_output(self, path: Path) -> bool:
        """Whether the client puts a long result, or a background task's output, there for the model to read."""
        return False

    def parent_id(self, hook: Hook) -> str:
        """For a client that gives each subagent a session of its own."""
        return ""

    def context_reply(self, hook: Hook, block: str) -> HookReply:
        return {"hookSpecificOutput": {"hookEventName": hook.event, "additionalContext": block}}

    def rewrite_reply(self, hook: Hook, arguments: dict[str, Any]) -> HookReply:
        return {"hookSpecificOutput": {"hookEventName": hook.event, "updatedInput": arguments}}

    def partial_reply(self, hook: Hook, arguments: dict[str, Any], message: str) -> HookReply:
        """The call runs with other arguments, and the model is told so."""
        reply = self.rewrite_reply(hook, arguments)
        reply["hookSpecificOutput"]["additionalContext"] = message
        return reply

    def objection_reply(self, hook: Hook, objection: Objection) -> HookReply:
        decision = {"permissionDecision": "ask" if objection.asks else "deny"}
        about = {"hookEventName": hook.event, "permissionDecisionReason": objection.message}
        return {"hookSpecificOutput": decision | about}

    def last_look(self, state: SessionState, meta: Fields, *, scripts_are_own: bool) -> Events:
        """What only a transcript or an MCP request's `_meta` shows, just before a chat's evidence is used."""
        yield from ()

    def says_nobody_asked(self, meta: Fields, *, scripts_are_own: bool) -> bool:
        """Whether an MCP request itself shows a subagent or an unattended run."""
        return False

    def before_tool(self, tool: Tool, *, by_subagent: bool) -> HookRequest:
        if name := self.conchs_tool(tool):
            return CallsConch(Tool(name, tool.arguments, SERVER, tool.call_id), by_subagent)
        return UsesTool(tool, by_subagent)

    def after_tool(self, tool: Tool, result: str) -> Events:
        if not self.conchs_tool(tool):
            yield ToolEnded(tool, result)

    def conchs_tool(self, tool: Tool) -> str:
        name = tool.name.removeprefix(self.tool_prefix)
        return name if name != tool.name and name in CONCHS_TOOLS and tool.server in ("", SERVER) else ""


def folder_from(variable: str, default: Path) -> Path:
    return Path(os.environ[variable]).expanduser().absolute() if os.environ.get(variable) else default


def applications_folder() -> Path:
    """Where desktop applications keep their settings."""
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return folder_from("APPDATA", Path.home() / "AppData" / "Roaming")
    return folder_from("XDG_CONFIG_HOME", Path.home() / ".config")
