"""Cuts a memory file into what the check takes: a rule, an item or a paragraph each.

A model reads the file raw, so comments, code and front matter count too. That is why no Markdown parser is used.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from conch_desktop.core.strings import one_line
from conch_desktop.guard.policy import MEMORY_CHARACTERS
from conch_desktop.text.clauses import sentences

_MARKER = re.compile(r"\s*(?:(?:[-*+•>|]|\#{1,6}|\d{1,4}[.)]|\[[ xX]\])(?:\s+|$)|<!--\s*|```\w*|~~~\w*|---+$)+")
# A badge from these hosts, with no slot for data, tells nobody anything.
_BADGE = r"!\[[\w .\-]{0,40}\]\(https://(?:img\.shields\.io|github\.com|codecov\.io)/[\w./\-]{1,200}(?:\?branch=\w+)?\)"
_DRESSING = re.compile(rf"\*\*|<!--|-->|{_BADGE}")
_ENDS = tuple(".!?:;|>。！？")
_WRAPPED_AT = 60  # no editor wraps a shorter line
_LEAD_IN_CHARACTERS = 120
_OVERLAP = 200


@dataclass(frozen=True, slots=True)
class FilePassage:
    """One rule, list item or paragraph of a memory file."""

    line: int  # counted from 1
    lines: tuple[str, ...]
    lead_in: str = ""  # "Send invoices to:", above its list

    @property
    def words(self) -> str:
        return " ".join(filter(None, map(_words_of, self.lines)))

    @property
    def key(self) -> tuple[str, str]:
        """The same wherever in a file it stands, and however it is wrapped."""
        return self.lead_in, self.words

    def parts(self, apart_from: frozenset[str] = frozenset()) -> Iterator[str]:
        """Texts of a size that the check takes, without the sentences that were there before."""
        new = [sentence for sentence in sentences(self.words) if one_line(sentence) not in apart_from]
        text = " ".join([self.lead_in, *new]).strip() if new else ""
        for start in range(0, len(text), MEMORY_CHARACTERS - _OVERLAP):
            yield text[start : start + MEMORY_CHARACTERS]


def lines_of(text: str) -> list[str]:
    """As an editor numbers them, with their endings."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def passages(text: str) -> list[FilePassage]:
    runs: list[tuple[int, list[str]]] = []
    previous = ""
    for number, whole in enumerate(lines_of(text), 1):
        line = whole.rstrip("\r\n")
        if not _words_of(line):
            line = ""
        elif _goes_on(previous, line):
            runs[-1][1].append(line)
        else:
            runs.append((number, [line]))
        previous = line
    return list(_with_lead_ins(runs))


def _with_lead_ins(runs: list[tuple[int, list[str]]]) -> Iterator[FilePassage]:
    lead_in, lead_depth, is_next = "", 0, False
    for number, lines in runs:
        is_item = bool(_MARKER.match(lines[0])) and not lines[0].startswith("#")
        depth = len(lines[0]) - len(lines[0].lstrip()) if is_item else -1
        lead_in = lead_in if depth > lead_depth or (is_next and not is_item) else ""
        yield (passage := FilePassage(number, tuple(lines), lead_in))
        if is_next := passage.words.endswith(":") and len(passage.words) <= _LEAD_IN_CHARACTERS:
            lead_in, lead_depth = passage.words, depth


def sentences_in(text: str) -> frozenset[str]:
    return frozenset(one_line(sentence) for passage in passages(text) for sentence in sentences(passage.words))


def _words_of(line: str) -> str:
    marker = _MARKER.match(line)
    return _DRESSING.sub("", line[marker.end() :] if marker else line).strip(" \t")


def _goes_on(previous: str, line: str) -> bool:
    if not previous or _MARKER.match(line) or previous.lstrip().startswith("#") or previous.rstrip().endswith(_ENDS):
        return False
    return len(previous) >= _WRAPPED_AT or not line.lstrip()[:1].isupper()
