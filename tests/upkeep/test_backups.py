import asyncio
import random

import pytest

from conch_desktop.core.errors import ConchError, FileProblem
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import DAY
from conch_desktop.service.scheduler import Scheduler
from conch_desktop.vault.backup.file import read_backup
from tests.support.answers import add_own, answer, edit
from tests.support.files import BOTH, all_that_opens, keys_of, remove, sql


def back_up(keeper):
    return asyncio.run(keeper.service.backups.back_up())


def test_one_is_made_each_day_and_the_last_seven_are_kept(keeper, clock, tmp_path):
    (folder := tmp_path / "drive").mkdir()
    (folder / "conch-daily-of-someone-else.conchbackup").write_text("not ours")
    keeper.set("backup_folder", str(folder))
    keeper.say("Is vegan")
    scheduler = Scheduler(keeper.service)
    for _ in range(20):
        asyncio.run(scheduler.tick_slowly())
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
    path, key, chance = back_up(keeper), keys_of(keeper.store)[0], random.Random(1)
    sound, parts = path.read_bytes(), list(read_backup(path, key))
    flipped = [sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :] for at in chance.sample(range(len(sound)), 200)]
    refused = 0
    for data in (*flipped, *(sound[:end] for end in range(0, len(sound), 23))):
        path.write_bytes(data)
        try:
            assert list(read_backup(path, key)) == parts
        except FileProblem:
            refused += 1
    assert refused > 100


def test_a_part_that_was_unmerged_and_erased_leaves_the_backup_of_the_merge(keeper):
    part = keeper.say("Is a keen ferreter.")
    keeper.say("I am a keen ferreter, and cycle")
    merged = keeper.tidy().items[0].after
    back_up(keeper)
    answer(keeper.store, Action.UNDO_CLEANUP, merged)
    answer(keeper.store, Action.ERASE, answer(keeper.store, Action.FORGET, part))
    assert keeper.service.backups_are_stale.is_set()
    asyncio.run(keeper.service.backups.bring_up_to_date())
    opened = all_that_opens(keeper.home, keys_of(keeper.store))
    assert (part.text in opened, opened.count(merged.text) > 2) == (False, True)


def test_two_computers_with_one_key_leave_each_others_backups(keeper, tmp_path):
    (tmp_path / "drive").mkdir()
    keeper.set("backup_folder", str(tmp_path / "drive"))
    own = back_up(keeper)
    remove(keeper.home, "backups.json")  # it has this computer's id
    keeper.restart()
    assert (back_up(keeper) != own, own.exists()) == (True, True)


def test_a_backup_made_while_the_clock_was_ahead_is_not_taken_for_the_newest(keeper, clock):
    keeper.say("Is vegan")
    clock.now += 365 * DAY
    back_up(keeper)
    clock.now -= 364 * DAY
    assert asyncio.run(keeper.service.backups.is_due())
    assert back_up(keeper) == asyncio.run(keeper.service.backups.newest())[0]


def test_rows_that_the_journal_has_lost_too_come_from_a_backup_but_nothing_changed_returns_to_use(keeper):
    store = keeper.store
    same, edited, forgotten = map(keeper.say, ("Is vegan", "Lives in Leeds", "Owns a kayak"))
    keeper.set("level", "own-words")
    back_up(keeper)
    edit(store, edited, "Lives in York")
    answer(store, Action.FORGET, forgotten)
    add_own(store, "Has a van")
    sql(keeper.home, "UPDATE memories SET sealed = x'00' WHERE id != ?", same.id, files=BOTH)
    sql(keeper.home, "DELETE FROM memories WHERE id = ?", same.id, files=BOTH)
    sql(keeper.home, "DELETE FROM settings WHERE id = 'option:level'", files=BOTH)
    keeper.clock.now += DAY
    with pytest.raises(ConchError, match="damaged"):
        back_up(keeper)
    for _ in range(2):
        keeper.restart()
        damage = keeper.store.vault.damage
        assert (damage.rows, damage.mended, damage.older, damage.lost) == (5, 2, 1, 2)
        assert (keeper.catalog.all_usable(), keeper.store.settings.now.level) == ([same], "own-words")
        assert [memory.text for memory in keeper.catalog.awaiting_answer()] == ["Lives in Leeds"]
        assert keeper.store.saving.add("Owns a kayak") is None
