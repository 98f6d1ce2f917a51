"""Usable memories as JSON that comes back whole, or as Markdown to read."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from msgspec.structs import replace

from conch_desktop.model.memory import Memory
from conch_desktop.transfer.blocks import parsed
from conch_desktop.transfer.dates import as_iso

JSON_FORMAT, JSON_VERSION = "conch-export", 1
MARKDOWN_TITLE = "# What Conch knows\n"
# Readers make a link of anything like an address, even if it is escaped. Only code is left alone.
_LIKE_A_LINK = re.compile(r"://|\w@\w|\w\.[^\W\d]{2}|\d\.\d+\.\d+\.\d|mailto:")
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$]|^[#+\-=]|(?<=\d)[.)]$")
_READER = MarkdownIt("commonmark", {"html": False}).disable(["link", "image", "autolink"])


def exported(memories: Sequence[Memory], form: str, folders: Mapping[str, str] | None = None) -> str:
    """`form` is "json" or "markdown". `folders` has where each project is now. What isn't usable is skipped."""
    usable = sorted((memory for memory in memories if memory.is_usable), key=lambda memory: memory.created)
    moved = {key: folder for key, folder in (folders or {}).items() if key != folder}
    usable = [
        replace(memory, project=moved[memory.project]) if memory.project in moved else memory for memory in usable
    ]
    return _as_json(usable) if form == "json" else _as_markdown(usable)


def texts_in_markdown(markdown: str) -> Iterator[str]:
    for opening, token in pairwise(parsed(markdown)):
        if opening.type == "paragraph_open":
            parts = _READER.parseInline(token.content)[0].children or ()
            yield "".join("\n" if part.type.endswith("break") else part.content for part in parts)


def _as_json(memories: Sequence[Memory]) -> str:
    rows = [
        {
            "id": memory.id,
            "text": memory.text,
            "kind": memory.kind,
            "project": memory.project or None,
            "trust": memory.trust,
            "pinned": memory.pinned,
            "private": memory.private,
            "created": as_iso(memory.created),
            "expires": as_iso(memory.expires),
            "assistant": memory.origin.client or None,
            "source": memory.origin.source.name if memory.origin.source else None,
        }
        for memory in memories
    ]
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"format": "{JSON_FORMAT}", "version": {JSON_VERSION}, "memories": [\n{lines}\n]}}\n'


def _as_markdown(memories: Sequence[Memory]) -> str:
    items: defaultdict[str, list[str]] = defaultdict(list)
    for memory in memories:
        items[memory.project].append("- " + "\\\n  ".join(map(_escaped, memory.text.split("\n"))))
    sections = (f"## {_escaped(project) or 'Everywhere'}\n\n" + "\n".join(items[project]) for project in sorted(items))
    return "\n".join([MARKDOWN_TITLE, *(f"{section}\n" for section in sections)])


def _escaped(line: str) -> str:
    return " ".join(
        _code(word) if _LIKE_A_LINK.search(word) else _MARKUP.sub(r"\\\g<0>", word) for word in line.split()
    )


def _code(word: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
    return f"{fence} {word} {fence}" if "`" in word else f"`{word}`"
