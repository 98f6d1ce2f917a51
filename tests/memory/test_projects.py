"""Which project a folder belongs to, with real git repositories."""

import shutil
import subprocess

import pytest

from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.actions import Action
from tests.memory.conftest import recalled
from tests.support.answers import answer

NOTE = "Receipts are stored in DuckDB"


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    subprocess.run(["git", *identity, "-C", folder, *map(str, arguments)], check=True, capture_output=True)


def commit(folder):
    git(folder, "commit", "--allow-empty", "-m", f"Work in {folder} {sum(1 for _ in folder.rglob('*'))}")


def begun(folder, origin=""):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init")
    commit(folder)
    if origin:
        git(folder, "remote", "add", "origin", origin)
    return folder


def cloned(source, folder, origin=None):
    """With `origin`, as if it had come from there; "" leaves it with no remote."""
    git(source, "clone", source, folder)
    if origin is not None:
        git(folder, "remote", *(("set-url", "origin", origin) if origin else ("remove", "origin")))
    return folder


@pytest.fixture
def note(service):
    return lambda folder, text=NOTE: service.remember(text, Caller(project=service.projects.key_of(str(folder))))


@pytest.fixture
def knows(service):
    return lambda folder, text=NOTE: (
        text in recalled(service, text, Caller(project=service.projects.key_of(str(folder))))
    )


def test_subfolders_links_and_worktrees_share_a_project_and_namesakes_do_not(tmp_path, note, knows):
    one, other = begun(tmp_path / "a/api"), begun(tmp_path / "b/api")
    git(one, "worktree", "add", tmp_path / "tree")
    (tmp_path / "link").symlink_to(one)
    note(one)
    assert list(map(knows, (one / "src", tmp_path / "tree", tmp_path / "link", other))) == [True, True, True, False]


@pytest.mark.parametrize("stranger_first", [False, True])
def test_a_moved_folder_and_a_clone_keep_it_and_a_stranger_at_the_old_path_does_not(
    stranger_first, tmp_path, note, knows
):
    old = begun(tmp_path / "till")
    clone = cloned(old, tmp_path / "clone")
    note(old)
    moved = old.rename(tmp_path / "checkout")
    git(moved, "remote", "add", "origin", "https://git.example/shop/checkout")
    commit(moved), commit(clone), commit(begun(tmp_path / "other").rename(old))
    expected = [(moved, True), (clone, True), (old, False)][:: -1 if stranger_first else 1]
    assert [(folder, knows(folder)) for folder, _ in expected] == expected
    note(old, "Orders are kept in Redis")
    assert (knows(old, "Orders are kept in Redis"), knows(moved, "Orders are kept in Redis")) == (True, False)


@pytest.mark.parametrize(
    "spelling",
    ["git@git.example:Shop/till.git", "ssh://git@git.example:22/shop/till", "https://me:pw@git.example/shop/till/"],
)
def test_a_second_clone_is_known_by_its_remote_however_that_is_written(spelling, tmp_path, note, knows):
    first = begun(tmp_path / "first", "https://git.example/shop/till.git")
    second = cloned(first, tmp_path / "second", spelling)
    commit(first), commit(second), note(first)
    assert knows(second)


@pytest.mark.parametrize("copy", [shutil.copy2, shutil.copy])
def test_a_mount_at_another_path_is_the_same_project(copy, tmp_path, note, knows):
    note(host := begun(tmp_path / "host"))
    assert knows(shutil.copytree(host, tmp_path / "workspaces/app", copy_function=copy))


def test_a_new_remote_changes_nothing_even_for_a_clone_that_has_the_old_one(tmp_path, note, knows):
    first = begun(tmp_path / "first", "https://git.example/shop/till")
    second = cloned(first, tmp_path / "second", "https://git.example/shop/till")
    note(first), knows(second), commit(first), commit(second)
    git(second, "remote", "set-url", "origin", "https://new.example/till")
    third = cloned(second, tmp_path / "third", "https://new.example/till")
    assert list(map(knows, (third, second, first))) == [True] * 3


@pytest.mark.parametrize("origin", ["https://git.example/shop/till", ""])
def test_another_computer_finds_it_after_a_restore(origin, tmp_path, note, open_store, clock):
    note(laptop := begun(tmp_path / "laptop/till", origin))
    commit(desktop := cloned(laptop, tmp_path / "desktop/src", origin))
    shutil.rmtree(laptop)
    service = MemoryService(open_store(), Chats(), clock)
    assert recalled(service, "DuckDB", Caller(project=service.projects.key_of(str(desktop)))) == [NOTE]


@pytest.mark.parametrize("has_remotes", [True, False])
@pytest.mark.parametrize("noted_at_once", [True, False])
def test_two_that_only_began_from_one_template_are_apart(has_remotes, noted_at_once, tmp_path, note, knows):
    template = begun(tmp_path / "template")
    one, other = (cloned(template, tmp_path / name, f"https://git.example/{name}" * has_remotes) for name in "ab")
    for step in (note, commit) if noted_at_once else (commit, note):
        step(one)
    commit(other)
    assert not knows(other)


def test_clones_of_a_template_part_once_each_has_its_own_remote_and_commits(tmp_path, note, knows):
    template = begun(tmp_path / "template")
    one, other = (cloned(template, tmp_path / name, "https://git.example/starter") for name in "ab")
    note(one)
    assert knows(other)
    for folder in (one, other):
        git(folder, "remote", "set-url", "origin", f"https://git.example/{folder.name}")
        commit(folder)
    third = cloned(template, tmp_path / "c", "https://git.example/starter")
    assert list(map(knows, (other, one, third))) == [False, True, False]


def test_memories_that_have_only_a_path_are_relinked_when_their_folder_is_seen(tmp_path, service, store, knows):
    first = begun(tmp_path / "first", "https://git.example/till")
    second = cloned(first, tmp_path / "second", "https://git.example/till")
    texts = {first: NOTE, second: "Orders are kept in Redis"}
    for folder, text in texts.items():
        service.remember(text, Caller(project=str(folder)))
    forgotten = answer(store, Action.FORGET, service.remember("Logs go to stdout", Caller(project=str(second))))
    assert knows(first) and knows(second)
    assert knows(first.rename(tmp_path / "moved"), texts[second])
    assert store.catalog.get(forgotten.id).updated == forgotten.updated
    assert answer(store, Action.RESTORE, forgotten).project == str(first)


def test_a_plain_folder_keeps_its_notes_when_it_becomes_a_repository(tmp_path, note, knows):
    (folder := tmp_path / "plain").mkdir()
    note(folder)
    assert knows(begun(folder)) and knows(folder.rename(tmp_path / "moved"))


def test_without_git_a_moved_folder_is_still_known(tmp_path, note, knows, monkeypatch):
    one, other = begun(tmp_path / "one"), begun(tmp_path / "other")
    monkeypatch.setenv("PATH", "")
    note(one)
    assert (knows(one.rename(tmp_path / "moved")), knows(other)) == (True, False)


def test_a_folder_is_recorded_only_once_it_has_a_memory_and_never_with_its_remotes_password(
    tmp_path, store, note, knows
):
    folder = begun(tmp_path / "till", "https://me:hunter2@git.example/till")
    assert (knows(folder), list(store.projects)) == (False, [])
    note(folder)
    assert "hunter2" not in repr(next(iter(store.projects)))


def test_a_question_that_names_a_project_finds_its_notes_only_from_outside_any(tmp_path, service, note):
    note(begun(tmp_path / "code/till")), note(begun(tmp_path / "code/garden"), "Beds are watered at dawn")
    (tmp_path / "diary").mkdir()
    note(tmp_path / "diary", "Entries are in Markdown")

    def found(query, folder):
        return recalled(service, query, Caller(project=folder and service.projects.key_of(str(tmp_path / folder))))

    for folder in ("", "code"):
        assert (
            found("Where does till store receipts?", folder) == found("what do you know about till", folder) == [NOTE]
        )
        assert found("Where are receipts stored?", folder) == []
    assert found("till receipts DuckDB", "code/garden") == found("till receipts DuckDB", "diary") == []
    assert "(in project till)" in service.giving.context("Are till's receipts stored in DuckDB?", Caller())


def test_merged_projects_stay_merged(tmp_path, service, note, knows):
    one, other = begun(tmp_path / "one", "https://git.example/one"), begun(tmp_path / "two", "https://git.example/two")
    note(one), note(other, "Orders are kept in Redis")
    service.projects.merge(str(other), str(one))
    commit(one), commit(other)
    assert knows(other) and knows(one, "Orders are kept in Redis")
    assert [project.title for project in service.projects.listed()] == ["one"]
