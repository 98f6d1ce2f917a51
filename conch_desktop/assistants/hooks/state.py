"""What a chat's hooks have told so far."""

from dataclasses import dataclass, field

from conch_desktop.assistants.hooks.sources import COMMAND_OUTPUT
from conch_desktop.assistants.hooks.subagents import Subagents
from conch_desktop.core.strings import digest
from conch_desktop.model.sources import Source
from conch_desktop.tool_guard.calls import LeakApprovals


@dataclass(frozen=True, slots=True)
class Prompt:
    """Counted as typed, until the client shows that it wasn't."""

    id: str
    digest: str  # of its beginning, as the client has it
    at: float


@dataclass(slots=True)
class SessionState:
    """It is kept with the chat's evidence, and has none of its words. Adapters read it, and only events change it."""

    root: str = ""  # the project's folder
    folder: str = ""  # the current one
    parent: str = ""  # for a subagent with a session of its own: the chat that it reports to
    subagents: Subagents = field(default_factory=Subagents)
    is_headless: bool = False
    is_unprompted: bool = False  # this turn was begun by a timer or a program
    open_subagents: int = 0
    awaiting_their_task: int = 0  # of those
    expects_command: bool = False
    knows_of_the_lock: bool = False
    transcript: str = ""
    approvals: LeakApprovals = field(default_factory=LeakApprovals)
    downloads: list[tuple[str, Source]] = field(default_factory=list)  # saved in the project, but not its own
    maybe_running: Source = COMMAND_OUTPUT  # the last command that read from outside
    latest_outside: Source | None = None
    unconfirmed: list[Prompt] = field(default_factory=list)
    scheduled: list[str] = field(default_factory=list)  # digests of the prompts that the model set a timer for

    def is_from_a_timer(self, prompt: str) -> bool:
        return digest(prompt.strip()) in self.scheduled


def digest_of_prompt(prompt: str) -> str:
    return digest(prompt[:2000])
