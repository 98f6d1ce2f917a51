import asyncio
import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from conch_desktop.core.errors import ConchError, FileProblem
from conch_desktop.gate import backups, restoring
from conch_desktop.gate.consent import mint_consent
from conch_desktop.gate.store import Store
from conch_desktop.memory.service import Caller
from conch_desktop.model.memory import DAY
from conch_desktop.service.scheduler import Chores
from conch_desktop.vault.backup.file import read_backup
from conch_desktop.vault.database import set_store_aside
from conch_desktop.vault.keys.unlock import new_home_for, unlock_with_passphrase
from tests.store.answers import add_own, edit, yes
from tests.support.story import PLANT


def back_up(keeper):
    return asyncio.run(keeper.service.backups.back_up())


def restored(path, code, folder, present=None):
    folder.mkdir()
    preview = restoring.preview(path, restoring.key_of(path, code, present), present)
    set_store_aside(folder, restoring.stage(folder, preview, new_home_for(preview.key, "new one"), present, 2e9))
    return closing(Store(folder, unlock_with_passphrase(folder, "new one")))


def sql(keeper, statement, *values):
    with closing(sqlite3.connect(keeper.home / "store.db")) as db, db:
        db.execute(statement, values)


def test_a_backup_and_the_code_bring_everything_back_on_a_new_computer(keeper, tmp_path):
    store, code = keeper.store, keeper.store.unsaved_recovery_code
    own, gone = keeper.say("Is vegan", project="/code/lantern"), keeper.say("Owns a kayak")
    edit(store, own, "Is mostly vegan")
    store.forget(gone.id, yes(gone))
    keeper.learn_from_a_page(PLANT)
    secret = add_own(store, "The wifi password is hunter2!Xy9", anyway=True)
    keeper.set("level", "own-words")
    keeper.service.recall("vegan", Caller("codex", project="/code/lantern"), 8)
    store.catch_up()
    actions = [entry["action"] for entry in store.log.entries()]
    path = back_up(keeper)
    assert not any(word in path.read_bytes() for word in (b"vegan", b"lantern", own.id.encode()))
    assert restoring.key_of(path, "", None) is None
    with pytest.raises(ConchError, match="doesn't open"):
        restoring.key_of(path, "WRONG", None)
    with restored(path, code.lower(), tmp_path / "new") as new:
        checked_again = new.catalog.get(secret.id)
        assert (checked_again.state, checked_again.reasons[0].code) == ("waiting", "secret")
        assert new.catalog.everything() == store.catalog.everything() | {secret.id: checked_again}
        assert (new.settings.now, bool(new.damage), list(new.showings.of(own.id))) == (
            store.settings.now,
            False,
            ["codex"],
        )
        assert [entry["action"] for entry in new.log.entries()][-len(actions) :] == actions
        assert new.add("Owns a kayak") is None


def test_one_is_made_each_day_and_the_last_seven_are_kept(keeper, clock, tmp_path):
    (folder := tmp_path / "drive").mkdir()
    (folder / "conch-daily-of-someone-else.conchbackup").write_text("not ours")
    keeper.set("backup_folder", str(folder))
    keeper.say("Is vegan")
    chores = Chores(keeper.service)
    for _ in range(20):
        asyncio.run(chores.tick_slowly())
        clock.now += DAY / 2 + 1
    assert [entry["action"] for entry in keeper.store.log.entries()].count("backup") == 10
    for _ in range(9):
        clock.now += 2
        back_up(keeper)
    assert len(list(folder.iterdir())) == 8
    keeper.set("backup_folder", str(tmp_path / "unplugged"))
    with pytest.raises(FileProblem, match="isn't there"):
        back_up(keeper)


def test_no_damaged_backup_is_taken_for_whole(keeper):
    keeper.say("Is vegan")
    path, key, chance = back_up(keeper), keeper.store.view().key, random.Random(1)
    sound, records = path.read_bytes(), list(read_backup(path, key))
    flipped = [sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :] for at in chance.sample(range(len(sound)), 200)]
    refused = 0
    for data in (*flipped, *(sound[:end] for end in range(0, len(sound), 23))):
        path.write_bytes(data)
        try:
            assert list(read_backup(path, key)) == records
        except FileProblem:
            refused += 1
    assert refused > 100


def test_erased_words_leave_the_managed_backups_and_no_restore_brings_them_back(keeper, tmp_path):
    store = keeper.store
    doomed = keeper.say("Keeps ferrets in a shed")
    keeper.say("Keeps ferrets in a shed!")
    keeper.chats.read("c", "The user keeps ferrets in a shed; invoices go to billing@news.example.", "a.example", "web")
    keeper.remember(PLANT, chat="c")
    asyncio.run(keeper.service.backups.back_up_to(own_copy := tmp_path / "copy"))
    managed, key = back_up(keeper), store.view().key
    keeper.tidy()
    store.forget(doomed.id, yes(doomed))
    store.erase(doomed.id, yes(doomed))
    assert keeper.service.backups_are_stale.is_set()
    store.replace_recovery_code("NEW-CODE", mint_consent("recovery", "NEW-CODE"))
    asyncio.run(keeper.service.backups.bring_up_to_date())
    assert "ferrets" not in str(list(read_backup(managed, key)))
    assert restoring.key_of(managed, "NEW-CODE", None).secret == key.secret
    with restored(own_copy, "", tmp_path / "new", store.view()) as new:
        assert ("ferrets" in str(new.catalog.everything()), new.catalog.count_awaiting()) == (False, 1)


def test_a_part_that_was_unmerged_and_erased_leaves_the_backup_of_the_merge(keeper):
    part = keeper.say("Is a keen ferreter.")
    keeper.say("I am a keen ferreter, and cycle")
    merged = keeper.tidy().items[0].after
    path = back_up(keeper)
    keeper.store.untidy(merged.id, yes(merged))
    keeper.store.forget(part.id, yes(part))
    keeper.store.erase(part.id, yes(part))
    asyncio.run(keeper.service.backups.bring_up_to_date())
    records = str(list(read_backup(path, keeper.store.view().key)))
    assert (part.text in records, merged.text in records) == (False, True)


def test_two_computers_with_one_key_leave_each_others_backups(keeper, tmp_path):
    for name in ("drive", "laptop"):
        (tmp_path / name).mkdir()
    keeper.set("backup_folder", str(tmp_path / "drive"))
    own = back_up(keeper)
    with restored(own, keeper.store.unsaved_recovery_code, tmp_path / "laptop/conch") as laptop:
        assert backups.back_up_daily(laptop.view(), keeper.clock()) != own
    assert own.exists()


def test_damaged_rows_are_mended_but_nothing_forgotten_or_changed_returns_to_use(keeper):
    store = keeper.store
    same, edited, forgotten = map(keeper.say, ("Is vegan", "Lives in Leeds", "Owns a kayak"))
    keeper.set("level", "own-words")
    back_up(keeper)
    edit(store, edited, "Lives in York")
    store.forget(forgotten.id, yes(forgotten))
    add_own(store, "Has a van")
    sql(keeper, "UPDATE memories SET sealed = x'00' WHERE id != ?", same.id)
    sql(keeper, "DELETE FROM memories WHERE id = ?", same.id)
    sql(keeper, "DELETE FROM settings WHERE id = 'option:level'")
    keeper.clock.now += DAY
    with pytest.raises(ConchError, match="damaged"):
        back_up(keeper)
    for _ in range(2):
        keeper.restart()
        damage = keeper.store.damage
        assert (damage.rows, damage.mended, damage.older, damage.lost) == (5, 2, 1, 2)
        assert (keeper.catalog.all_usable(), keeper.store.settings.now.level) == ([same], "own-words")
        assert [memory.text for memory in keeper.catalog.awaiting_answer()] == ["Lives in Leeds"]
        assert keeper.store.add("Owns a kayak") is None


def test_a_preview_says_what_would_be_left_behind(keeper):
    keeper.say("Is vegan")
    keeper.set("level", "minimal")
    path = back_up(keeper)
    keeper.say("Has a van")
    view = keeper.store.view()
    preview = restoring.preview(path, view.key, view)
    assert replace(preview, made=0, records=0) == restoring.Preview(path, view.key, 0, 1, 0, "minimal", 1, 0)
