"""Splits Markdown or a plain list into memories: one for each list item or paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it.tree import SyntaxTreeNode as Node

from conch_desktop.text.words import STOP_WORDS
from conch_desktop.transfer.blocks import BOLD_LINE, DATED, ENDS, blocks_in, flat, is_wrap

_BOLD = re.compile(r"(`[^`\n]*`)|(?<![\w*/])\*\*(?![\s*/])((?:[^*\n]|\*(?!\*)){1,500}?)(?<!\s)\*\*")
_LABEL = re.compile(r"\[[^\W\d][\w \-]{1,29}\]:?\s+(?=\S)")
_LAST_TAGS = re.compile(r"(?<!\S)(\S+)((?: #[^\W\d][\w/\-]*){1,20})$")
_COLOUR = re.compile(r" #(?:[\da-f]{3}|[\da-f]{6}|[\da-f]{8})\b", re.IGNORECASE)
_TASK = r"\[[ xX\-]\](?:\s|$)"
_INDEX_LINE = r"\[[^\]\n]+\]\((?:[^)\n]+\.md|#[^)\n]*)\)(?:$|:| +[-–—(])"
_PICTURES = r"(?:\[?!\[[^\]\n]*\]\([^)\n]*\)(?:\]\([^)\n]*\))? ?)+$"
_YIELDS_NOTHING = re.compile(rf"{_TASK}|{_INDEX_LINE}|{_PICTURES}|@[\w.~/\-]+$|</?[\w\-]+>$|\W*$")
_MARKUP_LINE = re.compile(r"@\S+|</?[\w\-]+>|<summary>.*</summary>|\[![A-Za-z]+\]")
_NEGATIVE = r"(?:never|don['’]?ts?|do not|must not|avoid)"
_FORBIDS = re.compile(
    rf"\W{{0,4}}(?:(?:you must |you |please )?{_NEGATIVE}(?: do| ever| use)?(?: this| these| the following)?"
    rf"|(?:[\w\-]+ ){{1,3}}(?:to avoid|not to do|to never do|(?:must |should )?never do)|anti-?patterns"
    r"|(?:forbidden|prohibited|banned|not allowed)(?: \w+)?|dislikes)\W{0,4}",
    re.IGNORECASE,
)
_SAYS_NO = re.compile(rf"\W{{0,4}}(?:you must )?(?:{_NEGATIVE}|no)\b", re.IGNORECASE)
_RULE = re.compile(rf"\*\*(?:(?:important|critical|note): \w|(?:{_NEGATIVE}|always|you must) \w+ \w)", re.IGNORECASE)
_LEAD_IN_LENGTH = 200
_LABEL_WORDS = 4
_BELOW_EVERY_HEADING = 7


@dataclass(slots=True)
class Outline:
    """The entries of a Markdown text, and what else was met among them."""

    entries: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    fences: list[Node] = field(default_factory=list)
    items: int = 0  # how many of the entries were in lists


def outline(text: str) -> Outline:
    """Under "Never", an item that stood alone would say the opposite, so it takes that word with it."""
    found, blocks = Outline(), blocks_in(text)
    is_notes = sum(block.type == "heading" for block in blocks) > 1 or any(b.type == "list_item" for b in blocks)
    forbidding, forbidding_level, lead_in = "", 0, ""
    for (block, sub_items), (following, _) in pairwise([*_with_sub_items(blocks), (Node(), [])]):
        if block.type == "list_item":
            entry = "\n- ".join(filter(None, map(_item, [block, *sub_items])))
            found.entries += [_under(lead_in or forbidding, entry)] if entry else []
            found.items += 1
            continue
        lines, lead_in = _lines(block), ""
        if forbidding_level == _BELOW_EVERY_HEADING:  # a label reaches no further than its list
            forbidding = ""
        if block.type == "fence":
            found.fences.append(block)
        elif lines and (level := _heading_level(block, lines)):
            found.headings.append(heading := cleaned(lines.pop(0)))
            if _FORBIDS.fullmatch(heading):
                forbidding, forbidding_level = re.sub(r"^\W+|\W+$", "", heading), level
            elif level <= forbidding_level:
                forbidding = ""
        entries = [entry for entry in map(cleaned, _unwrapped(lines, is_notes=is_notes)) if entry]
        if entries and following.type == "list_item" and _leads_in(entries[-1], is_first=not found.entries):
            lead_in = _under(forbidding, entries.pop().rstrip(": "))
        found.entries += (_under(forbidding, entry) for entry in entries or _table(block))
    return found


def as_one(text: str) -> str:
    """A file that is a single memory, with its paragraphs and lists."""
    return "".join(map(_as_part, blocks_in(text))).strip()


def _as_part(block: Node) -> str:
    if block.type == "fence":
        return f"\n\n{block.content.rstrip()}"
    return "" if block.type == "heading" else _continuation(block)


def cleaned(text: str) -> str:
    """Without its date, label, bold marks and last tags; empty for a task, an index line or an include."""
    text = _BOLD.sub(lambda found: found[1] or found[2], text.strip())
    if _YIELDS_NOTHING.match(text):
        return ""
    for lead in (DATED, _LABEL):
        text = text[found.end() :] if (found := lead.match(text)) else text
    # "Posts in #general" needs its last word.
    tags = _LAST_TAGS.search(text, max(0, len(text) - 500))
    if not tags or tags.start() == 0 or tags[1].endswith(":") or _COLOUR.match(tags[2]):
        return text
    return text if tags[1].lower() in (*STOP_WORDS, "channel", "use", "uses") else text[: tags.end(1)]


def says_no(line: str) -> bool:
    return bool(_SAYS_NO.match(line) or _FORBIDS.fullmatch(line))


def _leads_in(entry: str, *, is_first: bool) -> bool:
    """A sentence at the very top introduces the whole list, and says nothing of any one item."""
    if not entry.endswith(":") or len(entry) > _LEAD_IN_LENGTH:
        return bool(_FORBIDS.fullmatch(entry))
    return not is_first or len(entry.split()) <= _LABEL_WORDS or bool(re.search(rf"(?i)\b{_NEGATIVE}\b", entry))


def _under(lead: str, entry: str) -> str:
    is_said_twice = _SAYS_NO.match(entry) and _FORBIDS.fullmatch(lead)
    return f"{lead}: {entry}" if lead and not is_said_twice else entry


def _lines(block: Node) -> list[str]:
    text = block.children[0].content if block.type in ("paragraph", "heading") else ""
    return [line for line in map(str.strip, text.split("\n")) if line and not _MARKUP_LINE.fullmatch(line)]


def _heading_level(block: Node, lines: list[str]) -> int:
    """0 for what isn't one. Sentences with a rule under them are a heading to Markdown, but not to their writer."""
    if block.type == "heading" and (block.markup.startswith("#") or not (len(lines) > 1 or lines[0].endswith(ENDS))):
        return int(block.tag[1])
    is_rule = _RULE.match(lines[0]) and not _FORBIDS.fullmatch(lines[0].strip("*:"))
    return _BELOW_EVERY_HEADING if BOLD_LINE.fullmatch(lines[0]) and not is_rule else 0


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
    if is_notes and any(wraps):
        return [" ".join(lines)]
    runs = [lines[:1]]
    for line, goes_on in zip(lines[1:], wraps, strict=True):
        runs[-1].append(line) if goes_on else runs.append([line])
    return list(map(" ".join, runs))
