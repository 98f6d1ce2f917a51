"""Reads the JSON that other memories export. Each reader gives None for a record that isn't its own."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import KINDS
from conch_desktop.transfer import export
from conch_desktop.transfer.chatgpt import read_conversation
from conch_desktop.transfer.dates import made_at, moment_of
from conch_desktop.transfer.fields import Record, as_record, list_in, text_in
from conch_desktop.transfer.offers import LEFT_OUT, Offer, Unfit
from conch_desktop.transfer.prose import read_prose
from conch_desktop.transfer.subjects import about, with_fields

Reader = Callable[[Record], Iterable[Offer] | None]

_ID = re.compile(r"[\da-f\-]{8,}|\w?\d+", re.IGNORECASE)
_OBSERVED = ("text", "content", "observation", "fact", "value", "contents")


def offers_in(value: Any) -> Iterable[Offer] | None:
    if isinstance(value, str):
        return [Offer(value)]
    record = as_record(value)
    return next((offers for read in READERS if (offers := read(record)) is not None), None)


def is_one_page(value: Any) -> bool:
    return bool(as_record(value).get("next")) and "results" in as_record(value)


def is_only_text(value: Any) -> bool:
    """Any program may write a string, or a record with a text, so nothing says that it is a memory."""
    record = as_record(value)
    return isinstance(value, str) or bool("memory" not in record and record.keys() & {"content", "text"})


def _claude(record: Record) -> Iterator[Offer] | None:
    def offers() -> Iterator[Offer]:
        yield from read_prose(text_in(record, "conversations_memory", ""))
        projects = as_record(record.get("project_memories"))
        for name in projects:
            is_id = _ID.fullmatch(name)
            for offer in read_prose(text_in(projects, name, ""), "" if is_id else name):
                yield replace(offer, project_id=name) if is_id else offer
        for file in map(as_record, list_in(record, "memory_files")):
            for offer in read_prose(text_in(file, "content"), PurePosixPath(text_in(file, "path", "")).stem):
                yield replace(offer, created=offer.created or made_at(file))

    if record.keys() & {"conversations_memory", "project_memories", "memory_files"}:
        return offers()
    return iter(()) if record.keys() & {"chat_messages", "prompt_template"} else None


def _graph(record: Record) -> Iterable[Offer] | None:
    """The reference MCP memory server: a line of its file, or the whole graph."""
    if "observations" in record and "name" in record:
        return [offer for each in list_in(record, "observations") for offer in _observed(each, record)]
    if "relationtype" in record:
        relation = text_in(record, "relationtype").replace("_", " ")
        return [Offer(f"{text_in(record, 'from')} {relation} {text_in(record, 'to')}", created=made_at(record))]
    return _each(record, "entities", "relations") if "entities" in record and "relations" in record else None


def _observed(observation: Any, entity: Record) -> Iterator[Offer]:
    """The server's forks write an object with a date where it has a string."""
    fact = as_record(observation)
    words = next((fact[name] for name in _OBSERVED if name in fact), observation)
    name, text = text_in(entity, "name"), text_in({"observations": words}, "observations")
    if not _is_left_out(fact):
        yield Offer(about(name, text.replace("\xa0", " ")), created=made_at(fact) or made_at(entity), subject=name)


def _own(record: Record) -> Iterable[Offer] | None:
    if record.get("format") != export.JSON_FORMAT:
        return None
    if record.get("version") != export.JSON_VERSION:
        raise Unfit(tr("it was exported by a newer Conch, so update Conch to read it."))
    return [
        Offer(
            text_in(memory, "text"),
            kind=memory["kind"] if memory.get("kind") in KINDS else "fact",
            project=text_in(memory, "project", "")[:4096].replace("\0", ""),
            pinned=memory.get("pinned") is True,
            private=private if isinstance(private := memory.get("private"), bool) else None,
            created=moment_of(memory.get("created")),
            expires=moment_of(memory.get("expires")),
        )
        for memory in map(as_record, list_in(record, "memories"))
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
    if _is_left_out(record):
        return []
    fields = as_record(record.get("metadata")) | record
    text = text_in(record, next(filter(record.get, names), names[0]), "").replace("\xa0", " ")
    return [with_fields(Offer(text, created=made_at(fields)), fields)]


def _is_left_out(record: Record) -> bool:
    states = {str(record.get(name)).lower() for name in ("state", "status")}
    return bool(states & LEFT_OUT or record.get("deleted_at") or record.get("archived_at"))


READERS: tuple[Reader, ...] = (_own, read_conversation, _claude, _graph, _listing, _single)


def _each(record: Record, *names: str) -> Iterator[Offer]:
    for name in names:
        for number, value in enumerate(list_in(record, name), 1):
            place = tr("entry {number} of “{name}”", number=number, name=name)
            try:
                is_nested = bool(as_record(value).keys() & {"results", "memories", "entities"})
                if is_nested or (offers := offers_in(value)) is None:
                    raise Unfit(tr("it has no memory's text."))
                yield from offers
            except Unfit as problem:
                raise Unfit(str(problem), place) from None
