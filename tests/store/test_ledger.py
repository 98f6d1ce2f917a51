"""Changes made to the file behind Conch's back."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from conch_desktop.core.errors import CannotOpen, Damage, Obstacle
from tests.store.answers import add_own, edit, yes


def sql(home, statement, *parameters):
    with closing(sqlite3.connect(home / "store.db")) as db, db:
        return db.execute(statement, parameters).fetchall()


def sealed(home, memory):
    return sql(home, "SELECT sealed FROM memories WHERE id = ?", memory.id)[0][0]


def put(home, memory, blob):
    sql(home, "INSERT OR REPLACE INTO memories VALUES (?, ?)", memory.id, blob)


def texts(store):
    return {memory.text for memory in store.catalog.newest_usable(None)}


@pytest.fixture
def abc(store):
    return [add_own(store, text) for text in ("a", "b", "c")]


def test_a_sound_store_reopens_whole(store, abc, open_store):
    changed = edit(store, abc[0], "z")
    reopened = open_store()
    assert [reopened.catalog.get(memory.id) for memory in abc] == [changed, *abc[1:]]
    assert not reopened.damage


def test_a_changed_row_is_set_aside_reported_once_and_the_rest_works(home, abc, open_store):
    blob = sealed(home, abc[1])
    put(home, abc[1], blob[:-1] + bytes([blob[-1] ^ 1]))
    store = open_store()
    assert (texts(store), store.damage) == ({"a", "c"}, Damage(rows=1, lost=1))
    assert len(sql(home, "SELECT * FROM set_aside")) == 1
    add_own(store, "d")
    store = open_store()
    assert (texts(store), store.damage) == ({"a", "c", "d"}, Damage(rows=1, lost=1))
    store.dismiss_damage()
    assert not open_store().damage


def test_swapped_rows_are_noticed(home, abc, open_store):
    first, second = sealed(home, abc[0]), sealed(home, abc[1])
    put(home, abc[0], second)
    put(home, abc[1], first)
    store = open_store()
    assert (texts(store), store.damage) == ({"c"}, Damage(rows=2, lost=2))


def test_a_deleted_row_is_noticed(home, abc, open_store):
    sql(home, "DELETE FROM memories WHERE id = ?", abc[0].id)
    assert open_store().damage == Damage(rows=1, lost=1)


def test_a_rolled_back_row_does_not_bring_a_forgotten_memory_back(home, store, abc, open_store):
    old = sealed(home, abc[0])
    store.forget(abc[0].id, yes(abc[0]))
    put(home, abc[0], old)
    store = open_store()
    assert (texts(store), store.damage) == ({"b", "c"}, Damage(rows=1, lost=1))


@pytest.mark.parametrize("seq", [1, 2, 3])
@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM activity WHERE seq = ?",
        "UPDATE activity SET link = x'00' WHERE seq = ?",
        "UPDATE activity SET digest = 7 WHERE seq = ?",
    ],
)
def test_a_damaged_log_is_reported_and_loses_no_memory(harm, seq, home, abc, open_store):
    sql(home, harm, seq)
    store = open_store()
    assert (texts(store), store.damage) == ({"a", "b", "c"}, Damage(log_entries=1))
    store.dismiss_damage()
    add_own(store, "d")
    store = open_store()
    assert (texts(store), store.damage) == ({"a", "b", "c", "d"}, Damage())


def test_a_whole_file_gone_back_is_a_warning(home, abc, open_store, tmp_path):
    open_store().close()
    shutil.copy(home / "store.db", tmp_path / "old")
    store = open_store()
    add_own(store, "d")
    store.close()
    shutil.copy(tmp_path / "old", home / "store.db")
    store = open_store()
    assert (texts(store), store.damage) == ({"a", "b", "c"}, Damage(went_back=True))
    store.dismiss_damage()
    assert not open_store().damage


def test_the_head_may_lag(home, store, abc, open_store):
    store.catch_up()
    head = (home / "store.head").read_bytes()
    add_own(store, "d")
    store.close()
    (home / "store.head").write_bytes(head)
    assert not open_store().damage


def test_a_newer_format_is_refused_and_left_untouched(home, store, open_store):
    store.close()
    sql(home, "PRAGMA user_version = 99")
    before = (home / "store.db").read_bytes()
    with pytest.raises(CannotOpen, match="newer Conch") as refusal:
        open_store()
    assert refusal.value.obstacle is Obstacle.NEWER
    assert (home / "store.db").read_bytes() == before


def test_files_are_private(home, store, abc):
    store.catch_up()
    assert {path.name: path.stat().st_mode & 0o777 for path in home.iterdir()} == dict.fromkeys(
        ("store.db", "store.db-wal", "store.db-shm", "store.head"), 0o600
    )
