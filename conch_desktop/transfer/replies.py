"""Tells the list in an assistant's reply from the words around it."""

import re

from conch_desktop.transfer.blocks import plain_lines, with_plain_bullet
from conch_desktop.transfer.dates import DATED
from conch_desktop.transfer.markdown import Outline, outline

_OPENING = re.compile(
    r"(?:(?:sure|certainly|of course|absolutely|okay)(?: thing)?[!,.:]\s*)?(?:here|below|based on)\b[^.\n]{0,120}"
    r"\b(?:remember|memory|memories|know about|stored|saved|on record|everything|learned|about you)\b[^.\n]{0,80}[.:]?"
    r"|(?:sure|certainly|of course|absolutely|okay|here you go|here it is|here they are|here)[!.:]",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:let me know|would you like|do you want|want me to|if you(?:['’]d| would)? (?:like|want)|that(?:['’]s| is) "
    r"(?:all|everything|the (?:whole|complete|full))|nothing else)\b",
    re.IGNORECASE,
)
_MARKER = re.compile(r"^(?:[-*+]|\d+[.)])\s+")
_WORDED = re.compile(r"(?:[-*+]|\d+[.)]) \S|[A-Z][\w'’]*:? \w")
_LIST_LANGUAGES = ("", "text", "txt", "plaintext", "markdown", "md", "json", "jsonl", "csv", "tsv")
_MOST_REMARKS = 4  # paragraphs around a list
_EVIDENCE = re.compile(r"[ \t]*+(?:[*+\-] +)?\**evidence\**:", re.IGNORECASE)
_TRANSLATED_EVIDENCE = re.compile(r"[ \t]{2,}+[*+\-] [\w *]{2,20}:[^\"“„«]*+[\"“„«].*: ?\[[\d\-]{4,10}\]\.?$")
_EVIDENCE_DATE = re.compile(r"\[\d{4}-\d\d-\d\d\]")
_CATEGORY = re.compile(r"[#* ]{0,6}\d{1,2}[.)] [^.!]{1,60}")
_FIRST_CATEGORIES = re.compile(r"[#* ]{0,6}\d[.)][* ]+(?:demographic|interests (?:&|and) preferences)", re.IGNORECASE)
_SOURCE = re.compile(r"([\w *]{2,30}):[* ]+(?:ChatGPT|Claude|Gemini|Copilot|Grok|Perplexity)\W*", re.IGNORECASE)


def pasted_block(text: str) -> str:
    """The list in a reply, on the lines where it stood; empty for notes, whose code blocks are examples."""
    if "```" not in text and "~~~" not in text:
        return ""
    lines = plain_lines(text, " ")
    found = outline("\n".join(lines))
    is_reply = any(_OPENING.fullmatch(entry.text) for entry in found.entries[:2])
    kept = [""] * len(lines)
    for fence in found.fences:
        start, end = fence.map or (0, 0)
        inside = slice(start + 1, end - fence.meta["is_closed"])
        if fence.info.strip().lower() in _LIST_LANGUAGES and _is_the_list(lines[inside], found, is_reply=is_reply):
            kept[inside] = lines[inside]
    return "\n".join(kept) if any(kept) else ""


def without_remarks(text: str) -> str:
    """Without a reply's first and last words, or the frame that Gemini's transfer prompt asks for."""
    kept = text.split("\n")
    lines = list(map(with_plain_bullet, kept))
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled[1:]:
        return text
    if opening := [number for number in filled[:2] if _OPENING.fullmatch(lines[number])]:
        for number in opening + [number for number in filled[-2:] if _CLOSING.match(lines[number])]:
            kept[number] = ""
    source = _SOURCE.fullmatch(lines[filled[-1]])
    is_profile = any(map(_shows_a_profile, lines))
    if source and (is_profile or "imported" in source[1].lower()):
        kept[filled[-1]], is_profile = "", True
    if is_profile:
        for above, number, following in zip([filled[0], *filled], filled, [*filled[1:], filled[-1]], strict=False):
            line = lines[number]
            if _EVIDENCE.match(line) or _TRANSLATED_EVIDENCE.match(line):
                kept[number] = ""
                if kept[above] and (date := _EVIDENCE_DATE.search(line)) and (item := _MARKER.match(lines[above])):
                    kept[above] = f"{item[0]}{date[0]} {lines[above][item.end() :]}"
            elif _CATEGORY.fullmatch(line) and lines[following].lstrip().startswith(("* ", "- ", "+ ")):
                kept[number] = "## Category"
    return "\n".join(kept)


def _shows_a_profile(line: str) -> bool:
    is_evidence = _EVIDENCE.match(line) and re.search(r"[\"“]|date:|user said", line, re.IGNORECASE)
    return bool(is_evidence or _TRANSLATED_EVIDENCE.match(line) or _FIRST_CATEGORIES.match(line))


def _is_the_list(block: list[str], around: Outline, *, is_reply: bool) -> bool:
    lines = [with_plain_bullet(line.strip()) for line in block if line.strip() and not line.startswith("#")]
    if 2 * sum(bool(DATED.match(_MARKER.sub("", line))) for line in lines) > len(lines):
        return is_reply or not around.items
    if around.items or len(around.headings) > 1 or len(around.entries) > _MOST_REMARKS:
        return False
    # With no English opening to go by, it has to look like a list, and be longer than what is around it.
    is_worded = 2 * sum(bool(_WORDED.match(line) or line[0] in '[{"') for line in lines) > len(lines)
    outweighs = is_worded and len(lines) > len(around.entries)
    return is_reply or (not around.entries and is_worded) or (not around.headings and (outweighs or not around.entries))
