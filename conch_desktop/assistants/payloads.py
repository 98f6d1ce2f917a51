"""Reading a hook's payload, whatever shape it turns out to have."""

from collections.abc import Iterator
from dataclasses import dataclass, field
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

    def with_field(self, name: str, value: str) -> dict[str, Any]:
        return {**(self.untrusted if isinstance(self.untrusted, dict) else {}), name: value}


@dataclass(frozen=True, slots=True)
class Hook:
    payload: Fields
    variables: Fields = field(default_factory=Fields)
    callers: tuple[tuple[str, ...], ...] = ()  # the command lines of the processes above the hook
    is_in_subagent: bool = False  # known from `parent_id`, now or earlier

    @property
    def event(self) -> str:
        return self.payload.text("hook_event_name")

    def arguments_of(self, program: str) -> tuple[str, ...] | None:
        """The arguments of the nearest caller that is `program`, run directly or by node."""
        for command in self.callers:
            words = command
            if command and command[0].endswith(("node", "bun")):
                words = command[next((n for n, word in enumerate(command) if n and word[:1] != "-"), 0) :]
            if words and program in words[0].rpartition("/")[2]:
                return words[1:]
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
