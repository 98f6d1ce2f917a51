import asyncio
import sqlite3
from contextlib import closing

import pytest

from conch_desktop.core.errors import AlreadyKnown, NoSuchMemory, NotAllowed, StillInUse
from conch_desktop.core.progress import Progress
from conch_desktop.gate.requests import Request
from conch_desktop.guard.evidence import NO_EVIDENCE
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import DAY, KEPT_SECONDS
from conch_desktop.store.steady_clock import DOUBT_SECONDS
from tests.support.answers import add_own, answer, edit, erase_overdue, expire_due
from tests.support.files import all_that_opens, keys_of, sql
from tests.support.story import evidence

WORDINGS = ["Sees Dr Quill on Mondays", "Sees Dr Quill on Fridays", "Sees Dr Quill on Sundays"]


def test_no_wording_or_quotation_is_left_in_any_file(store, home, open_store):
    ever_sealed = set()

    def noting(memory):
        ever_sealed.update(sealed for _, sealed in sql(home, "SELECT * FROM memories"))
        return memory

    first = noting(add_own(store, WORDINGS[0]))
    edited = noting(edit(store, first, WORDINGS[1]))
    last = noting(store.saving.add(WORDINGS[2], evidence(WORDINGS[2]), replaces=edited.id))
    rival = noting(store.saving.add("Sees nobody", NO_EVIDENCE, replaces=last.id))
    neighbour = noting(
        store.saving.add("Parking is free", evidence("hi", f"{WORDINGS[2]}. Parking is free.", kind="workspace"))
    )
    assert rival.reasons[-1].about == last.id
    assert "Quill" in neighbour.origin.source.passage
    gone = noting(answer(store, Action.FORGET, last))

    answer(store, Action.ERASE, gone)
    on_disk = b"".join(path.read_bytes() for path in home.iterdir())
    unchanged = dict(sql(home, "SELECT * FROM memories"))[rival.id]  # its reason has an id, and no words
    assert {sealed for sealed in ever_sealed if sealed[-40:] in on_disk} == {unchanged}
    assert "Quill" not in all_that_opens(home, keys_of(store))
    store = open_store()
    assert (bool(store.vault.damage), store.catalog.get(neighbour.id).is_usable) == (False, True)
    with pytest.raises(NoSuchMemory):
        answer(store, Action.RESTORE, gone)
    assert store.saving.add(WORDINGS[2]) is None


def test_putting_the_old_row_back_does_not_bring_the_words_back(store, home, open_store):
    memory = add_own(store, WORDINGS[0])
    old = sql(home, "SELECT sealed FROM memories")[0][0]
    answer(store, Action.FORGET, memory)
    answer(store, Action.ERASE, memory)
    with closing(sqlite3.connect(home / "store.db")) as db, db:
        db.execute("UPDATE memories SET sealed = ?", [old])
    assert open_store().catalog.count_usable() == 0


def test_only_what_was_forgotten_thirty_days_ago_goes_by_itself(store, clock):
    old, recent, kept = (add_own(store, text) for text in WORDINGS)
    answer(store, Action.FORGET, old)
    clock.now += 3600
    answer(store, Action.FORGET, recent)
    clock.now += KEPT_SECONDS - 60
    erase_overdue(store)
    assert [store.catalog.get(memory.id).state for memory in (old, recent, kept)] == ["erased", "forgotten", "usable"]
    with pytest.raises(NotAllowed):
        store.tidy(Request(Action.ERASE_OVERDUE, store.catalog.get(recent.id)))


def test_a_reader_that_keeps_old_pages_on_disk_is_reported(store, home):
    memory = add_own(store, WORDINGS[0])
    gone = answer(store, Action.FORGET, memory)
    store.vault._connection.db.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(home / "store.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM memories").fetchall()
        with pytest.raises(StillInUse):
            answer(store, Action.ERASE, gone)
    erase_overdue(store)
    assert (home / "store.db-wal").stat().st_size == 0


def test_a_passage_that_the_erased_memory_reworded_goes_too(store):
    given = evidence("hi", "Jane has an appointment at the clinic on Friday, and parking is free.", kind="workspace")
    private, other = (
        store.saving.add(text, given) for text in ("Jane's clinic appointment is on Friday", "Parking is free")
    )
    answer(store, Action.FORGET, private)
    answer(store, Action.ERASE, private)
    assert (other.origin.source.passage != "", store.catalog.get(other.id).origin.source.passage) == (True, "")


def test_bringing_back_makes_no_second_copy(store):
    first = add_own(store, WORDINGS[0])
    gone = answer(store, Action.FORGET, first)
    add_own(store, WORDINGS[0])
    with pytest.raises(AlreadyKnown):
        answer(store, Action.RESTORE, gone)


def test_a_history_that_comes_back_to_earlier_words_goes_whole(store, say, home):
    memory = say("Lives in Leeds")
    for town in ("York", "Hull", "York"):
        memory = say(f"Lives in {town}", replaces=memory.id)
    answer(store, Action.ERASE, answer(store, Action.FORGET, memory))
    assert "Lives in" not in all_that_opens(home, keys_of(store))


def test_a_passage_that_arrives_while_the_store_is_searched_goes_too(store, clock):
    gone = answer(store, Action.FORGET, add_own(store, WORDINGS[0]))
    quotations = asyncio.run(store.quotations_of([gone], Progress()))
    late = store.saving.add("Parking is free", evidence("hi", f"{WORDINGS[0]}. Parking is free.", kind="workspace"))
    answer(store, Action.ERASE, gone, quoted_by=quotations.quoting(gone))
    assert ("Quill" in late.origin.source.passage, store.catalog.get(late.id).origin.source.passage) == (True, "")


def test_one_start_with_the_clock_a_year_ahead_does_no_lasting_harm(store, say, clock, open_store):
    gone = answer(store, Action.FORGET, say("Owns a kayak"))
    fact, bike = (
        store.saving.add("The museum shuts at five", evidence("hi", "The museum shuts at five.")),
        say("Has a bike"),
    )
    clock.now += 365 * DAY
    store = open_store()
    erase_overdue(store)
    expire_due(store)
    answer(store, Action.FORGET, bike)
    clock.now -= 365 * DAY
    store = open_store()
    assert (store.catalog.get(gone.id), store.catalog.get(fact.id)) == (gone, fact)
    assert store.saving.add("Has a bike") is None
    assert store.saving.add("Has a bike", evidence("I have a bike", at=clock())).is_usable


def test_a_computer_that_was_really_away_for_a_year_erases_a_few_days_later(store, say, clock, open_store):
    gone = answer(store, Action.FORGET, say("Owns a kayak"))
    for seconds, state in ((365 * DAY, "forgotten"), (DAY, "forgotten"), (DOUBT_SECONDS, "erased")):
        clock.now += seconds
        erase_overdue(store := open_store())
        assert store.catalog.get(gone.id).state == state


def test_nothing_expires_before_its_time(store):
    with pytest.raises(NotAllowed):
        store.tidy(Request(Action.EXPIRE, add_own(store, WORDINGS[0])))
