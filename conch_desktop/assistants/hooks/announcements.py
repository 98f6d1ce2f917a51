"""Ties an MCP request to its chat: the before-tool hook announces the call, and the request claims it once."""

import hashlib
import json
import os
from dataclasses import dataclass, replace

import msgspec

from conch_desktop.core.untrusted import Fields
from conch_desktop.memory.chats import Chats

MOST_ANNOUNCEMENTS = 1000
# A client's own permission prompt may stand between the hook and the request, even overnight.
SECONDS_BY_KEY = 48 * 3600
SECONDS_BY_DIGEST = 60
# Only Conch's own fields: a client may add one of its own on the way.
_FIELDS = ("text", "kind", "scope", "replaces", "query", "id")


@dataclass(frozen=True, slots=True)
class Announcement:
    """A hook's word that a chat is about to make one call."""

    client: str
    session: str
    by_subagent: bool
    digest: str
    at: float
    is_for_a_command: bool = False  # one of Conch's own, in the assistant's shell
    was_used: bool = False


def digest_of(tool: str, arguments: Fields) -> str:
    return hashlib.sha256(json.dumps([tool, *map(arguments.text, _FIELDS)]).encode()).hexdigest()


class Announcements:
    """The announced calls that no request has claimed yet."""

    def __init__(self, chats: Chats) -> None:
        self._chats = chats

    def announce(self, announcement: Announcement, call_id: str = "") -> str:
        """The key that claims it: the client's call id, or else a new ticket."""
        key = call_id[:200] or os.urandom(12).hex()
        others = [each for each in self._open().items() if each[0] != key and _is_fresh(each[1], announcement.at)]
        self._keep(dict([*others, (key, announcement)][-MOST_ANNOUNCEMENTS:]))
        return key

    def claim(self, key: str, digest: str, client: str | None, now: float) -> Announcement | None:
        """`client` is None when the caller's name is one that Conch doesn't know.

        With no key, a recent announcement of these very arguments; two from different chats claim nothing.
        """
        seconds, announced = SECONDS_BY_KEY if key else SECONDS_BY_DIGEST, self._open()

        def fits(found: Announcement) -> bool:
            return found.digest == digest and client in (None, found.client) and now - found.at < seconds

        keys = [key[:200]] if key else list(announced)
        fitting = [key for key in keys if key in announced and fits(announced[key])]
        if len({(announced[key].session, announced[key].by_subagent) for key in fitting}) != 1:
            return None
        claimed = announced.pop(fitting[-1])
        self._keep(announced)
        return claimed

    def claim_command(self, command: str, now: float) -> Announcement | None:
        """The latest for that command. It stays, since a loop may run the command again."""
        announced = self._open()
        for key, found in reversed(announced.items()):
            if found.is_for_a_command and found.digest == command and _is_fresh(found, now):
                self._keep(announced | {key: replace(found, was_used=True)})
                return found
        return None

    def end_commands(self, session: str, *, only_the_used: bool) -> None:
        """One that wasn't used yet may be running in the background, until the person's next prompt."""
        announced = self._open()
        ended = [
            key
            for key, found in announced.items()
            if found.is_for_a_command and found.session == session and (found.was_used or not only_the_used)
        ]
        if ended:
            self._keep({key: found for key, found in announced.items() if key not in ended})

    def _open(self) -> dict[str, Announcement]:
        return msgspec.json.decode(self._chats.shared or b"{}", type=dict[str, Announcement])

    def _keep(self, announced: dict[str, Announcement]) -> None:
        self._chats.shared = msgspec.json.encode(announced)


def _is_fresh(announcement: Announcement, now: float) -> bool:
    return now - announcement.at < SECONDS_BY_KEY
