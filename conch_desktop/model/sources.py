"""Where a memory's words came from, and how far they are trusted."""

from typing import Literal

from msgspec import Struct

from conch_desktop.core.i18n import tr

Trust = Literal["person", "kept", "inferred", "outside", "unverified"]
TRUST_RISING: tuple[Trust, ...] = ("outside", "unverified", "inferred", "kept", "person")
# The project, the assistant's own material, and memories that have no mark.
_TRUSTED_KINDS = ("workspace", "assistant", "own memory", "unverified memory")
SUSPECT_NAME = "(name withheld)"
_KINDS = {
    "web": tr("a page this chat read"),
    "mail": tr("mail this chat read"),
    "app": tr("an app this chat used"),
    "file": tr("a file this chat read"),
    "workspace": tr("a file in this project"),
    "assistant": tr("the assistant's own material"),
    "memory": tr("by way of an earlier memory"),
}


class Source(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that a chat read, and perhaps the passage of it that a memory was traced to."""

    name: str
    kind: str
    passage: str = ""

    @property
    def is_outside(self) -> bool:
        return self.kind not in _TRUSTED_KINDS


def describe(source: Source) -> str:
    """For example "news.example, a page this chat read"."""
    name, kind = source.name, _KINDS.get(source.kind, "")
    if name in ("", SUSPECT_NAME, source.kind):
        return tr("an earlier memory") if source.kind.endswith("memory") else kind
    # A name that is a description already ("a web search") needs no other.
    return name if name.startswith(("a ", "the ")) or not kind else f"{name}, {kind}"
