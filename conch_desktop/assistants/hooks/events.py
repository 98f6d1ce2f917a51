"""What happens in a chat, in terms common to every client. An adapter turns each payload into some of these."""

from collections.abc import Iterator
from dataclasses import dataclass

from conch_desktop.assistants.hooks.state import Prompt
from conch_desktop.model.sources import Source
from conch_desktop.tool_guard.calls import Tool

PIPED = Source("text piped into the chat", "pasted")
SCHEDULED = Source("a prompt that the assistant scheduled", "pasted")
SENT_BY_PROGRAM = Source("a prompt that a program sent", "pasted")
COMMAND_BODY = Source("a command's own text", "assistant")


@dataclass(frozen=True, slots=True)
class WorksIn:
    """The chat's present folder. Its project is where it began."""

    folder: str
    started_in: str = ""


@dataclass(frozen=True, slots=True)
class Runs:
    """Whether a program runs the chat, with nobody watching."""

    is_headless: bool


@dataclass(frozen=True, slots=True)
class HasTranscript:
    """Where the client writes the chat down."""

    path: str


@dataclass(frozen=True, slots=True)
class Resumed:
    """The chat began earlier, perhaps out of Conch's sight."""


@dataclass(frozen=True, slots=True)
class Cleared:
    """The model's context was cleared or compacted. What the chat read still counts."""


@dataclass(frozen=True, slots=True)
class Typed:
    """A prompt, less what was marked as pasted. The id and the whole prompt serve to find it in a transcript."""

    text: str
    prompt_id: str = ""
    whole: str = ""


@dataclass(frozen=True, slots=True)
class NotTyped:
    """An earlier prompt turned out to come from `source`; with None, it turned out to be the person's after all."""

    prompt: Prompt
    source: Source | None


@dataclass(frozen=True, slots=True)
class TimerSet:
    """The model arranged for this prompt to be sent later."""

    prompt: str


@dataclass(frozen=True, slots=True)
class CommandExpands:
    """The next prompt is the body of a custom command."""


@dataclass(frozen=True, slots=True)
class Read:
    """Text that the model was given."""

    text: str
    source: Source


@dataclass(frozen=True, slots=True)
class ReadFiles:
    """Files that the model was given. With no `text`, no hook carries it, and Conch reads the first itself."""

    paths: tuple[str, ...]
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Answered:
    """What the assistant showed the person as its turn ended."""

    text: str


@dataclass(frozen=True, slots=True)
class SubagentsAtWork:
    """For a client that marks a subagent's hooks only by those around them."""

    count: int
    awaiting_their_task: int = 0


@dataclass(frozen=True, slots=True)
class FromSubagent:
    """The rest of this hook's events are that subagent's."""

    name: str


@dataclass(frozen=True, slots=True)
class ToolEnded:
    """A tool's result, or its error."""

    tool: Tool
    result: str


# These three ask for a reply, and come last.


@dataclass(frozen=True, slots=True)
class WantsContext:
    """Memories can be added to the chat now."""

    query: str = ""


@dataclass(frozen=True, slots=True)
class CallsConch:
    """The model is about to call one of Conch's own tools."""

    tool: Tool
    by_subagent: bool


@dataclass(frozen=True, slots=True)
class UsesTool:
    """The model is about to call some other tool."""

    tool: Tool
    by_subagent: bool


HookRequest = WantsContext | CallsConch | UsesTool
Event = (
    HookRequest
    | WorksIn
    | Runs
    | HasTranscript
    | Resumed
    | Cleared
    | Typed
    | NotTyped
    | TimerSet
    | CommandExpands
    | Read
    | ReadFiles
    | Answered
    | SubagentsAtWork
    | FromSubagent
    | ToolEnded
)
Events = Iterator[Event]
