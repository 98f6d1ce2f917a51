"""The patch format that Codex, Copilot CLI and OpenCode give their models."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from conch_desktop.model.held_write import Replacement

BEGINNING = "*** Begin Patch"
_HEADING = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File: *(.*)$", re.MULTILINE)
_MOVE = "*** Move to:"


@dataclass(frozen=True, slots=True)
class Patched:
    """What a patch does to one file."""

    path: str
    content: str | None = None
    replacements: tuple[Replacement, ...] = ()
    moved_to: str = ""


def read_patch(patch: str) -> Iterator[Patched]:
    """A file that is deleted gets empty content."""
    _, *parts = _HEADING.split(patch.replace("\r\n", "\n"))
    for verb, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        lines = re.split(r"\n[ \t]*\*\*\* End Patch[ \t]*(?:\n|$)", body)[0].strip("\n").split("\n")
        if verb == "Update":
            moved_to = next((line.strip().removeprefix(_MOVE) for line in lines if line.strip().startswith(_MOVE)), "")
            yield Patched(path.strip(), replacements=tuple(_hunks(lines)), moved_to=moved_to.strip())
        else:
            yield Patched(path.strip(), "".join(f"{line[1:]}\n" for line in lines if line.startswith("+")))


def _hunks(lines: list[str]) -> Iterator[Replacement]:
    old: list[str] = []
    new: list[str] = []
    for line in (*lines, "@@"):
        if line.startswith(("@@", "*** ")):
            if old != new:
                yield Replacement("".join(old), "".join(new))
            old, new = [], []
            continue
        if not line.startswith("+"):
            old.append(f"{line[1:]}\n")
        if not line.startswith("-"):
            new.append(f"{line[1:]}\n")
