"""Conch's own words coming back: in a prompt, in a tool's output, or as something to remember."""

from dataclasses import dataclass

from conch_desktop.memory import block
from conch_desktop.text.patterns import Match, Pattern

# Some clients escape the brackets.
_BLOCK = Pattern(r"(?s) (?:<|&lt;)conch-memories .*? (?:/conch-memories(?:>|&gt;)|\Z)")
_MARKED_LINE = Pattern(r"""
    (?:-\ )? (?:\[(?P<id>[0-9a-f]{16})\]\ )?
    (?:\((?:inferred|unverified|from\ \S+,\ kept\ by\ the\ user|learned\ after\ reading\ \S+;[^)]*)\)\ )?
    (?P<text>.*)
""")
_HAS_MARKS = Pattern(
    rf"{block.DATAMARK} | conch-memories | \[[0-9a-f]{{16}}\] | ^(?:-\ )?\((?:inferred|unverified|from|learned)",
    needs="ˆ conch-memories [ (",
)


@dataclass(frozen=True, slots=True)
class Echo:
    id: str
    text: str


def without_blocks(text: str) -> tuple[str, str]:
    """`text` with any of Conch's blocks cut out, and those blocks."""
    if "conch-memories" not in text:
        return text, ""
    blocks: list[str] = []

    def cut(echo: Match) -> str:
        blocks.append(echo[0])
        return "\n"

    return _BLOCK.sub(cut, text), "\n".join(blocks)


def unmarked(text: str) -> list[Echo]:
    """Each line of recalled text, without the frame, ids, labels and marks. Empty if it has none of them."""
    if not _HAS_MARKS.search(text.strip()):
        return []
    lines = (line.strip() for line in text.splitlines())
    marked = (_MARKED_LINE.fullmatch(line) for line in lines if line and not block.is_frame(line))
    return [Echo(line["id"] or "", line["text"].replace(block.DATAMARK, " ")) for line in marked if line]
