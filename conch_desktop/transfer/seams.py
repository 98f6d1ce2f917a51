"""Splits a note that is too long for one memory where its writer did: at headings, paragraphs and list items."""

import re
from collections.abc import Iterator
from dataclasses import replace

from conch_desktop.guard import policy
from conch_desktop.transfer import subjects
from conch_desktop.transfer.offers import Offer
from conch_desktop.transfer.sections import Sections

_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_ITEM = re.compile(r"^(?:[-*+•]|\d{1,4}[.)]) +", re.MULTILINE)
_EXPLAINS = re.compile(r"\**(?:why|how to apply|reason)\b[^:\n]{0,10}:|```|~~~", re.IGNORECASE)


def at_seams(offer: Offer) -> Iterator[Offer]:
    """Each part keeps its headings. A paragraph with no seam stays whole, for the person to edit or split."""
    if len(offer.text) <= policy.MEMORY_CHARACTERS:
        yield offer
        return
    sections = Sections()
    sections.enter(offer.subject, 0, is_subject=True)
    for paragraph in _paragraphs(offer.text):
        if heading := _HEADING.fullmatch(paragraph):
            sections.enter(heading[2], len(heading[1]), is_subject=True)
            continue
        for part in _parts(paragraph):
            leads = (subjects.needed(sections.subjects, part), sections.forbidding)
            text = ": ".join(filter(None, (*leads, part)))
            yield replace(offer, text=text, created=sections.created or offer.created)


def _room() -> int:
    return policy.MEMORY_CHARACTERS - 2 * subjects.LENGTH


def _paragraphs(text: str) -> Iterator[str]:
    """A heading is one by itself. Code and reasons stay with the paragraph above them."""
    lines: list[str] = []
    is_in_code = is_after_gap = False
    for line in text.split("\n"):
        if not (line.strip() or is_in_code):
            is_after_gap = True
            continue
        is_heading = not is_in_code and bool(_HEADING.fullmatch(line))
        goes_on = bool(lines) and (lines[-1].endswith(":") or bool(_EXPLAINS.match(line)))
        if lines and (is_heading or (is_after_gap and not goes_on)):
            yield "\n".join(lines)
            lines = []
        if is_heading:
            yield line
        else:
            lines.append(line)
        is_in_code ^= line.lstrip().startswith(("```", "~~~"))
        is_after_gap = False
    if lines:
        yield "\n".join(lines)


def _parts(paragraph: str) -> Iterator[str]:
    if len(paragraph) <= _room():
        yield paragraph
        return
    lead, *items = (part.strip() for part in _ITEM.split(paragraph))
    if not items:
        lead, _, rest = paragraph.partition("\n")
        lead, items = (lead, [rest]) if rest and lead.endswith(":") else ("", [paragraph])
    if len(lead) > subjects.LENGTH:
        lead, items = "", [lead, *items]
    for item in items:
        yield from (f"{lead.rstrip(':.')}: {part}" if lead else part for part in _whole_lines(item))


def _whole_lines(text: str) -> Iterator[str]:
    """As many at a time as fit."""
    lines: list[str] = []
    length = 0
    for line in text.split("\n"):
        if lines and length + len(line) > _room():
            yield "\n".join(lines)
            lines, length = [], 0
        lines.append(line)
        length += len(line) + 1
    yield "\n".join(lines)
