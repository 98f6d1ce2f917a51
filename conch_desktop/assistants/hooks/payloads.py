"""What a hook sends: its payload, and how its client was started."""

from dataclasses import dataclass, field
from itertools import dropwhile

from conch_desktop.assistants.hooks.processes import callers_of
from conch_desktop.core.untrusted import Fields


@dataclass(frozen=True, slots=True)
class Launch:
    """How a client's process was started."""

    arguments: tuple[str, ...]
    at_terminal: bool

    @property
    def is_headless(self) -> bool:
        """Given its prompt as an option or on a pipe. An editor that drives it has a pipe too, and a person."""
        is_in_an_editor = self.has("--acp", "--experimental-acp", "--server", "--headless", "--stdio")
        return self.has("-p", "--prompt") or not (self.at_terminal or is_in_an_editor)

    def has(self, *options: str) -> bool:
        return any(word.split("=")[0] in options for word in self.arguments)


@dataclass(frozen=True, slots=True)
class Hook:
    """One run of a hook: the client's payload, and what the hook saw of its surroundings."""

    payload: Fields
    variables: Fields = field(default_factory=Fields)
    callers: tuple[Fields, ...] = ()  # the processes above the hook, where whoever sent it says
    pid: int = 0  # the hook's own, by which they are found otherwise
    is_in_subagent: bool = False  # known from `parent_id`, now or earlier
    is_whole: bool = True  # a very large payload arrives with its middle cut out

    @property
    def event(self) -> str:
        return self.payload.text("hook_event_name")

    def launch_of(self, program: str) -> Launch | None:
        """How the nearest caller that is `program` was started, directly or by node."""
        for caller in self.callers or callers_of(self.pid):
            words = [str(word.untrusted) for word in caller.parts("command")]
            if words and _program_name(words[0]) in ("node", "bun"):
                words = list(dropwhile(lambda word: word.startswith("-"), words[1:]))
            if words and program in _program_name(words[0]):
                return Launch(tuple(words[1:]), bool(caller.raw("at_terminal")))
        return None


def _program_name(path: str) -> str:
    """An npm package's program may be called index.js, and then its folders say whose it is."""
    path = path.replace("\\", "/").lower()
    package = path.partition("/node_modules/")[2] if path.endswith(".js") else ""
    return package or path.rpartition("/")[2].removesuffix(".exe")
