"""Splits Markdown or a plain list into memories: one for each list item or paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from conch_desktop.resources.wording import tr
from conch_desktop.text.words import STOP_WORDS
from conch_desktop.transfer.offers import LIST_DEPTH, Unfit, at_line

_DATE = r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?(?:[T ]\d\d:\d\d[\d:.Z+]*)?|\d\d?[-/.]\d\d?[-/.]\d{4}"
DATED = re.compile(
    rf"(?:\[(?:{_DATE}|\d{{4}}|unknown|no date|n/a|[a-z]{{3,9}}\.? (?:\d\d?, )?\d{{4}})\](?!\()[.:]?\s*(?:[-–—:]\s+)?"
    rf"|(?:{_DATE})(?::|\s[-–—])\s+)",
    re.IGNORECASE,
)
_OTHER_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪▫■□●○‣⁃∙・]\s*|[·–—→➤►]\s+|\(\d{1,4}\)\s+)", re.MULTILINE)
_BOLD = re.compile(r"(`[^`\n]*`)|(?<![\w*/])\*\*(?![\s*/])((?:[^*\n]|\*(?!\*)){1,500}?)(?<!\s)\*\*")
_LABEL = re.compile(r"\[[^\W\d][\w \-]{1,29}\]:?\s+(?=\S)")
_LAST_TAGS = re.compile(r"(?<!\S)(\S+)((?: #[^\W\d][\w/\-]*){1,20})$")
_YIELDS_NOTHING = re.compile(r"\[[ xX\-]\](?:\s|$)|\[[^\]\n]+\]\([^)\n]+\.md\)|@[\w.~/\-]+$|</?[\w\-]+>$|\W*$")
_BOLD_HEADING = re.compile(r"\*\*[^*.!]{1,80}\*\*:?")
_FORBIDS = re.compile(
    r"(?:(?:you must |please )?(?:never|don['’]?t|do not|avoid)(?: do| ever)?(?: this| these| the following)?)\W*", re.I
)
_ENDS = tuple(".!?…。！？")
_WRAPPED_AT = 60
_BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": 4 * LIST_DEPTH})
_BLOCKS.enable("table").disable(["code", "reference", "inline", "text_join"])


@dataclass(slots=True)
class Outline:
    entries: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    fences: list[str] = field(default_factory=list)
    items: int = 0  # how many of the entries were in lists


def outline(text: str) -> Outline:
    found, forbidding, introducing = Outline(), "", None
    blocks = list(_flat(_tree(text)))
    is_notes = sum(block.type == "heading" for block in blocks) > 1 or any(b.type == "list_item" for b in blocks)
    for block in blocks:
        lines = _lines(block)
        if introducing and _is_unindented_sub_item(block, introducing):
            found.entries[-1] += f"\n- {_item(block)}"
            continue
        introducing = None
        if block.type == "fence":
            found.fences.append(block.content)
        elif block.type == "list_item":
            # Under "Never:", an item that stood alone would say the opposite.
            entry = _item(block)
            found.entries += [f"{forbidding}: {entry}" if forbidding else entry] if entry else []
            found.items += 1
            introducing = block if entry.endswith(":") else None
        elif block.type == "table":
            found.entries += _table(block)
        elif lines:
            is_heading = _is_heading(block, lines) or (_FORBIDS.fullmatch(cleaned(lines[0])) and len(lines) == 1)
            if is_heading or _BOLD_HEADING.fullmatch(lines[0]):
                found.headings.append(cleaned(lines.pop(0)))
            forbidding = (
                found.headings[-1].rstrip(": ") if is_heading and _FORBIDS.fullmatch(found.headings[-1]) else ""
            )
            found.entries += filter(None, map(cleaned, _unwrapped(lines, is_notes=is_notes)))
    return found


def as_one(text: str) -> str:
    """A file that is a single memory, with its paragraphs and lists."""
    whole = ""
    for block in _flat(_tree(text)):
        if block.type == "list_item":
            whole += f"\n- {_item(block)}"
        elif block.type != "heading":
            whole += "\n\n" + (block.content.rstrip() if block.type == "fence" else cleaned(" ".join(_lines(block))))
    return whole.strip()


def cleaned(text: str) -> str:
    """Without its date, label, bold marks and last tags; empty for a task, an index line or an include."""
    text = _BOLD.sub(lambda found: found[1] or found[2], text.strip())
    if _YIELDS_NOTHING.match(text):
        return ""
    for lead in (DATED, _LABEL):
        text = text[found.end() :] if (found := lead.match(text)) else text
    # "Posts in #general" needs its last word.
    tags = _LAST_TAGS.search(text, max(0, len(text) - 500))
    return text[: tags.end(1)] if tags and tags[1].lower() not in (*STOP_WORDS, "channel", "use", "uses") else text


def _tree(text: str) -> Node:
    lines = _OTHER_BULLET.sub(r"\1- ", _without_comments(text)).split("\n")
    tokens = _BLOCKS.parse("\n".join(f"- {line}" if DATED.match(line) else line for line in lines))
    if deep := next((token for token in tokens if token.level > 2 * LIST_DEPTH and token.map), None):
        cause = tr("its lists are nested more than {limit} deep.", limit=LIST_DEPTH)
        raise Unfit(cause, at_line((deep.map or [0])[0] + 1))
    return Node(tokens)


def _without_comments(text: str) -> str:
    first, *rest = re.split(r"(?<!`)<!--", text)
    parts = (part.partition("-->") for part in rest)
    return first + "".join(after if closed else f"<!--{inside}" for inside, closed, after in parts)


def _flat(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield from _flat(child) if child.type in ("bullet_list", "ordered_list", "blockquote") else [child]


def _lines(block: Node) -> list[str]:
    text = block.children[0].content if block.type in ("paragraph", "heading") else ""
    return [line for line in map(str.strip, text.split("\n")) if line and not re.fullmatch(r"@\S+|</?[\w\-]+>", line)]


def _is_heading(block: Node, lines: list[str]) -> bool:
    """Sentences with a rule under them are a heading to Markdown, but not to whoever wrote them."""
    return block.type == "heading" and (block.markup.startswith("#") or not (lines[1:] or lines[0].endswith(_ENDS)))


def _is_unindented_sub_item(block: Node, parent: Node) -> bool:
    if block.type != "list_item":
        return False
    return (block.parent is not parent.parent and not block.info) or _item(block)[:1].islower() > _item(parent)[
        :1
    ].islower()


def _item(item: Node) -> str:
    own, *rest = list(_flat(item)) or [item]
    if own.type == "list_item":
        return "\n- ".join(filter(None, map(_item, _flat(item))))
    text = cleaned(" ".join(_lines(own)))
    for block in rest if text else ():
        if block.type == "list_item" and (part := _item(block)):
            text += f"\n- {part}"
        elif part := cleaned(" ".join(_lines(block))):
            text += f"\n\n{part}"
    return text


def _table(table: Node) -> Iterator[str]:
    names, *rows = (
        [cell.children[0].content for cell in row.children] for part in table.children for row in part.children
    )
    for row in rows:
        cells = [(name, cleaned(cell)) for name, cell in zip(names, row, strict=False) if cleaned(cell)]
        yield "; ".join(f"{cleaned(name)}: {cell}" if len(cells) > 1 else cell for name, cell in cells)


def _unwrapped(lines: list[str], *, is_notes: bool) -> list[str]:
    """A paragraph may be one wrapped memory, or a list with one on each line."""
    is_prose = bool(lines) and (is_notes or lines[-1].endswith(_ENDS))
    wraps = [_is_wrap(line, following, is_prose=is_prose) for line, following in pairwise(lines)]
    if is_notes and any(wraps):
        return [" ".join(lines)]
    runs = [lines[:1]]
    for line, goes_on in zip(lines[1:], wraps, strict=True):
        runs[-1].append(line) if goes_on else runs.append([line])
    return list(map(" ".join, runs))


def _is_wrap(line: str, following: str, *, is_prose: bool) -> bool:
    if line.endswith(_ENDS):
        return False
    dangles = line.endswith(",") or line.rpartition(" ")[2] in ("a", "an", "and", "of", "or", "the")
    return dangles or (is_prose and (following[:1].islower() or len(line) >= _WRAPPED_AT))
