"""What Conch must know about one assistant. A client with MCP alone needs only the first half."""

import os
import shlex
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import Session
from conch_desktop.assistants.settings.edits import Edit
from conch_desktop.bridge.launcher import own_command, quick_hook_command
from conch_desktop.core.identity import SERVER
from conch_desktop.core.untrusted import Fields
from conch_desktop.tool_guard.calls import Objection, Tool

HOOK_SECONDS = 5
CONCHS_TOOLS = ("remember", "recall", "forget")


@dataclass(frozen=True, slots=True)
class Wiring:
    """The commands that go in a client's settings. They name Conch's folder, so they need no environment."""

    home: str
    program: tuple[str, ...]
    quick_hook: tuple[str, ...] = ()  # the hook's own file, with a Python that starts quickly

    @classmethod
    def of_this_conch(cls, home: str) -> "Wiring":
        return cls(home, tuple(own_command()), tuple(quick_hook_command()))

    @property
    def mcp(self) -> list[str]:
        return [*self.program, "mcp", "--home", self.home]

    @property
    def server(self) -> dict[str, Any]:
        return {"command": self.mcp[0], "args": self.mcp[1:]}

    def hook(self, client: str) -> list[str]:
        return [*self.program, "hook", client, "--home", self.home]

    def quickest_hook(self, client: str) -> list[str]:
        return [*self.quick_hook, client, "--home", self.home] if self.quick_hook else self.hook(client)

    def hook_line(self, client: str, windows_shell: str = "sh") -> str:
        if sys.platform == "win32":
            return quoted(self.hook(client), windows_shell)
        return self.hook_line_if_installed(client, "sh")

    def hook_line_if_installed(self, client: str, shell: str) -> str:
        """Some clients take a hook that fails for a refusal, and so would stop working once Conch was removed."""
        line = quoted(self.hook(client), shell)
        if shell == "powershell":
            return f"if (Test-Path -LiteralPath {_powershell_string(self.program[0])}) {{ {line} }}"
        usual = f"test -e {shlex.quote(self.program[0])} || exit 0; exec {line}"
        if not self.quick_hook:
            return usual
        # The hook's own file moves when Conch is installed again under a newer Python, and the command doesn't.
        return f"test -e {shlex.quote(self.quick_hook[-1])} && exec {shlex.join(self.quickest_hook(client))}; {usual}"


def quoted(command: list[str], shell: str) -> str:
    if shell == "powershell":
        return "& " + " ".join(
            word if word.replace("-", "").isalnum() else _powershell_string(word) for word in command
        )
    return subprocess.list2cmdline(command) if shell == "cmd" else shlex.join(command)


def _powershell_string(text: str) -> str:
    # PowerShell ends a string at a curly quote too.
    return "'" + "".join(2 * each if each in "'\u2018\u2019\u201a\u201b" else each for each in text) + "'"


@dataclass(frozen=True, slots=True)
class WantsContext:
    """A hook's report that memories can be added to the chat now."""

    query: str = ""


@dataclass(frozen=True, slots=True)
class CallsConch:
    """A hook's report that the model is about to call one of Conch's own tools."""

    tool: Tool
    by_subagent: bool


@dataclass(frozen=True, slots=True)
class UsesTool:
    """A hook's report that the model is about to call some other tool."""

    tool: Tool
    by_subagent: bool


HookRequest = WantsContext | CallsConch | UsesTool | None
HookReply = dict[str, Any]


class Assistant(ABC):
    """An assistant that Conch can connect to: where its settings are, and what to add to them."""

    name: ClassVar[str]
    title: ClassVar[str]
    mcp_names: ClassVar[tuple[str, ...]]  # how the name in its MCP handshake begins
    program: ClassVar[str] = ""
    left_to_do: ClassVar[str] = ""

    @abstractmethod
    def folder(self) -> Path:
        """Where its settings are."""

    @abstractmethod
    def edits(self, wiring: Wiring) -> list[Edit]: ...

    def memory_places(self) -> list[Path]:
        """Its own memory, outside any project. `notes.places` says how these are read."""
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
    can_rewrite_writes: ClassVar[bool] = True  # a hook can change what an edit writes, without approving it
    can_ask: ClassVar[bool] = False  # a hook can have it ask the person about a call

    @abstractmethod
    def session_id(self, hook: Hook) -> str:
        """Empty for a payload that isn't this client's: some editors run other clients' hooks."""

    @abstractmethod
    def report(self, hook: Hook, session: Session) -> HookRequest:
        """Tells `session` what happened, and says what the client needs in return."""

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

    def settle(self, session: Session, meta: Fields) -> None:
        """A last look before a chat's evidence is used, with the MCP request's `_meta`."""

    def says_nobody_asked(self, meta: Fields, *, scripts_are_own: bool) -> bool:
        """Whether an MCP request itself shows a subagent or an unattended run."""
        return False

    def before_tool(self, tool: Tool, *, by_subagent: bool) -> HookRequest:
        if name := self.conchs_tool(tool):
            return CallsConch(Tool(name, tool.arguments, SERVER, tool.call_id), by_subagent)
        return UsesTool(tool, by_subagent)

    def after_tool(self, tool: Tool, session: Session, result: str) -> None:
        if not self.conchs_tool(tool):
            session.end_tool(tool, result)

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
