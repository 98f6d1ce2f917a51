"""Parts of a prompt that a client marks as not typed."""

import re
from collections.abc import Generator

from conch_desktop.assistants.hooks.events import Event, Read
from conch_desktop.guard.attribution.said import PASTED
from conch_desktop.model.sources import Source


def without_marked(text: str, opening: str, closing: str, source: Source = PASTED) -> Generator[Event, None, str]:
    """Yields the marked part as read, and returns the rest.

    That part runs from the first opening to the last closing, because it may itself contain either.
    """
    start = text.find(opening)
    if start < 0:
        return text
    last = max(re.finditer(re.escape(closing) + r"(?:[^>\n]{0,40}>)?", text), key=re.Match.end, default=None)
    end = last.end() if last and last.start() > text.rfind(opening) else len(text)
    yield Read(text[start:end], source)
    return f"{text[:start]}\n\n{text[end:]}"
