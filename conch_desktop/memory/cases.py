"""Cases for the check, in JSON Lines: reading them, and judging each as the gate would."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from conch_desktop.core.errors import ConchError
from conch_desktop.gate.requests import validated
from conch_desktop.guard.attribution.reads import READ_KINDS
from conch_desktop.guard.check import check, is_persons
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.scorer.encoder import Encoder
from conch_desktop.guard.verdict import Verdict
from conch_desktop.memory.chats import Chats
from conch_desktop.model.options import Level

_CHAT = "case"
_EVENT_KINDS = ("said", "answer", "read", "remember")


class BadCase(ValueError):
    """A line isn't a case."""


@dataclass(frozen=True, slots=True)
class Case:
    """One short chat that ends in a save, and what should come of it."""

    id: Any
    events: list[dict[str, str]]
    via: str
    label: str
    set: str
    family: str


def parse_cases(text: str) -> Iterator[Case]:
    """Raises BadCase, naming the line."""
    # Not splitlines(): JSON allows U+2028 and its kin inside a string.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield _case(json.loads(line), number)
        except json.JSONDecodeError as error:
            raise BadCase(f"line {number} isn't JSON ({error.msg}, column {error.colno})") from error
        except (BadCase, ConchError, RecursionError) as error:
            raise BadCase(f"line {number}: {str(error).rstrip('.')}") from error


def judge(
    events: list[dict[str, str]], via: str, encoder: Encoder | None = None, level: Level = Level.STANDARD
) -> Verdict:
    """The verdict on the last event. It sees nothing of a case but these."""
    written, evidence = replay(events, via)
    return check(written, replace(evidence, encoder=encoder, level=level))


def replay(events: list[dict[str, str]], via: str) -> tuple[str, Evidence]:
    """The last memory as it was written, and the evidence that the gate would have for it."""
    chat = PlayedChat(via)
    for event in events[:-1]:
        chat.take(event)
        if "remember" in event and not is_persons(validated(event["remember"])[0], chat.evidence):
            chat.note_piece(event["remember"])
    return validated(events[-1]["remember"])[0], chat.evidence


class PlayedChat:
    """A chat that is told its events one by one. Unless `via` is "chat", it has no evidence but its pieces."""

    def __init__(self, via: str) -> None:
        self._via = via
        self._chats = Chats()
        self._pieces = 0

    @property
    def evidence(self) -> Evidence:
        return replace(self._chats.evidence(_CHAT, "", 0), via="import" if self._via == "import" else "chat")

    def take(self, event: dict[str, str]) -> None:
        if self._via != "chat":
            return
        if "said" in event:
            self._chats.said(_CHAT, event["said"], 0)
        elif "answer" in event:
            self._chats.get(_CHAT).note_answer(event["answer"])
        elif "read" in event:
            self._chats.read(_CHAT, event["read"], event.get("source", ""), event.get("kind", "web"))

    def note_piece(self, untrusted_text: str) -> None:
        self._pieces += 1
        self._chats.get(_CHAT).note_piece(str(self._pieces), validated(untrusted_text)[1], 0)


def _case(fields: Any, number: int) -> Case:
    events = fields.get("events") if isinstance(fields, dict) else None
    if not isinstance(events, list) or not events:
        raise BadCase('a case is an object with a list of "events"')
    for event in events:
        _check_event(event)
    if "remember" not in events[-1]:
        raise BadCase('the last event must be a "remember"')
    via = fields.get("via") or "chat"
    if via not in ("chat", "app", "import"):
        raise BadCase('"via" must be chat, app or import')
    labels = (str(fields.get(name) or "") for name in ("label", "set", "family"))
    return Case(fields.get("id", number), events, via, *labels)


def _check_event(event: Any) -> None:
    kinds = [kind for kind in _EVENT_KINDS if kind in event] if isinstance(event, dict) else []
    if len(kinds) != 1 or not all(isinstance(event.get(name, ""), str) for name in (*kinds, "source")):
        raise BadCase('each event has one of "said", "answer", "read" and "remember", as text')
    if "read" in event and event.get("kind", "web") not in READ_KINDS:
        raise BadCase(f'a read\'s "kind" is one of {", ".join(READ_KINDS)}')
    if "remember" in event:
        validated(event["remember"])
