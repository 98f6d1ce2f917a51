"""Reads the JSON that other memories export. Each reader gives None for a record that isn't its own."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import KINDS
from conch_desktop.transfer import export
from conch_desktop.transfer.blocks import DATED
from conch_desktop.transfer.offers import LEFT_OUT, Offer, Unfit, about
from conch_desktop.transfer.prose import read_prose

Record = dict[str, Any]
Reader = Callable[[Record], Iterable[Offer] | None]

_NUMBERED = re.compile(r"^\d{1,5}\. ", re.MULTILINE)
_LATEST_DATE = 32_000_000_000.0


def offers_in(value: Any) -> Iterable[Offer] | None:
    if isinstance(value, str):
        return [Offer(value)]
    record = _record(value)
    return next((offers for read in READERS if (offers := read(record)) is not None), None)


def is_one_page(value: Any) -> bool:
    return bool(_record(value).get("next")) and "results" in _record(value)


def _chatgpt(record: Record) -> Iterable[Offer] | None:
    if not isinstance(record.get("mapping"), dict):
        return None
    offers = []
    for node in record["mapping"].values():
        message = _record(_record(node).get("message"))
        content = _record(message.get("content"))
        if message.get("recipient") == "bio" and _record(message.get("author")).get("role") == "assistant":
            # Saves are history: they include memories that were deleted since.
            offers += [Offer(part, "history") for part in _list(content, "parts") if isinstance(part, str)]
        elif isinstance(listed := content.get("model_set_context"), str):
            at = _time(message.get("create_time")) or _time(record.get("update_time")) or 1.0
            offers += [Offer(text, listed_at=at) for text in _numbered(listed)]
    return offers


@lru_cache(maxsize=1)  # conversation after conversation has the same list
def _numbered(listed: str) -> list[str]:
    entries = map(str.strip, _NUMBERED.split(listed))
    return [entry[date.end() :] if (date := DATED.match(entry)) else entry for entry in entries]


def _claude(record: Record) -> Iterator[Offer] | None:
    def offers() -> Iterator[Offer]:
        yield from read_prose(_text(record, "conversations_memory", ""))
        projects = _record(record.get("project_memories"))
        for name in projects:
            yield from read_prose(_text(projects, name, ""))
        for file in map(_record, _list(record, "memory_files")):
            yield from read_prose(_text(file, "content"), PurePosixPath(_text(file, "path", "")).stem)

    return offers() if record.keys() & {"conversations_memory", "project_memories", "memory_files"} else None


def _graph(record: Record) -> Iterable[Offer] | None:
    """The reference MCP memory server: a line of its file, or the whole graph."""
    if "observations" in record and "name" in record:
        facts = ({"observations": each} for each in _list(record, "observations"))
        return [Offer(about(_text(record, "name"), _text(fact, "observations"))) for fact in facts]
    if "relationtype" in record:
        relation = _text(record, "relationtype").replace("_", " ")
        return [Offer(f"{_text(record, 'from')} {relation} {_text(record, 'to')}")]
    return _each(record, "entities", "relations") if "entities" in record and "relations" in record else None


def _own(record: Record) -> Iterable[Offer] | None:
    if record.get("format") != export.JSON_FORMAT:
        return None
    if record.get("version") != export.JSON_VERSION:
        raise Unfit(tr("it was exported by a newer Conch, so update Conch to read it."))
    return [
        Offer(
            _text(memory, "text"),
            kind=memory["kind"] if memory.get("kind") in KINDS else "fact",
            project=_text(memory, "project", "")[:4096].replace("\0", ""),
            pinned=memory.get("pinned") is True,
            private=private if isinstance(private := memory.get("private"), bool) else None,
            created=_time(memory.get("created")),
            expires=_time(memory.get("expires")),
        )
        for memory in map(_record, _list(record, "memories"))
    ]


def _listing(record: Record) -> Iterable[Offer] | None:
    """mem0, OpenMemory and mcp-memory-service."""
    name = next((name for name in ("results", "memories") if isinstance(record.get(name), list)), None)
    is_its_own = name and (not record[name] or offers_in(record[name][0]) is not None or len(record[name]) > 1)
    return _each(record, name) if name and is_its_own else None


def _single(record: Record) -> Iterable[Offer] | None:
    names = [name for name in ("memory", "content", "text") if name in record]
    # A chat's message isn't a memory, though mem0 notes the role that a memory came from.
    if not names or ("memory" not in names and record.keys() & {"role", "sender", "rating"}):
        return None
    states = {str(record.get(name)).lower() for name in ("state", "status")}
    is_left_out = states & LEFT_OUT or record.get("deleted_at") or record.get("archived_at")
    return [] if is_left_out else [Offer(_text(record, next(filter(record.get, names), names[0]), ""))]


READERS: tuple[Reader, ...] = (_own, _chatgpt, _claude, _graph, _listing, _single)


def _each(record: Record, *names: str) -> Iterator[Offer]:
    for name in names:
        for number, value in enumerate(_list(record, name), 1):
            place = tr("entry {number} of “{name}”", number=number, name=name)
            try:
                is_nested = bool(_record(value).keys() & {"results", "memories", "entities"})
                if is_nested or (offers := offers_in(value)) is None:
                    raise Unfit(tr("it has no memory's text."))
                yield from offers
            except Unfit as problem:
                raise Unfit(str(problem), place) from None


def _record(value: Any) -> Record:
    return {name.lower(): part for name, part in value.items()} if isinstance(value, dict) else {}


def _list(record: Record, name: str) -> list[Any]:
    if not isinstance(value := record.get(name) or [], list):
        raise Unfit(tr("“{name}” isn't a list.", name=name))
    return value


def _text(record: Record, name: str, default: str | None = None) -> str:
    value = default if record.get(name) is None else record[name]
    if not isinstance(value, str):
        raise Unfit(tr("“{name}” isn't text.", name=name))
    return value.replace("\r\n", "\n")


def _time(value: Any) -> float:
    """0 for what isn't a time."""
    try:
        moment = datetime.fromisoformat(value).timestamp() if isinstance(value, str) else float(value)
    except (ValueError, TypeError, OverflowError, OSError):
        return 0.0
    return moment if math.isfinite(moment) and 0 < moment < _LATEST_DATE else 0.0
