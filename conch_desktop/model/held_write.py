"""A write to an assistant's memory files, which waits for the person as a memory does."""

from msgspec import Struct


class Replacement(Struct, frozen=True, omit_defaults=True):
    """One old text, and the new one for its place."""

    old: str  # empty adds to the end
    new: str
    everywhere: bool = False


class FileChange(Struct, frozen=True, omit_defaults=True):
    """What a tool call would do to one file: give it this content, or make these replacements."""

    path: str
    content: str | None = None
    replacements: tuple[Replacement, ...] = ()
    before: str = ""  # the SHA-256 of the file as it was; empty if there was none
    removed: str = ""  # the lines that it would take out


class HeldWrite(Struct, frozen=True):
    """All that one tool call would change. Remember makes these changes, and saves no memory."""

    changes: tuple[FileChange, ...]
