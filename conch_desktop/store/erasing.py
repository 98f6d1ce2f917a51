"""What must change for a memory's words to be gone from the store."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace

from conch_desktop.guard.verdict import Reason
from conch_desktop.resources.wording import tr
from conch_desktop.store.catalog import Catalog
from conch_desktop.store.database import Database
from conch_desktop.store.records import Memory, Origin
from conch_desktop.text.forms import one_line, plain_form
from conch_desktop.text.words import terms

KEPT_SECONDS = 30 * 24 * 3600
_REWORDED_SHARE = 0.6
_QUOTED_CHARACTERS = 150  # a reason quotes no more of another memory than this


def is_overdue(memory: Memory, now: float) -> bool:
    return memory.is_restorable and now - memory.updated > KEPT_SECONDS


def erasure(memory: Memory, catalog: Catalog) -> Iterator[tuple[str, Memory]]:
    """It, the memories in its history, and every quotation of their words elsewhere."""
    gone = [memory, *(catalog.replaced_only_by(memory) if memory.state == "forgotten" else ())]
    texts = [text for each in gone for text in (each.text, *(wording.text for wording in each.earlier))]
    quotes = [_comparable(text)[:_QUOTED_CHARACTERS].rstrip(".") for text in texts]
    for other in list(catalog.quoting()):
        if other not in gone and (cleaned := _without_quotes(other, quotes)) != other:
            yield "quote-erased", cleaned
    # All that stays is keyed hashes, so that it isn't learned again.
    for each in reversed(gone):
        yield (
            "erase" if each is memory else "history-erased",
            Memory(each.id, "", state="erased", unwanted=each.unwanted),
        )


def empty_the_journal(db: Database) -> bool:
    """Old pages stay in SQLite's journal until this. False while another program is reading the store."""
    try:
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except sqlite3.Error:
        return False


def _without_quotes(memory: Memory, quotes: list[str]) -> Memory:
    gists = list(filter(None, map(terms, quotes)))

    def quoted_in(text: str) -> bool:
        return any(map(_comparable(text).__contains__, filter(None, quotes)))

    def origin_without(origin: Origin) -> Origin:
        source = origin.source
        if not (source and source.passage):
            return origin
        # A passage that the erased memory rewords says the same.
        found = terms(source.passage)
        says_it = quoted_in(source.passage) or any(len(each & found) >= _REWORDED_SHARE * len(each) for each in gists)
        return replace(origin, source=replace(source, passage="")) if says_it else origin

    def reasons_without(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
        erased = tr("It has to do with a memory that you erased.")
        return tuple(replace(r, sentence=erased) if "“" in r.sentence and quoted_in(r.sentence) else r for r in reasons)

    return replace(
        memory,
        origin=origin_without(memory.origin),
        reasons=reasons_without(memory.reasons),
        noted=reasons_without(memory.noted),
        earlier=tuple(replace(wording, origin=origin_without(wording.origin)) for wording in memory.earlier),
    )


def _comparable(text: str) -> str:
    return one_line(plain_form(text))
