"""A tool call in terms that are common to every client, and what may be said against it."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from conch_desktop.core.strings import digest
from conch_desktop.core.untrusted import Fields
from conch_desktop.guard.evidence import Evidence
from conch_desktop.model.sources import Source
from conch_desktop.tool_guard.paths import spelled_path


def roles_from(names_by_role: Mapping[str, str]) -> dict[str, str]:
    return {name: role for role, names in names_by_role.items() for name in names.split()}


# Built-in tools that many clients have, by their name in lower case without underscores.
_FILE_TOOLS = "read readfile readmanyfiles view viewimage notebookread grep grepsearch searchfilecontent rg glob ls"
_ROLES = roles_from(
    {
        "files": f"{_FILE_TOOLS} list listdir listdirectory lsp",
        "shell": "bash shell powershell runshellcommand execcommand shellcommand localshell monitor",
        "more output": "writestdin readbash writebash readpowershell readbackgroundoutput bashoutput",
        "fetch": "webfetch fetch",
        "search": "websearch googlewebsearch codesearch",
        "agent": "agent task invokeagent spawnagent",
        "report": "waitagent wait taskoutput readagent sendmessage sendinput",
        "own": "skill activateskill slashcommand getinternaldocs listagents teamcreate teamdelete taskstop closeagent",
        # These answer with the model's own words, or with none.
        "silent": """write writefile create edit multiedit notebookedit replace applypatch patch todowrite todoread
            writetodos updatetodo updateplan updatetopic taskcreate taskupdate tasklist taskget enterplanmode
            exitplanmode toolsearch croncreate crondelete cronlist schedulewakeup reportintent askuserquestion
            askuser strreplaceeditor strreplace insert question completetask sql""",
    }
)
PATH_FIELDS = ("file_path", "filePath", "absolute_path", "notebook_path", "path", "dir_path", "directory")


@dataclass(frozen=True, slots=True)
class Tool:
    """A tool, with the arguments that it is called with."""

    name: str
    arguments: Fields
    server: str = ""  # its MCP server, where the client says
    call_id: str = ""
    own_role: str = ""  # where its client's adapter knows better than the table of common names

    @property
    def role(self) -> str:
        return "" if self.server else self.own_role or _ROLES.get(self.name.lower().replace("_", ""), "")


def command_of(arguments: Fields) -> str:
    words = [str(word.untrusted) for word in arguments.parts("command")]
    is_script = len(words) == 3 and words[1] in ("-c", "-lc")
    return arguments.text("command", "cmd") or (words[2] if is_script else shlex.join(words))


def folder_of(arguments: Fields, present: str) -> str:
    """Where a command runs."""
    return str(spelled_path(arguments.text("workdir", "cwd", "dir_path", "directory"), present))


@dataclass(slots=True)
class LeakApprovals:
    """The memories and places that the person has agreed to at one chat's own prompts."""

    approved: set[tuple[str, str]] = field(default_factory=set)
    asked: tuple[str, set[tuple[str, str]]] | None = None  # a digest of the last call that they were asked about

    def note_asking(self, tool: Tool, about: set[tuple[str, str]]) -> None:
        self.asked = (digest(repr(tool.arguments)), about)

    def note_that_it_ran(self, tool: Tool) -> None:
        """A call that they were asked about runs only if they said yes."""
        if self.asked and self.asked[0] == digest(repr(tool.arguments)):
            self.approved |= self.asked[1]


@dataclass(frozen=True, slots=True)
class CallingClient:
    """What the guard must know of the assistant that makes a call."""

    name: str
    marks_mcp_tools: bool
    can_rewrite_writes: bool
    can_ask: bool


@dataclass(frozen=True, slots=True)
class ChatContext:
    """What the guard must know of the chat in which a call is made."""

    name: str
    root: str  # its project's folder
    folder: str  # its current one
    approvals: LeakApprovals
    # These two read files, so they are called only when their answers matter.
    is_attended: Callable[[], bool]  # it also brings the chat's evidence up to date
    source_of: Callable[[Tool], Source | None]


@dataclass(frozen=True, slots=True)
class Call:
    """A tool call that is about to run."""

    tool: Tool
    client: CallingClient
    chat: ChatContext
    by_subagent: bool
    is_whole: bool  # the hook didn't have to shorten it

    @property
    def attended(self) -> bool:
        return self.chat.is_attended() and not self.by_subagent

    def outside_sources(self, evidence: Evidence) -> list[Source]:
        """Those of its chat, and the one that this very call would fetch."""
        own = self.chat.source_of(self.tool)
        return [*evidence.outside_sources, *([own] if own and own.kind == "web" else [])]


@dataclass(frozen=True, slots=True)
class Objection:
    """A reason not to run a tool call as it is. With `asks` the person decides, at the client's own prompt."""

    message: str
    asks: bool = False
    instead: dict[str, Any] | None = None  # the arguments with which it may run
