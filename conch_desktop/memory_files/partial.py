"""Splits a write in two: the lines that go ahead, and the few that wait."""

from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches

from conch_desktop.memory_files.passages import lines_of
from conch_desktop.memory_files.patches import BEGINNING
from conch_desktop.model.held_write import Replacement


def stand_ins(held: Collection[str], removed: str) -> dict[str, str | None]:
    """For each held line, the removed line that it rewords, which stays meanwhile; or None."""
    left, found = removed.split("\n") if removed else [], dict[str, str | None]()
    for line in held:
        found[line] = old = next(iter(get_close_matches(line, left, 1, 0.5)), None)
        if old is not None:
            left.remove(old)
    return found


def without_lines(text: str, held: Mapping[str, str | None]) -> str:
    """`text` is a file, new text for part of one, or a patch."""
    if BEGINNING in text:
        return "".join(_patch_without(lines_of(text), held))
    kept = ""
    for line in lines_of(text):
        words = line.rstrip("\r\n")
        if words not in held:
            kept += line
        elif (old := held[words]) is not None:
            kept += old + line[len(words) :]
        elif words == line:  # the last line has no break of its own, so the one before it goes
            kept = kept.removesuffix("\n").removesuffix("\r")
    return kept


def replacements_between(written: str, intended: str) -> Iterator[Replacement]:
    """What makes `intended` of `written`. Each insertion is anchored to the line before it."""
    old, new = lines_of(written), lines_of(intended)
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            anchor = start
            while anchor > 0 and (anchor == end or written.count("".join(old[anchor:end])) > 1):
                anchor -= 1
            after = end + 1 if anchor == end else end  # at the top of a file, the line after
            yield Replacement(
                "".join(old[anchor:after]), "".join([*old[anchor:start], *new[new_start:new_end], *old[end:after]])
            )


def _patch_without(lines: list[str], held: Mapping[str, str | None]) -> Iterator[str]:
    for line in lines:
        words = line[1:].rstrip("\r\n")
        if line.startswith("-") and words in held.values():
            yield f" {line[1:]}"
        elif not (line.startswith("+") and words in held):
            yield line
