"""The end of a client's transcript, for the few things that its hooks don't say."""

import json
import os
from collections.abc import Iterator

from conch_desktop.core.untrusted import Fields

_TAIL_BYTES = 2 * 1024 * 1024


def tail(path: str) -> bytes:
    """Empty if it can't be read: these formats are undocumented, and the file may lag."""
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
            return file.read(_TAIL_BYTES)
    except (OSError, ValueError):
        return b""


def rows_with(transcript: bytes, needle: bytes) -> Iterator[Fields]:
    """The JSON lines that contain `needle`, newest first."""
    end = len(transcript)
    while (found := transcript.rfind(needle, 0, end)) >= 0:
        end = transcript.rfind(b"\n", 0, found) + 1
        line_end = transcript.find(b"\n", found)
        try:
            yield Fields(json.loads(transcript[end : line_end if line_end >= 0 else None]))
        except (ValueError, RecursionError):
            continue


def last_message(path: str, kind: str) -> str:
    """For a transcript whose rows have a `type`, and their words in `data.content`."""
    rows = rows_with(tail(path), f'"{kind}"'.encode())
    return next((row.part("data").text("content") for row in rows if row.text("type") == kind), "")
