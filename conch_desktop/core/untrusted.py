"""Reading JSON from another program, whatever shape it turns out to have."""

from collections.abc import Iterator
from dataclasses import dataclass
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
