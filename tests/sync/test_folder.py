"""The folder, and all that a service may do to it."""

import asyncio
import errno
import re
import shutil
import socket
import threading

import pytest

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.model.actions import Action
from conch_desktop.sync import exchange, folder, holdings, sealing
from conch_desktop.sync.status import Oddities
from tests.support.computers import settle


def written_by(computer, text):
    before = set(computer.folder.iterdir())
    computer.add(text), computer.exchange()
    (path,) = set(computer.folder.iterdir()) - before
    return path


def contents(computer):
    return {path.name: path.read_bytes() for path in computer.folder.iterdir()}


def test_the_folder_has_no_word_and_no_name_and_only_rough_sizes(pair):
    one, other = pair
    one.store.saving.add("The build needs Node", project="/code/lantern"), one.add("Is allergic to shellfish")
    settle(one, other)
    everything = b"".join(contents(one).values())
    assert "shellfish" in one.plain_folder()
    assert not re.search(rb"shellfish|lantern|(?i:conch)|" + socket.gethostname().encode() + b'"', everything)
    assert all(re.fullmatch("[0-9a-f]{32}", name) for name in contents(one))
    assert len(set(map(len, contents(one).values()))) == 1


def test_with_nothing_new_nothing_is_written_even_after_a_restart(pair):
    one, other = pair
    one.add("Likes tea"), other.add("Likes jam")
    settle(one, other)
    before = contents(one)
    one.restart()
    settle(one, other)
    assert contents(one) == before


def test_the_folder_doesnt_grow_without_end(pair, make_computer):
    one, other = pair
    memory = one.add("Keeps allotment 0")
    for number in range(150):
        (one, other)[number % 2].add(f"Owns boat {number}")
        one.answer((Action.PIN, Action.UNPIN)[number % 2], memory)
        before = set(contents(one))
        one.exchange(), other.exchange()
        assert 2 * len(before - set(contents(one))) < len(before)
    assert len(contents(one)) <= holdings.MOST_LEAN_FILES + 4
    third = make_computer()
    third.join(one.store.sync.link.code)
    assert len(third.texts) == 151


def test_a_file_never_passes_its_usual_size_unless_one_record_does(pair, monkeypatch):
    one, other = pair
    monkeypatch.setattr(exchange, "_USUAL_FILE_BYTES", 2000)
    for number in range(12):
        one.add(f"Keeps allotment {number}" + " with beans" * (170 if number == 3 else 20))
    settle(one, other)
    assert (len(other.texts), max(map(len, contents(one).values())) < 5000) == (12, True)


def test_a_revived_file_brings_nothing_back_and_goes_again(pair):
    one, other = pair
    path = written_by(one, "Owns a kayak")
    old = path.read_bytes()
    for action in (Action.FORGET, Action.ERASE):
        one.answer(action, one.catalog.with_words("Owns a kayak", ""))
    settle(one, other)
    assert not path.exists()
    path.write_bytes(old)
    settle(other, one)
    assert (other.texts, path.exists()) == ([], False)


@pytest.mark.parametrize(
    "name", ["{}.sync-conflict-20261229-050216-ROBYVJ4", "{} (Ann's conflicted copy 2026-12-29)", "{} 2", "odd.bin"]
)
def test_a_conflict_copy_counts_as_the_file(pair, name):
    one, other = pair
    path = written_by(one, "Likes tea")
    path.rename(path.with_name(name.format(path.name)))
    assert (other.exchange().files, other.texts) == (Oddities(), ["Likes tea"])
    path.with_name(name.format(path.name)).unlink()  # some services keep such a copy to one computer
    assert "Likes tea" in other.plain_folder()


def test_strangers_are_counted_and_left_alone(pair):
    one, other = pair
    strangers = {"desktop.ini": b"[.ShellClassInfo]", "empty.txt": b"", "f" * 32: b"not ours", ".DS_Store": b"\0"}
    for name, data in strangers.items():
        (one.folder / name).write_bytes(data)
    (one.folder / ".stfolder").mkdir(), (one.folder / "photos").mkdir()
    written_by(one, "Likes tea")
    assert (other.exchange().files, other.texts) == (Oddities(strangers=3), ["Likes tea"])
    assert all((one.folder / name).read_bytes() == data for name, data in strangers.items())


@pytest.mark.parametrize(
    ("harm", "found"),
    [
        (lambda data: data[:2000], Oddities(damaged=1)),
        (lambda data: data[:-1], Oddities(damaged=1)),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], Oddities(damaged=1)),
        (lambda data: data[:4] + b"\x02" + data[5:], Oddities(damaged=1)),
        (lambda data: data[:14] + b"\x07" + data[15:], Oddities(damaged=1)),
        (lambda data: data[:9], Oddities(not_here_yet=1)),
        (lambda data: b"", Oddities(not_here_yet=1)),
    ],
)
def test_a_cut_or_altered_file_is_reported_holds_up_no_other_and_counts_once_it_is_whole(pair, harm, found):
    one, other = pair
    path = written_by(one, "Likes tea")
    written_by(one, "Likes jam")
    whole = path.read_bytes()
    path.write_bytes(harm(whole))
    assert (other.exchange().files, other.texts) == (found, ["Likes jam"])
    assert other.sync.status().files.sentences
    path.write_bytes(whole)
    assert (other.exchange().files, other.texts) == (Oddities(), ["Likes jam", "Likes tea"])


def test_a_file_that_stays_damaged_is_written_again_and_removed(pair, monkeypatch):
    one, other = pair
    path = written_by(one, "Likes tea")
    path.write_bytes(path.read_bytes()[:2000])
    monkeypatch.setattr(exchange, "PATIENCE_SECONDS", -1)
    other.exchange(is_asked_for=False), one.exchange(is_asked_for=False), other.exchange(is_asked_for=False)
    assert (other.texts, path.exists()) == (["Likes tea"], False)


def test_a_placeholder_is_waited_for(pair):
    one, other = pair
    path = written_by(one, "Likes tea")
    path.rename(away := one.home / "evicted")
    (placeholder := path.with_name(f".{path.name}.icloud")).write_bytes(b"bplist00")
    assert other.exchange().files == Oddities(not_here_yet=1)
    placeholder.unlink(), away.rename(path)
    assert (other.exchange().files, other.texts) == (Oddities(), ["Likes tea"])


def test_a_newer_format_is_named_and_left_alone(pair, make_computer, monkeypatch):
    one, other = pair
    code = one.store.sync.link.code
    with monkeypatch.context() as newer:
        newer.setattr(sealing, "FORMAT", 2)
        data = sealing.SyncKey(code).seal(b"{}", 1, [])
    shutil.rmtree(one.folder), one.folder.mkdir()
    (one.folder / ("a" * 32)).write_bytes(data)
    with pytest.raises(ConchError, match="newer Conch"):
        make_computer().join(code)
    assert "Update Conch" in other.exchange().files.sentences[0]
    assert contents(one)["a" * 32] == data


def test_an_emptied_folder_removes_nothing_and_is_filled_again(pair, make_computer):
    one, other = pair
    written_by(one, "Likes tea")
    settle(one, other)
    shutil.rmtree(one.folder), one.folder.mkdir()
    other.exchange(is_asked_for=False)
    assert (other.texts, contents(one)) == (["Likes tea"], {})
    other.exchange()
    third = make_computer()
    third.join(one.store.sync.link.code)
    assert third.texts == ["Likes tea"]


def test_a_missing_folder_is_reported_isnt_made_and_is_caught_up_with(pair):
    one, other = pair
    one.folder.rename(away := one.folder.with_name("away"))
    one.add("Likes tea"), one.restart()
    status = one.exchange()
    assert (status.state, "isn't there" in status.problem, len(status.computers)) == ("problem", True, 1)
    away.rename(one.folder)
    assert (one.exchange().state, other.exchange().state, other.texts) == ("ok", "ok", ["Likes tea"])


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "No space left"), (errno.EROFS, "Read-only")])
def test_a_folder_that_takes_no_writes_is_still_read_and_is_caught_up_with(pair, monkeypatch, number, cause):
    one, other = pair
    written_by(other, "Likes jam")

    def fail(draft, path, **_):
        path.write_bytes(draft.read_bytes()[:100])
        raise OSError(number, cause)

    before = contents(one)
    with monkeypatch.context() as failing:
        failing.setattr(shutil, "move", fail)
        one.add("Likes tea")
        status = one.exchange()
    assert (cause in status.problem, status.unsent > 0, len(one.texts), contents(one)) == (True, True, 2, before)
    settle(one, other)
    assert other.texts == ["Likes jam", "Likes tea"]


@pytest.mark.parametrize("call", ["_listing", "_write", "_beginning_of"])
def test_a_stalled_folder_is_reported_and_the_store_is_used_meanwhile(pair, monkeypatch, call):
    one, other = pair
    written_by(other, "Likes jam")
    one.add("Likes tea")
    has_stalled, goes_on, threads = threading.Event(), threading.Event(), []

    def stall(*_):
        threads.append(threading.current_thread())
        has_stalled.set(), goes_on.wait()
        raise OSError(errno.EIO, "gone")

    async def meanwhile():
        stalled = asyncio.create_task(one.sync.exchange(Progress()))
        await asyncio.to_thread(has_stalled.wait)
        one.add("Likes figs")
        return await stalled

    with monkeypatch.context() as stalling:
        stalling.setattr(folder, "DEADLINE_SECONDS", 2)
        stalling.setattr(folder.Folder, call, stall)
        status = asyncio.run(meanwhile())
        assert status.files.not_here_yet if call == "_beginning_of" else "doesn't answer" in status.problem
        one.exchange()
    assert len(threads) == 1
    goes_on.set(), threads[0].join()
    settle(one, other)
    assert one.texts == other.texts == ["Likes figs", "Likes jam", "Likes tea"]
