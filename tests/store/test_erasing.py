import sqlite3
from contextlib import closing

import pytest

from conch_desktop.core.errors import AlreadyKnown, NoSuchMemory, NotAllowed, StillInJournal
from conch_desktop.gate.erasing import KEPT_SECONDS
from conch_desktop.gate.proposal import Proposal
from conch_desktop.guard.evidence import NO_EVIDENCE
from tests.store.answers import add_own, edit, yes
from tests.support.story import evidence

WORDINGS = ["Sees Dr Quill on Mondays", "Sees Dr Quill on Fridays", "Sees Dr Quill on Sundays"]


def sealed_rows(home, table="memories"):
    with closing(sqlite3.connect(home / "store.db")) as db:
        return dict(db.execute(f"SELECT {'seq' if table == 'activity' else 'id'}, sealed FROM {table}"))


def all_that_the_key_opens(store, home):
    tables = ("memories", "settings", "activity", "showings", "chats")
    rows = ((table, *row) for table in tables for row in sealed_rows(home, table).items())
    return b"".join(store._key.open(table, str(row_id), sealed) for table, row_id, sealed in rows)


def test_no_wording_or_quotation_is_left_in_any_file(store, home, open_store):
    ever_sealed = set()

    def noting(memory):
        ever_sealed.update(sealed_rows(home).values())
        return memory

    first = noting(add_own(store, WORDINGS[0]))
    edited = noting(edit(store, first, WORDINGS[1]))
    last = noting(store.add(WORDINGS[2], evidence(WORDINGS[2]), replaces=edited.id))
    rival = noting(store.add("Sees nobody", NO_EVIDENCE, replaces=last.id))
    neighbour = noting(
        store.add("Parking is free", evidence("hi", f"{WORDINGS[2]}. Parking is free.", kind="workspace"))
    )
    assert "Quill" in rival.reasons[-1].sentence
    assert "Quill" in neighbour.origin.source.passage
    gone = noting(store.forget(last.id, yes(last)))

    store.erase(gone.id, yes(gone))
    on_disk = b"".join(path.read_bytes() for path in home.iterdir())
    assert not any(sealed[-40:] in on_disk for sealed in ever_sealed)
    assert b"Quill" not in all_that_the_key_opens(store, home)
    store = open_store()
    assert (bool(store.damage), store.catalog.get(neighbour.id).is_usable) == (False, True)
    with pytest.raises(NoSuchMemory):
        store.restore(gone.id, yes(store.catalog.get(gone.id)))
    assert store.add(WORDINGS[2]) is None


def test_putting_the_old_row_back_does_not_bring_the_words_back(store, home, open_store):
    memory = add_own(store, WORDINGS[0])
    old = sealed_rows(home)[memory.id]
    store.erase(memory.id, yes(store.forget(memory.id, yes(memory))))
    with closing(sqlite3.connect(home / "store.db")) as db, db:
        db.execute("UPDATE memories SET sealed = ?", [old])
    assert open_store().catalog.count_usable() == 0


def test_only_what_was_forgotten_thirty_days_ago_goes_by_itself(store, clock):
    old, recent, kept = (add_own(store, text) for text in WORDINGS)
    store.forget(old.id, yes(old))
    clock.now += 3600
    store.forget(recent.id, yes(recent))
    clock.now += KEPT_SECONDS - 60
    store.erase_overdue(10)
    assert [store.catalog.get(memory.id).state for memory in (old, recent, kept)] == ["erased", "forgotten", "usable"]
    with pytest.raises(NotAllowed):
        store._commit(Proposal("erase-overdue", store.catalog.get(recent.id)))


def test_a_reader_that_keeps_the_journal_full_is_reported(store, home):
    memory = add_own(store, WORDINGS[0])
    gone = store.forget(memory.id, yes(memory))
    store._db.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(home / "store.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM memories").fetchall()
        with pytest.raises(StillInJournal):
            store.erase(gone.id, yes(gone))
    store.erase_overdue(1)
    assert (home / "store.db-wal").stat().st_size == 0


def test_a_passage_that_the_erased_memory_reworded_goes_too(store):
    given = evidence("hi", "Jane has an appointment at the clinic on Friday, and parking is free.", kind="workspace")
    private, other = (store.add(text, given) for text in ("Jane's clinic appointment is on Friday", "Parking is free"))
    store.erase(private.id, yes(store.forget(private.id, yes(private))))
    assert (other.origin.source.passage != "", store.catalog.get(other.id).origin.source.passage) == (True, "")


def test_bringing_back_makes_no_second_copy(store):
    first = add_own(store, WORDINGS[0])
    gone = store.forget(first.id, yes(first))
    add_own(store, WORDINGS[0])
    with pytest.raises(AlreadyKnown):
        store.restore(gone.id, yes(gone))
