"""Starting, joining, removing a computer, and leaving."""

import errno
import shutil

import pytest

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.sync import holdings
from conch_desktop.sync.sealing import SyncKey
from conch_desktop.vault.keys.key_slots import new_recovery_code
from tests.support.computers import settle
from tests.support.process import PATIENCE
from tests.support.service import running


def test_a_wrong_code_writes_nothing_and_a_sloppy_one_works(make_computer):
    one, other = make_computer(), make_computer()
    one.add("Likes tea"), other.add("Likes jam")
    with pytest.raises(ConchError, match="No such file"):
        other.join(new_recovery_code())
    one.folder.mkdir()
    with pytest.raises(ConchError, match="nothing of Conch's"):
        other.join(new_recovery_code())
    code = one.start()
    before = set(one.folder.iterdir())
    for wrong in (new_recovery_code(), ""):
        with pytest.raises(ConchError, match="doesn't open this folder"):
            other.join(wrong)
    assert (set(one.folder.iterdir()), other.sync.status().state) == (before, "off")
    other.join(f" {code.lower().replace('-', ' ').replace('0', 'o')}\n")
    assert other.texts == ["Likes jam", "Likes tea"]


def test_a_folder_takes_one_start_and_a_store_one_folder(pair, make_computer):
    one, _ = pair
    assert one.start() == one.store.sync.link.code
    third = make_computer()
    with pytest.raises(ConchError, match="Join it with its code"):
        third.start()
    third.folder = third.home / "backups"
    with pytest.raises(ConchError, match="own folder"):
        third.start()
    one.folder = one.folder.with_name("second")
    with pytest.raises(ConchError, match="Stop that first"):
        one.start()


def test_a_folder_that_was_moved_is_followed_with_the_same_code(pair):
    one, _ = pair
    one.folder = one.folder.rename(one.folder.with_name("moved"))
    one.join(one.store.sync.link.code)
    assert (one.exchange().state, one.exchange().folder) == ("ok", str(one.folder))


def test_a_removed_computer_reads_nothing_new_and_changes_nothing(pair, make_computer):
    one, staying = pair
    lost, old_code = make_computer(), one.store.sync.link.code
    lost.join(old_code)
    one.add("Likes tea")
    settle(one, staying, lost)
    before = {path: path.read_bytes() for path in one.folder.iterdir()}
    new_code = one.remove(lost)
    assert [(each.id, each.needs_code) for each in one.sync.status().computers] == [
        (staying.store.vault.computer, True)
    ]

    one.add("Likes jam"), staying.add("Likes figs"), lost.add("Trusts the thief")
    settle(one, staying, lost)
    assert (staying.sync.status().state, lost.texts) == ("needs-code", ["Likes tea", "Trusts the thief"])
    assert not any(SyncKey(old_code).open(path.read_bytes()) for path in one.folder.iterdir())
    with pytest.raises(ConchError, match="was replaced"):
        lost.join(old_code)

    # The thief hides the new files from the lost computer, and carries its own to the others.
    lost.folder = one.folder.with_name("thiefs")
    lost.folder.mkdir()
    for path, data in before.items():
        (lost.folder / path.name).write_bytes(data)
    lost.join(old_code)
    for path in lost.folder.iterdir():
        (one.folder / path.name).write_bytes(path.read_bytes())
    staying.restart(), staying.join(new_code)
    settle(one, staying)
    assert one.texts == staying.texts == ["Likes figs", "Likes jam", "Likes tea"]
    assert [each.needs_code for each in (*one.sync.status().computers, *staying.sync.status().computers)] == [False] * 2
    assert one.exchange().files.other_key == 0


def test_leaving_keeps_the_memories_and_the_last_to_leave_empties_the_folder(pair):
    one, other = pair
    one.add("Likes tea")
    one.leave()
    assert (other.exchange().computers, other.texts, one.texts) == ((), ["Likes tea"], ["Likes tea"])
    one.add("Likes jam")
    settle(one, other)
    assert (other.texts, one.sync.status().state) == (["Likes tea"], "off")
    one.join(other.store.sync.link.code)
    assert len(other.exchange().computers) == 1
    one.leave(), other.leave()
    assert list(one.folder.iterdir()) == []


def test_going_back_to_a_backup_doesnt_go_back_to_an_old_code(home, make_computer):
    other = make_computer()
    with running(home) as (host, owner):
        other.join(owner.sync.start(str(other.folder), Progress()).result(PATIENCE))
        backup = owner.backups.back_up().result(PATIENCE)
        code = owner.sync.remove(other.store.vault.computer, Progress()).result(PATIENCE)
        owner.memories.add("Likes tea").result(PATIENCE), owner.sync.now(Progress()).result(PATIENCE)
        seen = owner.backups.preview_restore(backup, "").result(PATIENCE)
        owner.backups.restore(seen, "", None, Progress()).result(PATIENCE)
        status = owner.sync.now(Progress()).result(PATIENCE)
        assert (status.state, status.computers, host.service.store.sync.link.code) == ("ok", (), code)
        assert owner.memories.overview().result(PATIENCE).memories == 1


def test_a_start_that_fills_the_folder_leaves_nothing_in_the_way_of_the_next(make_computer, monkeypatch):
    one, move = make_computer(), shutil.move

    def with_room_for_one(*paths, **options):
        if any(one.folder.iterdir()):
            raise OSError(errno.ENOSPC, "No space left")
        move(*paths, **options)

    one.add("Likes tea")
    with monkeypatch.context() as full, pytest.raises(ConchError, match="No space left"):
        full.setattr(holdings, "RECORDS_A_FILE", 1), full.setattr(shutil, "move", with_room_for_one)
        one.start()
    assert (one.sync.status().state, list(one.folder.iterdir())) == ("off", [])
    assert one.start()
