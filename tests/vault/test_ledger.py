"""Changes made to the files behind Conch's back."""

import json
import shutil

import pytest

from conch_desktop.core.errors import AwaitsDamageReport, Blocked, CannotOpen, Obstacle
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.actions import Action
from conch_desktop.model.damage import Damage
from conch_desktop.model.options import Permissions
from conch_desktop.vault.vault import RowWrite
from tests.support.answers import add_own, answer, edit, permit, set_option
from tests.support.files import BOTH, remove, sql
from tests.support.service import everything, recall

either_or_both = pytest.mark.parametrize("files", [BOTH[:1], BOTH], ids=["database", "journal too"])


def sealed(home, memory):
    return sql(home, "SELECT sealed FROM memories WHERE id = ?", memory.id)[0][0]


def put(home, memory, blob, files):
    sql(home, "INSERT OR REPLACE INTO memories VALUES (?, ?)", memory.id, blob, files=files)


def found(store):
    return "".join(sorted(memory.text for memory in store.catalog.all_usable())), store.vault.damage


@pytest.fixture
def abc(store):
    return [add_own(store, text) for text in "abc"]


def test_a_sound_store_reopens_whole(store, abc, open_store):
    edit(store, abc[0], "z")
    before = store.catalog.all_revisions()
    store = open_store()
    assert (store.catalog.all_revisions(), store.vault.damage) == (before, Damage())


@either_or_both
def test_a_changed_row_is_reported_once_and_comes_back_if_the_journal_has_it(files, home, abc, open_store):
    blob = sealed(home, abc[1])
    put(home, abc[1], blob[:-1] + bytes([blob[-1] ^ 1]), files)
    texts, damage = ("ac", Damage(rows=1, lost=1)) if files == BOTH else ("abc", Damage(rows=1, mended=1))
    store = open_store()
    assert found(store) == (texts, damage)
    assert len(sql(home, "SELECT * FROM set_aside")) == damage.lost
    add_own(store, "d")
    store = open_store()
    assert found(store) == (texts + "d", damage)
    store.vault.dismiss_damage()
    assert not open_store().vault.damage


@either_or_both
def test_swapped_and_deleted_rows_are_noticed(files, home, abc, open_store):
    first, second = sealed(home, abc[0]), sealed(home, abc[1])
    put(home, abc[0], second, files)
    put(home, abc[1], first, files)
    sql(home, "DELETE FROM memories WHERE id = ?", abc[2].id, files=files)
    assert found(open_store()) == (("", Damage(rows=3, lost=3)) if files == BOTH else ("abc", Damage(rows=3, mended=3)))


@either_or_both
def test_a_rolled_back_row_does_not_bring_a_forgotten_memory_back(files, home, store, abc, open_store):
    old = sealed(home, abc[0])
    answer(store, Action.FORGET, abc[0])
    put(home, abc[0], old, files)
    texts, damage = found(store := open_store())
    assert (texts, damage.rows, store.saving.add("a")) == ("bc", 1, None)


@either_or_both
@pytest.mark.parametrize("seq", [1, 2, 3])
@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM activity WHERE seq = ?",
        "UPDATE activity SET link = x'00' WHERE seq = ?",
        "UPDATE activity SET digest = 7 WHERE seq = ?",
    ],
)
def test_a_damaged_log_is_reported_and_loses_no_memory(harm, seq, files, home, abc, open_store):
    sql(home, harm, seq, files=files)
    store = open_store()
    assert found(store) == ("abc", Damage(log_entries=1) if files == BOTH else Damage(went_back=True))
    store.vault.dismiss_damage()
    add_own(store, "d")
    store = open_store()
    assert (found(store), store.log.is_intact) == (("abcd", Damage()), files != BOTH)


def test_a_database_that_went_back_in_time_is_brought_up_to_date(home, abc, open_store, tmp_path):
    open_store().close()
    shutil.copy(home / "store.db", tmp_path / "old")
    add_own(store := open_store(), "d")
    store.close()
    shutil.copy(tmp_path / "old", home / "store.db")
    assert found(open_store()) == ("abcd", Damage(went_back=True))


def test_a_journal_that_is_behind_catches_up_without_a_word(home, store, abc, open_store):
    store.vault._ledger.journal._db.execute("PRAGMA query_only = ON")
    add_own(store, "d")
    store = open_store()
    assert found(store) == ("abcd", Damage())
    store.close()
    remove(home, "store.db")
    assert found(open_store()) == ("abcd", Damage(rebuilt=True))


@pytest.mark.parametrize("harm", ["removed", "junk", "empty"])
@pytest.mark.parametrize("has_backup", [True, False])
def test_a_lost_database_comes_back_with_every_change(harm, has_backup, home, store, abc, open_store):
    store.upkeep.save("note", 1)
    if has_backup:
        store.backups().back_up_daily()
    answer(store, Action.FORGET, abc[0])
    edit(store, abc[1], "z")
    permit(store, "codex", Permissions("blocked"))
    before, log = store.catalog.all_revisions(), store.log.entries()
    store.close()
    remove(home, "store.db")
    if harm != "removed":
        (home / "store.db").write_bytes(b"junk" * 999 if harm == "junk" else b"")
    store = open_store()
    assert (store.catalog.all_revisions(), store.log.entries()[1:]) == (before, log)
    assert (store.access_for("codex"), store.access_for("cursor")) == ("blocked", "allow")
    assert (store.vault.damage, store.upkeep.load("note")) == (Damage(rebuilt=True), 1 if has_backup else None)


@pytest.mark.parametrize("journal", ["kept", "cut short", "removed", "junk"])
def test_cutting_the_log_short_lets_no_blocked_assistant_back_in(journal, home, store, abc, open_store, clock):
    permit(store, "codex", Permissions("blocked"))
    store.close()
    for statement in ("DELETE FROM activity WHERE seq = 4", "DELETE FROM settings"):
        sql(home, statement, files=BOTH if journal == "cut short" else BOTH[:1])
    if journal in ("removed", "junk"):
        remove(home, "store.journal")
    if journal == "junk":
        (home / "store.journal").write_bytes(b"junk" * 999)
    for _ in range(2):
        service = MemoryService(store := open_store(), Chats(), clock)
        assert store.vault.damage == (Damage(went_back=True) if journal == "kept" else Damage(lost_journal=True))
        with pytest.raises(Blocked if journal == "kept" else AwaitsDamageReport):
            recall(service, "a", Caller("codex"))
    store.vault.dismiss_damage()
    assert store.access_for("cursor") == "allow"


def test_with_both_files_gone_the_backup_is_used_but_no_assistant_is_served_unasked(home, store, abc, open_store):
    store.backups().back_up_daily()
    answer(store, Action.FORGET, abc[0])
    store.close()
    remove(home, *BOTH)
    texts, damage = found(store := open_store())
    assert (texts, bool(damage.restored_from), store.access_for("codex")) == ("abc", True, "blocked")


def test_with_nothing_to_go_on_the_store_stays_shut_and_its_files_stay(home, store, abc, open_store):
    store.close()
    remove(home, "store.journal")
    (home / "store.db").write_bytes(b"junk" * 999)
    with pytest.raises(CannotOpen, match="can't read"):
        open_store()
    assert (home / "store.db").read_bytes() == b"junk" * 999


def test_a_row_keeps_the_fields_that_this_release_does_not_know(store, abc, open_store):
    table, memory = store._gate._table, abc[0]
    row = json.loads(table.read(memory.id)) | {"shared": 1}
    row["revisions"][0] |= {"signed": 2, "memory": row["revisions"][0]["memory"] | {"colour": 3}}
    table.write([RowWrite(memory.id, row, {"action": "reseal", "at": 0})])
    store.vault.settings.write([RowWrite("option:learns", {"value": False, "why": 4}, {"action": "reseal", "at": 0})])
    edit(store := open_store(), memory, "z")
    set_option(store, "learns", True)
    row = json.loads(store._gate._table.read(memory.id))
    first, second = row["revisions"]
    assert (row["shared"], first["signed"], first["memory"]["colour"], second["memory"]["colour"]) == (1, 2, 3, 3)
    assert json.loads(store.vault.settings.read("option:learns")) == {"value": True, "why": 4}
    assert everything(open_store())[memory.id].text == "z"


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
    assert {path.stat().st_mode & 0o777 for path in home.iterdir()} == {0o600}
