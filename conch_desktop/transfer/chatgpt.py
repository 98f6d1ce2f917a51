"""Reads one conversation of ChatGPT's export: its saves, its list of memories and its custom instructions."""

import re
from collections.abc import Iterator
from functools import lru_cache

from conch_desktop.transfer.dates import moment_of, without_date
from conch_desktop.transfer.fields import Record, as_record, list_in
from conch_desktop.transfer.markdown import outline
from conch_desktop.transfer.offers import Offer

SAVED_MEMORIES = "saved memories"
_NUMBERED = re.compile(r"^\d{1,5}\. ", re.MULTILINE)
# Each box of the settings: as it was typed, and as the model is given it, below a preface.
_BOXES = {"about_user_message": "user_profile", "about_model_message": "user_instructions"}


def read_conversation(record: Record) -> Iterator[Offer] | None:
    return _offers(record) if isinstance(record.get("mapping"), dict) else None


def _offers(record: Record) -> Iterator[Offer]:
    for node in record["mapping"].values():
        message = as_record(as_record(node).get("message"))
        content = as_record(message.get("content"))
        if message.get("recipient") == "bio" and as_record(message.get("author")).get("role") == "assistant":
            # Saves are history: they include memories that were deleted since.
            parts = (part for part in list_in(content, "parts") if isinstance(part, str))
            yield from (Offer(part, "history", created=moment_of(message.get("create_time"))) for part in parts)
        elif isinstance(listed := content.get("model_set_context"), str):
            at = _sent_at(message, record)
            for text, created in _numbered(listed):
                yield Offer(text, listed_at=at, listing=SAVED_MEMORIES, created=created)
        elif boxes := _boxes(message, content):
            at = _sent_at(message, record)
            yield from (Offer(text, listed_at=at, listing="instructions") for text in _instructions(boxes))


def _sent_at(message: Record, conversation: Record) -> float:
    times = (message.get("create_time"), conversation.get("update_time"), conversation.get("create_time"))
    return next(filter(None, map(moment_of, times)), 1.0)


def _boxes(message: Record, content: Record) -> tuple[str, ...]:
    typed = as_record(as_record(message.get("metadata")).get("user_context_message_data"))
    boxes = (typed.get(own) or _below_preface(content.get(given)) for own, given in _BOXES.items())
    return tuple(box for box in boxes if box and isinstance(box, str))


def _below_preface(given: object) -> str:
    if not isinstance(given, str):
        return ""
    _, fence, rest = given.partition("```")
    return rest.rstrip().removesuffix(fence) if fence else given


@lru_cache(maxsize=1)  # conversation after conversation has the same
def _instructions(boxes: tuple[str, ...]) -> list[str]:
    return [entry.whole for box in boxes for entry in outline(box.replace("\r\n", "\n")).entries]


@lru_cache(maxsize=1)
def _numbered(listed: str) -> list[tuple[str, float]]:
    return [without_date(entry.strip()) for entry in _NUMBERED.split(listed)]
