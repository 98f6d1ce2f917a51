"""Reading a hook's payload, whatever shape it turns out to have."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any

_DEEPEST = 12
# Fields of a tool's result that say what it is, or hold a picture, and aren't text that was read.
_NOT_READ = frozenset({"type", "mimeType", "media_type", "base64", "blob", "inlineData", "_meta", "result_type"})


@dataclass(frozen=True, slots=True)
class Fields:
    """A JSON object from outside. A field that is missing, or of another type, reads as empty."""

    untrusted: Any = None

    def __contains__(self, name: str) -> bool:
        return isinstance(self.untrusted, dict) and name in self.untrusted

    def raw(self, name: str) -> Any:
        return self.untrusted.get(name) if isinstance(self.untrusted, dict) else None

    def text(self, *names: str) -> str:
        """The first of `names` that holds text."""
        return next((_whole(value) for value in map(self.raw, names) if value and isinstance(value, str)), "")

    def part(self, name: str) -> "Fields":
        return Fields(self.raw(name))

    def parts(self, name: str) -> list["Fields"]:
        value = self.raw(name)
        return list(map(Fields, value)) if isinstance(value, list) else []

    def names(self, name: str) -> list[str]:
        """The keys of an object."""
        value = self.raw(name)
        return list(value) if isinstance(value, dict) else []

    def as_dict(self) -> dict[str, Any]:
        return self.untrusted if isinstance(self.untrusted, dict) else {}

    def with_field(self, name: str, value: str) -> dict[str, Any]:
        return {**self.as_dict(), name: value}


@dataclass(frozen=True, slots=True)
class Launch:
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
    payload: Fields
    variables: Fields = field(default_factory=Fields)
    callers: tuple[Fields, ...] = ()  # the processes above the hook
    is_in_subagent: bool = False  # known from `parent_id`, now or earlier
    is_whole: bool = True  # a very large payload arrives with its middle cut out

    @property
    def event(self) -> str:
        return self.payload.text("hook_event_name")

    def launch_of(self, program: str) -> Launch | None:
        """How the nearest caller that is `program` was started, directly or by node."""
        for caller in self.callers:
            words = [str(word.untrusted) for word in caller.parts("command")]
            if words and words[0].endswith(("node", "bun")):
                words = list(dropwhile(lambda word: word.startswith("-"), words[1:]))
            if words and program in words[0].rpartition("/")[2]:
                return Launch(tuple(words[1:]), bool(caller.raw("at_terminal")))
        return None


def all_text(untrusted: Any) -> str:
    """Every distinct string in a tool's result."""
    return "\n\n".join(dict.fromkeys(_strings(untrusted, _DEEPEST)))


def _strings(value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield _whole(value)
    elif depth and isinstance(value, list):
        for item in value:
            yield from _strings(item, depth - 1)
    elif depth and isinstance(value, dict) and value.get("type") not in ("image", "audio"):
        for name, item in value.items():
            if name not in _NOT_READ:
                yield from _strings(item, depth - 1)


def _whole(text: str) -> str:
    """Clients cut long output by UTF-16 units, which can leave half a character."""
    return text if text.isascii() else text.encode(errors="replace").decode()
