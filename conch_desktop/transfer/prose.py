"""Reads text that isn't JSON: notes in Markdown, pasted lists, and the kinds that have front matter."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from conch_desktop.transfer import export
from conch_desktop.transfer.markdown import DATED, Outline, as_one, cleaned, outline
from conch_desktop.transfer.offers import Offer, about

_FRONT_MATTER = re.compile(r"^---[ \t]*\n((?:[\w\-]+:.*\n|[ \t\-#].*\n(?<!---\n)|\n){1,200}?)---[ \t]*(?:\n|\Z)", re.M)
_FIELD = re.compile(r"^[ \t]*([\w\-]+):[ \t]*(.*)$", re.MULTILINE)
_LABELS = re.compile(
    r"^\W{0,4}(?:saved memories|manage memories|saved info|delete all|delete|forget)\W{0,4}$", re.I | re.M
)
_TITLE_WORDS = re.compile(r"\b(?:memory|memories|notes|facts|export|list|about me|profile|preferences|info)\b", re.I)
_TITLE_BEGINS = re.compile(r"(?:my|our|saved|exported|here|below|things|what|about|\w+['’]s)\b|\w+(?: \w+)?:?$", re.I)
_EVIDENCE = re.compile(
    r"^[ \t]*[*+•◦\-]?[ \t]*\**(?:evidence\**:.*|(?<=[ \t]{2}[*+•◦\-] )[\w ]{2,20}:.*[\"“„«].*: ?\[[\d\-]+\]\.?)$",
    re.I | re.M,
)
_CATEGORY = re.compile(r"^[#* ]{0,6}\d{1,2}[.)] [^\n.!]{1,60}$(?=\s{1,20}[*+•\-] )", re.MULTILINE)
_IMPORTED_FROM = re.compile(r"^[\w *]{2,30}:[* ]+(?:ChatGPT|Claude|Gemini|Copilot|Grok|Perplexity)\W*\Z", re.I | re.M)
_TRANSCRIPT = re.compile(r"^#+ Conversation Summary\s+(?:user|assistant):", re.IGNORECASE | re.MULTILINE)
_RELATION = re.compile(r"([\w \-]{1,40}?) \[\[([^\]\n]+)\]\](?: \(.*\))?")
_TAG = re.compile(r" #[^\W\d][\w/\-]*")
_ABOUT_THE_PERSON = ("profile", "preferences", "user", "me")
_TITLE_LENGTH = 8  # words


def read_prose(text: str, subject: str = "") -> Iterator[Offer]:
    text = textwrap.dedent(text).strip()
    if text.startswith(export.MARKDOWN_TITLE):
        yield from map(Offer, export.texts_in_markdown(text))
        return
    blocks = list(_FRONT_MATTER.finditer(text))
    fields = [_fields(block[1]) for block in blocks]
    if blocks and all({"id", "created_at"} <= each.keys() for each in fields):  # mem0's editor plugin
        starts = [*(block.start() for block in blocks[1:]), len(text)]
        yield from (Offer(text[block.end() : end].strip()) for block, end in zip(blocks, starts, strict=True))
        return
    has_front = bool(blocks and fields[0]) and _is_at_most_a_title(text[: blocks[0].start()])
    front, body = (fields[0], text[blocks[0].end() :]) if has_front else ({}, text)
    if "title" in front and ("permalink" in front or "type" in front):
        yield from _basic_memory(front["title"], body)
    elif {"name", "type"} <= front.keys():  # Claude Code's auto memory
        yield Offer(as_one(body))
    elif not _TRANSCRIPT.search(body):
        subject = front.get("name", subject) if "sources" in front or subject else ""
        subject = "" if subject.casefold() in _ABOUT_THE_PERSON else subject
        found = _listed(body)
        is_log = bool(found.headings) and bool(re.fullmatch(r"\d{4}-\d\d-\d\d\b.{0,30}", found.headings[0]))
        yield from (Offer(about(subject, entry), "log" * is_log) for entry in found.entries)


def pasted_block(text: str) -> str:
    """The list in a model's reply; empty for notes, whose code blocks are only examples."""
    if "```" not in text and "~~~" not in text:
        return ""
    found = outline(text)
    is_bare = not (found.items or found.headings[1:]) and len(found.entries) <= 4
    lists = []
    for fence in found.fences:
        lines = [line.strip() for line in fence.split("\n") if line.strip() and not line.startswith("#")]
        dated = sum(bool(DATED.match(line.lstrip("-*•0123456789. ") if line[0] != "[" else line)) for line in lines)
        worded = sum(bool(re.match(r"(?:[-*•]|\d+\.) \w|[A-Z]\w* \w|[\[{\"]", line)) for line in lines)
        if (2 * dated > len(lines) and not found.items) or (is_bare and 2 * worded > len(lines)):
            lists.append(fence)
    return "\n".join(lists)


def _listed(text: str) -> Outline:
    text = _IMPORTED_FROM.sub("", _LABELS.sub("", text))
    if _EVIDENCE.search(text) or _has_flat_categories(text):  # the reply to Gemini's transfer prompt
        text = _CATEGORY.sub("\n## Category", _EVIDENCE.sub("", text))
    first, _, rest = text.strip().partition("\n")
    return outline(rest if _is_title(first, rest) else text)


def _has_flat_categories(text: str) -> bool:
    return any(
        _CATEGORY.match(f"{a}\n{b}") and b[0] in "*+•-" for a, b in pairwise(text.split("\n")) if b and ":" not in a
    )


def _is_title(line: str, rest: str) -> bool:
    lines = list(filter(str.strip, rest.split("\n")))
    is_plain = line[:1].isalpha() and len(line.split()) <= _TITLE_LENGTH and not line.rstrip().endswith(tuple(".!?。"))
    if not (lines and is_plain) or re.match(r"never|do ?n[o'’]t|avoid|you must", line, re.IGNORECASE):
        return False
    if _TITLE_WORDS.search(line) and _TITLE_BEGINS.match(line):
        return True
    if not rest.startswith(lines[0]) and lines[0].startswith(("# ", "---")):  # the document proper begins below it
        return True
    # Otherwise it has to look unlike everything below it.
    stands_apart = not lines[0].lstrip()[:1].islower() and len(line.split()) <= _TITLE_LENGTH // 2 + 1
    unlike = [not each[0].isalpha() or each.rstrip().endswith(tuple(".!?。")) for each in lines]
    return stands_apart and len(lines) > 1 and all(unlike)


def _is_at_most_a_title(text: str) -> bool:
    return "\n" not in text.strip() and not text.strip().endswith(".")


def _fields(front_matter: str) -> dict[str, str]:
    """Line by line, since real names hold colons that YAML would reject."""
    return {name.lower(): value.strip(" \t\"'") for name, value in _FIELD.findall(front_matter)}


def _basic_memory(title: str, body: str) -> Iterator[Offer]:
    for entry in outline(body).entries:
        if relation := _RELATION.fullmatch(entry):
            yield Offer(f"{title} {relation[1].replace('_', ' ')} {relation[2]}")
        elif not re.fullmatch(r"\[\[[^\]]*\]\]", entry):
            yield Offer(about(title, cleaned(re.sub(r"\[\[([^\]\n]{1,200})\]\]", r"\1", _TAG.sub("", entry)))))
