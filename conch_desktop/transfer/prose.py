"""Reads text that isn't JSON: notes in Markdown, pasted lists, and the kinds that have front matter."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from conch_desktop.core.i18n import tr
from conch_desktop.guard import policy
from conch_desktop.transfer import export
from conch_desktop.transfer.blocks import plain_lines, with_plain_bullet
from conch_desktop.transfer.dates import made_at
from conch_desktop.transfer.markdown import Outline, as_one, cleaned, is_subject_title, outline, says_no
from conch_desktop.transfer.offers import Offer, Remark, Title, at_line
from conch_desktop.transfer.replies import without_remarks
from conch_desktop.transfer.subjects import about, is_statement, is_telling, lacks_subject

_FRONT_MATTER = re.compile(r"^---\n((?:\w[\w\-]*:.*\n|[ \t\-#].*\n(?<!---\n)|\n){1,200}?)---(?:\n|\Z)", re.M)
_USUAL_FIELDS = {"title", "type", "permalink", "description", "sources", "tags", "globs", "paths", "date", "created"}
_FIELD = re.compile(r"^[ \t]*([\w\-]+):[ \t]*(.*)$", re.MULTILINE)
_LABELS = re.compile(
    r"^[^\w\n]{0,4}(?:saved memories|manage memories|saved info|delete all|delete|forget)[^\w\n]{0,4}$", re.I | re.M
)
_TITLE_WORDS = re.compile(r"\b(?:memory|memories|notes|facts|export|list|about me|profile|preferences|info)\b", re.I)
_TITLE_BEGINS = re.compile(r"(?:my|our|saved|exported|here|below|things|what|about|\w+['’]s)\b|\w+(?: \w+)?:?$", re.I)
_STATEMENT = re.compile(
    r"(?:i|user|always|use|prefer|has|likes|loves|hates|lives|works|prefers|uses|wants|speaks|owns)\b(?= \w)"
    r"(?! (?:memor|notes|facts|profile|preferences|info))|(?!here |these |below |this |what ).*\b(?:is|are|am)\b",
    re.IGNORECASE,
)
_TRANSCRIPT = re.compile(r"^#+ Conversation Summary\s+(?:user|assistant):", re.IGNORECASE | re.MULTILINE)
_RELATION = re.compile(r"([\w \-]{1,40}?) \[\[([^\]\n]+)\]\](?: \(.*\))?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\b.{0,30}")
_TWO_TITLES = re.compile(r"\s*+# .*\s++# ")
_TAG = re.compile(r" #[^\W\d][\w/\-]*")
_ABOUT_THE_PERSON = ("profile", "preferences", "user", "me")
_TITLE_LENGTH = 8  # words


def read_prose(text: str, subject: str = "") -> Iterator[Offer]:
    text = textwrap.dedent("\n".join(plain_lines(text))).rstrip()
    above, own_title, below = text.partition(export.MARKDOWN_TITLE)
    if own_title and _is_at_most_a_title(above):
        yield from map(Offer, export.texts_in_markdown("\n".join(map(with_plain_bullet, below.split("\n")))))
        return
    blocks = list(_FRONT_MATTER.finditer(text))
    fields = [_fields(block[1]) for block in blocks]
    if blocks and all({"id", "created_at"} <= each.keys() for each in fields):  # mem0's editor plugin
        starts = [*(block.start() for block in blocks[1:]), len(text)]
        for block, end, own in zip(blocks, starts, fields, strict=True):
            yield Offer(text[block.end() : end].strip(), created=made_at(own))
        return
    has_front = bool(blocks) and _is_front_matter(fields[0], above=text[: blocks[0].start()])
    # Blank lines take its place, so that a message names the right line.
    front, body = (fields[0], _blanked(text, blocks[0].end())) if has_front else ({}, text)
    created = made_at(front)
    for offer in _read_body(body, front, subject):
        yield replace(offer, created=created) if created and not offer.created else offer


def _read_body(body: str, front: dict[str, str], subject: str) -> Iterator[Offer]:
    if "title" in front and ("permalink" in front or "type" in front):
        yield from _basic_memory(front["title"], body)
    elif {"name", "type"} <= front.keys():  # Claude Code's auto memory
        yield _auto_memory(front["name"], body)
    elif not _TRANSCRIPT.search(body):
        subject = front.get("name", subject) if "sources" in front or subject else ""
        subject = "" if subject.casefold() in _ABOUT_THE_PERSON else subject
        body = without_remarks(_LABELS.sub("", body))
        first, _, rest = body.lstrip().partition("\n")
        if _is_title(first, rest):
            body = _blanked(body, len(body) - len(rest))
            yield from [] if _names_a_list(first) else [Title(first)]
        found = outline(body, "" if subject else front.get("title") or front.get("name", ""))
        is_log = any(_DAY.fullmatch(heading) for heading in found.headings[: 1 + bool(_TWO_TITLES.match(body))])
        for entry in found.entries:
            text = about(subject, entry.whole)
            yield Offer(text, "log" * is_log, created=entry.created, subject=subject or entry.subject)
        yield from _open_fences(found)


def _open_fences(found: Outline) -> Iterator[Remark]:
    for fence in found.fences:
        if fence.map and fence.content.strip() and not fence.meta["is_closed"]:
            cause = tr("a code block begins here and is never closed, so all below it was taken for code.")
            yield Remark(f"{at_line(fence.map[0] + 1)}: {cause}")


def _auto_memory(name: str, body: str) -> Offer:
    text = as_one(body)
    if len(text) > policy.MEMORY_CHARACTERS:
        return Offer(as_one(body, with_every_heading=True), subject=name)
    is_about_name = lacks_subject(text) and is_subject_title(name, lacks_subject=True)
    return Offer(about(name, text) if is_about_name else text)


def _blanked(text: str, end: int) -> str:
    return "\n" * text.count("\n", 0, end) + text[end:]


def _is_front_matter(fields: dict[str, str], *, above: str) -> bool:
    """Below a title, "Name: Mira" between two rules is more likely the person's own."""
    return bool(fields.keys() & _USUAL_FIELDS and _is_at_most_a_title(above)) if above.strip() else bool(fields)


def _names_a_list(line: str) -> bool:
    return bool(_TITLE_WORDS.search(line) and _TITLE_BEGINS.match(line))


def _is_title(line: str, rest: str) -> bool:
    lines = list(filter(str.strip, rest.split("\n")))
    is_plain = line[:1].isalpha() and len(line.split()) <= _TITLE_LENGTH and not line.rstrip().endswith(tuple(".!?。"))
    if not (lines and is_plain) or says_no(line) or _STATEMENT.match(line) or is_statement(line) or is_telling(line):
        return False
    if _names_a_list(line):
        return True
    if line.endswith(":") and lines[0].lstrip().startswith(("- ", "* ", "+ ")):  # "Allergic to:" belongs to its items
        return False
    if not rest.startswith(lines[0]) and lines[0].startswith(("# ", "---")):  # the document proper begins below it
        return True
    # Otherwise it has to look unlike everything below it.
    stands_apart = not lines[0].lstrip()[:1].islower() and len(line.split()) <= _TITLE_LENGTH // 2 + 1
    unlike = [not each[0].isalpha() or each.rstrip().endswith(tuple(".!?。")) for each in lines]
    return stands_apart and len(lines) > 1 and all(unlike)


def _is_at_most_a_title(text: str) -> bool:
    title = text.strip().rstrip("=\n")
    return "\n" not in title and not title.endswith(".")


def _fields(front_matter: str) -> dict[str, str]:
    """Line by line, since real names hold colons that YAML would reject."""
    return {name.lower(): value.strip(" \t\"'") for name, value in _FIELD.findall(front_matter)}


def _basic_memory(title: str, body: str) -> Iterator[Offer]:
    found = outline(body)
    for entry in found.entries:
        if relation := _RELATION.fullmatch(entry.text):
            yield Offer(f"{title} {relation[1].replace('_', ' ')} {relation[2]}")
        elif not re.fullmatch(r"\[\[[^\]]*\]\]", entry.text):
            text = cleaned(re.sub(r"\[\[([^\[\]\n]{1,200})\]\]", r"\1", _TAG.sub("", entry.text)))
            yield Offer(about(title, replace(entry, text=text).whole), created=entry.created, subject=title)
    yield from _open_fences(found)
