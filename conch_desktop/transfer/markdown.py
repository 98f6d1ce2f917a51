"""Splits Markdown or a plain list into memories: one for each list item or paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it.tree import SyntaxTreeNode as Node

from conch_desktop.text.words import STOP_WORDS
from conch_desktop.transfer import subjects
from conch_desktop.transfer.blocks import BOLD_LINE, ENDS, ITALIC_LINE, blocks_in, flat, is_wrap
from conch_desktop.transfer.dates import without_date
from conch_desktop.transfer.sections import BOLD_LEVEL, FORBIDS, ITALIC_LEVEL, NEGATIVE, Sections

_BOLD = re.compile(r"(`[^`\n]*`)|(?<![\w*/])\*\*(?![\s*/])((?:[^*\n]|\*(?!\*)){1,500}?)(?<!\s)\*\*")
_LABEL = re.compile(r"\[[^\W\d][\w \-]{1,29}\]:?\s+(?=\S)")
_LAST_TAGS = re.compile(r"(?<!\S)(\S+)((?: #[^\W\d][\w/\-]*){1,20})$")
_COLOUR = re.compile(r" #(?:[\da-f]{3}|[\da-f]{6}|[\da-f]{8})\b", re.IGNORECASE)
_TASK = r"\[[ xX\-]\](?:\s|$)"
_INDEX_LINE = r"\[[^\]\n]+\]\((?:[^)\n]+\.md|#[^)\n]*)\)(?:$|:| +[-–—(])"
_PICTURES = r"(?:\[?!\[[^\]\n]*\]\([^)\n]*\)(?:\]\([^)\n]*\))? ?)+$"
_YIELDS_NOTHING = re.compile(rf"{_TASK}|{_INDEX_LINE}|{_PICTURES}|@[\w.~/\-]+$|</?[\w\-]+>$|\W*$")
_MARKUP_LINE = re.compile(r"@\S+|</?[\w\-]+>|<summary>.*</summary>|\[![A-Za-z]+\]")
_SAYS_NO = re.compile(rf"\W{{0,4}}(?:you must )?(?:{NEGATIVE}|no)\b", re.IGNORECASE)
_RULE = re.compile(rf"\*\*(?:(?:important|critical|note): \w|(?:{NEGATIVE}|always|you must) \w+ \w)", re.IGNORECASE)
_LEAD_IN_LENGTH = 200
_LABEL_WORDS = 4
_SHELLS = ("sh", "bash", "zsh", "fish", "shell", "console", "powershell", "pwsh", "ps1", "cmd", "bat")
_POINTS_ON = re.compile(r"(?:[:：]|\b(?:run|with|use|using|via|like so|like this|as follows|command)\.?)$", re.I)


@dataclass(slots=True)
class Entry:
    """One item or paragraph, with what it takes from around it."""

    text: str
    subject: str = ""
    created: float = 0.0
    code: list[str] = field(default_factory=list)

    @property
    def whole(self) -> str:
        text = self.text + "".join(self.code)
        return f"{self.subject}: {text}" if self.subject else text


@dataclass(slots=True)
class Outline:
    """The entries of a Markdown text, and what else was met among them."""

    entries: list[Entry] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    fences: list[Node] = field(default_factory=list)
    items: int = 0  # how many of the entries were in lists


def outline(text: str, title: str = "") -> Outline:
    """`title` is one that the file has outside its text."""
    return _Walk(blocks_in(text), title).outline()


class _Walk:
    """One pass over the blocks of a document."""

    def __init__(self, blocks: list[Node], title: str) -> None:
        self._blocks, self._found, self._sections = blocks, Outline(), Sections()
        self._is_notes = sum(b.type == "heading" for b in blocks) > 1 or any(b.type == "list_item" for b in blocks)
        self._lacks_subject = any(map(_is_about_somebody, blocks))
        self._title_level = 1 if _has_a_title(blocks) else 0
        self._lead_in, self._lead_in_date = "", 0.0
        self._above = ""  # the type of the block above, if code may belong to it
        self._enter(title, 0)

    def outline(self) -> Outline:
        for (block, sub_items), (following, _) in pairwise([*_with_sub_items(self._blocks), (Node(), [])]):
            if block.type == "list_item":
                self._read_item(block, sub_items)
            elif block.type == "fence":
                self._read_code(block)
            elif self._is_indented_code(block):
                self._found.entries[-1].code.append(_marked(block.meta["as_code"]))
                self._above = ""
            else:
                self._read_words(block, following)
        return self._found

    def _is_indented_code(self, block: Node) -> bool:
        """People indent words too, so only what a line points to is code."""
        is_indented = self._above == "paragraph" and "as_code" in block.meta
        return is_indented and bool(_POINTS_ON.search(self._found.entries[-1].text[-20:]))

    def _read_item(self, item: Node, sub_items: list[Node]) -> None:
        text = "\n- ".join(filter(None, map(_item, [item, *sub_items])))
        created = _date_of(" ".join(_lines(item.children[0]))) if item.children else 0.0
        self._add(text, created or self._lead_in_date)
        self._found.items += 1
        self._above = "list_item" if text else ""

    def _read_code(self, fence: Node) -> None:
        """Code that nothing leads in to is an example, and yields nothing."""
        self._found.fences.append(fence)
        is_command = fence.info.strip().lower() in _SHELLS and fence.meta["is_closed"]
        if self._above == "heading":
            heading = self._found.headings[-1][: subjects.LENGTH].rstrip(": ")
            if not is_command or not heading or "example" in heading.lower():
                return
            self._add(f"{heading}:", 0.0)
        elif not self._above:
            return
        entry = self._found.entries[-1]
        if _POINTS_ON.search(entry.text[-20:]) or (is_command and self._above != "list_item"):
            entry.code.append(_marked(fence.content, fence.markup, is_first=not entry.code))
            self._above = "fence"

    def _read_words(self, block: Node, following: Node) -> None:
        lines = _lines(block)
        has_ended = self._above == "list_item" or (self._sections.forbidding and self._above != "heading")
        self._lead_in, self._lead_in_date, self._above = "", 0.0, ""
        while lines and (level := _heading_level(block, lines, _first_words(following))):
            italic = ITALIC_LINE.fullmatch(line := lines.pop(0))
            self._found.headings.append(heading := _plain(italic[2] if italic else line))
            self._enter(heading, level)
            self._above = "heading"
            if level != BOLD_LEVEL or not (lines and ITALIC_LINE.fullmatch(lines[0])):
                break
        lines = _unwrapped(lines, is_notes=self._is_notes)
        dated = [(text, _date_of(line)) for line in lines if (text := cleaned(line))]
        first = "" if self._sections.forbidding else "".join(lines[:1])
        goes_on = subjects.lacks_subject(first) or first.endswith(":")
        if has_ended and not (self._above or goes_on):
            self._sections.leave(BOLD_LEVEL)  # a label reaches no further than its list
        is_first = not (self._found.entries or dated[1:] or self._sections.subjects)
        leads_in = bool(dated) and following.type == "list_item" and _leads_in(dated[-1][0], is_first=is_first)
        for text, created in dated[: len(dated) - leads_in] if dated else ((row, 0.0) for row in _table(block)):
            self._add(text, created)
            self._above = block.type
        if leads_in:
            self._lead_in = _under(self._sections.forbidding, dated[-1][0].rstrip(": "))
            self._lead_in_date, self._above = dated[-1][1], ""

    def _enter(self, heading: str, level: int) -> None:
        is_subject = level > self._title_level or is_subject_title(heading, lacks_subject=self._lacks_subject)
        self._sections.enter(heading, level, is_subject=is_subject)

    def _add(self, text: str, created: float) -> None:
        if text:
            text = _under(self._lead_in or self._sections.forbidding, text)
            subject = subjects.needed(self._sections.subjects, text)
            self._found.entries.append(Entry(text, subject, created or self._sections.created))


def is_subject_title(title: str, *, lacks_subject: bool) -> bool:
    return subjects.is_telling(title) or (lacks_subject and subjects.is_name(title))


def as_one(text: str, *, with_every_heading: bool = False) -> str:
    """A file that is a single memory, with its paragraphs and lists."""
    parts = []
    for block in blocks_in(text):
        if block.type == "fence":
            parts.append(f"\n\n{block.markup}\n{block.content.rstrip()}\n{block.markup}")
        elif block.type != "heading":
            parts.append(_continuation(block))
        elif (heading := " ".join(_lines(block))) and (with_every_heading or not subjects.only_files(heading)):
            parts.append(f"\n\n{'#' * int(block.tag[1])} {heading}")
    return "".join(parts).strip()


def cleaned(text: str) -> str:
    """Without its date, label, bold marks and last tags; empty for a task, an index line or an include."""
    text = _plain(text)
    if _YIELDS_NOTHING.match(text):
        return ""
    text = without_date(text)[0]
    text = text[found.end() :] if (found := _LABEL.match(text)) else text
    # "Posts in #general" needs its last word.
    tags = _LAST_TAGS.search(text, max(0, len(text) - 500))
    if not tags or tags.start() == 0 or tags[1].endswith(":") or _COLOUR.match(tags[2]):
        return text
    return text if tags[1].lower() in (*STOP_WORDS, "channel", "use", "uses") else text[: tags.end(1)]


def _plain(text: str) -> str:
    return _BOLD.sub(lambda found: found[1] or found[2], text.strip())


def _date_of(line: str) -> float:
    return without_date(_plain(line))[1]


def _marked(code: str, fence: str = "```", *, is_first: bool = True) -> str:
    """Code as it follows its words."""
    if not (code := code.strip("\n").rstrip()):
        return ""
    return f" `{code}`" if is_first and not re.search(r"[\n`]", code) else f"\n{fence}\n{code}\n{fence}"


def _is_about_somebody(block: Node) -> bool:
    words = _first_words(block) or " ".join(_lines(block))
    return subjects.is_personal(words) if block.type == "heading" else subjects.lacks_subject(words)


def _has_a_title(blocks: list[Node]) -> bool:
    """Where a second heading of the first rank names something, they are all sections."""
    firsts = [" ".join(_lines(a)) for a, b in pairwise(blocks) if _is_first_rank(a) and not _is_first_rank(b)]
    return all(subjects.only_files(other) and not subjects.is_the_person(other) for other in firsts[1:])


def _is_first_rank(block: Node) -> bool:
    return block.type == "heading" and block.tag == "h1"


def says_no(line: str) -> bool:
    return bool(_SAYS_NO.match(line) or FORBIDS.fullmatch(line))


def _leads_in(entry: str, *, is_first: bool) -> bool:
    """A sentence at the very top introduces the whole list, and says nothing of any one item."""
    if not entry.endswith(":") or len(entry) > _LEAD_IN_LENGTH:
        return bool(FORBIDS.fullmatch(entry))
    is_label = len(entry.split()) <= _LABEL_WORDS or subjects.is_statement(entry)
    return not is_first or is_label or bool(re.search(rf"(?i)\b{NEGATIVE}\b", entry))


def _under(lead: str, entry: str) -> str:
    is_said_twice = _SAYS_NO.match(entry) and FORBIDS.fullmatch(lead)
    return f"{lead}: {entry}" if lead and not is_said_twice else entry


def _lines(block: Node) -> list[str]:
    text = block.children[0].content if block.type in ("paragraph", "heading") else ""
    return [line for line in map(str.strip, text.split("\n")) if line and not _MARKUP_LINE.fullmatch(line)]


def _heading_level(block: Node, lines: list[str], item_below: str) -> int:
    """0 for what isn't one. Sentences with a rule under them are a heading to Markdown, but not to their writer."""
    if block.type == "heading" and (block.markup.startswith("#") or not (len(lines) > 1 or lines[0].endswith(ENDS))):
        return int(block.tag[1])
    line = lines[0]
    if italic := ITALIC_LINE.fullmatch(line):
        is_sentence = _RULE.match(f"**{italic[2]}") or subjects.is_statement(italic[2])
        return 0 if is_sentence and not FORBIDS.fullmatch(italic[2]) else ITALIC_LEVEL
    if BOLD_LINE.fullmatch(line):
        return 0 if _RULE.match(line) and not FORBIDS.fullmatch(line.strip("*:")) else BOLD_LEVEL
    # In plain text, a name stands above its list, or with a colon above its lines.
    if lines[1:]:
        is_label = line.endswith(":") and subjects.is_name(line[:-1]) and subjects.lacks_subject(lines[1])
    else:
        is_label = (
            bool(item_below) and line[-1].isalpha() and subjects.is_name(line) and not subjects.is_statement(line)
        )
        is_label = is_label and (subjects.is_telling(line) or subjects.lacks_subject(item_below))
    return BOLD_LEVEL if is_label else 0


def _with_sub_items(blocks: list[Node]) -> list[tuple[Node, list[Node]]]:
    """Each block, with the items that its colon introduces though they aren't indented."""
    groups: list[tuple[Node, list[Node]]] = []
    introduction = ""
    for block in blocks:
        words = _first_words(block)
        if introduction and words:
            is_another_list = block.parent is not groups[-1][0].parent and not block.info
            if is_another_list or (words[0].islower() and not introduction[0].islower()):
                groups[-1][1].append(block)
                continue
        groups.append((block, []))
        introduction = words if words.endswith(":") and not block.children[1:] else ""
    return groups


def _first_words(block: Node) -> str:
    return cleaned(" ".join(_lines(block.children[0]))) if block.type == "list_item" and block.children else ""


def _item(item: Node) -> str:
    own, *rest = list(flat(item)) or [item]
    if own.type == "list_item":
        return "\n- ".join(filter(None, map(_item, flat(item))))
    text = cleaned(" ".join(_lines(own)))
    return text and text + "".join(map(_continuation, rest))


def _continuation(block: Node) -> str:
    if block.type == "fence":
        return _marked(block.content, block.markup)
    if paragraph := cleaned(" ".join(_lines(block))):
        return f"\n\n{paragraph}"
    return "".join(f"\n- {part}" for part in ([_item(block)] if block.type == "list_item" else _table(block)) if part)


def _table(table: Node) -> Iterator[str]:
    if table.type != "table":
        return
    names, *rows = (
        [cleaned(cell.children[0].content) for cell in row.children] for part in table.children for row in part.children
    )
    for row in filter(any, rows):
        cells = ((name[:_LEAD_IN_LENGTH], cell) for name, cell in zip(names, row, strict=False) if cell)
        yield "; ".join(f"{name}: {cell}" if name and len(names) > 1 else cell for name, cell in cells)


def _unwrapped(lines: list[str], *, is_notes: bool) -> list[str]:
    """A paragraph may be one wrapped memory, or a list with one on each line."""
    is_prose = bool(lines) and (is_notes or lines[-1].endswith(ENDS))
    wraps = [is_wrap(line, following, is_prose=is_prose) for line, following in pairwise(lines)]
    if is_notes and any(wraps) and not any(map(subjects.is_statement, lines[1:])):
        return [" ".join(lines)]
    runs = [lines[:1]]
    for line, goes_on in zip(lines[1:], wraps, strict=True):
        runs[-1].append(line) if goes_on else runs.append([line])
    return list(map(" ".join, runs))
