"""Conch's own words coming back: in a prompt, in a tool's output, or as something to remember."""

from dataclasses import dataclass

from conch_desktop.core.patterns import Match, Pattern
from conch_desktop.memory import block
from conch_desktop.text.forms import DATAMARK

# Some clients escape the brackets.
_BLOCK = Pattern(r"(?s) (?:<|&lt;)conch-memories .*? (?:/conch-memories(?:>|&gt;)|\Z)")
_LABEL = r"\((?:inferred|unverified|from\ \S+,\ kept\ by\ the\ user|learned\ after\ reading\ \S+;[^)]*)\)[ ]"
_DATE = r"(?:\d{4}-\d\d-\d\d:\ )? (?:\(in\ project\ [^)]*\)\ )? (?:\(handover\)\ )?"
_LEADING_DATE = Pattern(rf"^{_DATE}")
_MARKS = Pattern(rf"^(?:-\ )? (?: \[(?P<id>[0-9a-f]{{16}})\]\ {_DATE} (?:{_LABEL})? | {_DATE}{_LABEL} )", needs="[ (")


@dataclass(frozen=True, slots=True)
class Echo:
    """One memory as Conch gave it to a chat."""

    text: str
    id: str = ""
    was_marked: bool = False


def without_blocks(text: str) -> tuple[str, str]:
    """`text` with any of Conch's blocks cut out, and those blocks."""
    if "conch-memories" not in text:
        return text, ""
    blocks: list[str] = []

    def cut(echo: Match) -> str:
        blocks.append(echo[0])
        return "\n"

    return _BLOCK.sub(cut, text), "\n".join(blocks)


def undated(text: str) -> Echo:
    """A line that was copied from its date on."""
    return Echo(_LEADING_DATE.sub("", text))


def unmarked(text: str) -> list[Echo]:
    """Each line, without a block's frame and without the id, label and marks that recall gave it."""
    has_frame, echoes = "conch-memories>" in text, []
    for line in text.split("\n"):
        marks = _MARKS.search(line.lstrip())
        if marks or DATAMARK in line.strip(DATAMARK):
            words = (line.lstrip()[marks.end() :] if marks else line).replace(DATAMARK, " ")
            echo = Echo(words, (marks and marks["id"]) or "", was_marked=True)
        else:
            echo = Echo(line)
        if not (has_frame and block.is_frame(line.strip())):
            echoes.append(echo)
    return echoes
