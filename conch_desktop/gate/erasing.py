"""What must change for a memory's words to be gone from the store."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from conch_desktop.core.i18n import tr
from conch_desktop.gate.catalog import Catalog
from conch_desktop.guard.verdict import Reason
from conch_desktop.model.memory import DAY, Memory, Origin
from conch_desktop.text.forms import one_line, plain_form
from conch_desktop.text.words import terms
from conch_desktop.vault.database import Database

KEPT_SECONDS = 30 * DAY
_REWORDED_SHARE = 0.6
_QUOTED_CHARACTERS = 150  # a reason quotes no more of another memory than this


def is_overdue(memory: Memory, now: float) -> bool:
    return memory.is_restorable and now - memory.updated > KEPT_SECONDS


def erasure(memory: Memory, catalog: Catalog) -> Iterator[tuple[str, Memory]]:
    """It, the memories in its history, and every quotation of their words elsewhere."""
    gone = [memory, *(catalog.replaced_only_by(memory) if memory.state == "forgotten" else ())]
    texts = [text for each in gone for text in (*each.wordings, *(wording.text for wording in each.earlier))]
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


def as_a_backup_may_have_it(then: Memory, now: Memory, present: Mapping[str, Memory]) -> Memory:
    """The erased words are gone, so can't be looked for: an old copy keeps only the quotations that `now` has."""
    if now.state == "erased":
        return now
    if now.state == "merged" and (kept := present.get(now.merged_into)) and kept.state in ("erased", "merged"):
        return now
    then = _without_erased_parts(then, present)
    origins = (now.origin, *(wording.origin for wording in now.earlier), *(part.origin for part in now.tidied))
    passages = {origin.source.passage for origin in origins if origin.source}
    sentences = {reason.sentence for reason in now.reasons + now.noted}
    return _without(then, lambda passage: passage not in passages, lambda sentence: sentence not in sentences)


def _without_erased_parts(memory: Memory, present: Mapping[str, Memory]) -> Memory:
    parts = (part for part in memory.tidied if present.get(part.id, part).state != "erased")
    return replace(memory, tidied=tuple(_without_erased_parts(part, present) for part in parts))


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

    def says_it(passage: str) -> bool:
        """A passage that the erased memory rewords says the same."""
        found = terms(passage)
        return quoted_in(passage) or any(len(each & found) >= _REWORDED_SHARE * len(each) for each in gists)

    return _without(memory, says_it, quoted_in)


def _without(memory: Memory, passage_goes: Callable[[str], bool], sentence_goes: Callable[[str], bool]) -> Memory:
    def origin_without(origin: Origin) -> Origin:
        source = origin.source
        goes = source and source.passage and passage_goes(source.passage)
        return replace(origin, source=replace(source, passage="")) if source and goes else origin

    def reasons_without(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
        erased = tr("It has to do with a memory that you erased.")
        return tuple(
            replace(r, sentence=erased) if "“" in r.sentence and sentence_goes(r.sentence) else r for r in reasons
        )

    return replace(
        memory,
        origin=origin_without(memory.origin),
        reasons=reasons_without(memory.reasons),
        tidied=tuple(_without(part, passage_goes, sentence_goes) for part in memory.tidied),
        noted=reasons_without(memory.noted),
        earlier=tuple(replace(wording, origin=origin_without(wording.origin)) for wording in memory.earlier),
    )


def _comparable(text: str) -> str:
    return one_line(plain_form(text))
