"""Ties an MCP request to its chat: the before-tool hook announces the call, and the request claims it once."""

import hashlib
import json
import os
from dataclasses import dataclass

from conch_desktop.core.untrusted import Fields

MOST_ANNOUNCEMENTS = 1000
# A client's own permission prompt may stand between the hook and the request.
SECONDS_BY_KEY = 3600
SECONDS_BY_DIGEST = 60
# Only Conch's own fields: Gemini CLI adds one of its own on the way.
_FIELDS = ("text", "kind", "scope", "replaces", "query", "id")


@dataclass(frozen=True, slots=True)
class Announcement:
    """A hook's word that a chat is about to make one call."""

    client: str
    session: str
    by_subagent: bool
    digest: bytes
    at: float


def digest_of(tool: str, arguments: Fields) -> bytes:
    return hashlib.sha256(json.dumps([tool, *map(arguments.text, _FIELDS)]).encode()).digest()


class Announcements:
    """The announced calls that no request has claimed yet."""

    def __init__(self) -> None:
        self._open: dict[str, Announcement] = {}

    def announce(self, announcement: Announcement, call_id: str = "") -> str:
        """The key that claims it: the client's call id, or else a new ticket."""
        key = call_id[:200] or os.urandom(12).hex()
        self._open.pop(key, None)
        self._open[key] = announcement
        if len(self._open) > MOST_ANNOUNCEMENTS:
            del self._open[next(iter(self._open))]
        return key

    def claim(self, key: str, digest: bytes, client: str | None, now: float) -> Announcement | None:
        """`client` is None when the caller's name is one that Conch doesn't know.

        With no key, the one recent announcement of these very arguments; two of them claim nothing.
        """
        seconds = SECONDS_BY_KEY if key else SECONDS_BY_DIGEST

        def fits(found: Announcement) -> bool:
            return found.digest == digest and client in (None, found.client) and now - found.at < seconds

        keys = [key[:200]] if key else list(self._open)
        fitting = [key for key in keys if key in self._open and fits(self._open[key])]
        return self._open.pop(fitting[0]) if len(fitting) == 1 else None
