"""A project is the same repository on every computer."""

import shutil
import subprocess

import pytest
from msgspec.structs import replace

from conch_desktop.gate.consent import mint_consent
from conch_desktop.model.memory import Memory, new_id
from conch_desktop.settings.projects import project_scope
from tests.support.answers import import_memories
from tests.support.computers import settle


def repository(path, origin):
    path.mkdir(parents=True)
    for command in ("init -q", f"commit -q --allow-empty -m {new_id()}", f"remote add origin {origin}"):
        subprocess.run(
            ["git", "-c", "user.name=a", "-c", "user.email=a@b.example", *command.split()], cwd=path, check=True
        )
    return str(path)


def note(computer, folder, text):
    import_memories(computer.store, [Memory(new_id(), text, project=computer.projects.key_of(folder))])


def notes(computer, folder):
    return sorted(memory.text for memory in computer.catalog.usable_in(computer.projects.key_of(folder)))


def choose(computer, folder, **choices):
    changed = replace(computer.projects.get(computer.projects.key_of(folder)), **choices)
    computer.store.projects.change(changed, "project-renamed", mint_consent(project_scope(changed)))


@pytest.fixture
def clones(tmp_path):
    return (
        repository(tmp_path / "laptop/lantern", "git@code.example:ann/lantern.git"),
        repository(tmp_path / "server/src", "https://code.example/ann/lantern"),
    )


def test_a_clone_elsewhere_finds_the_notes_the_name_and_the_switch(pair, clones, tmp_path):
    one, other = pair
    note(one, clones[0], "The build needs Node 22")
    choose(one, clones[0], name="Lamp", is_off=True)
    shutil.rmtree(clones[0])  # it isn't on the other computer
    settle(one, other)
    project = other.projects.get(other.projects.key_of(clones[1]))
    assert (notes(other, clones[1]), project.title, project.is_off) == (["The build needs Node 22"], "Lamp", True)
    assert notes(other, repository(tmp_path / "laptop/lantern", "git@code.example:bob/other.git")) == []


def test_a_repository_that_both_knew_becomes_one_project(make_computer, clones):
    one, other = make_computer(), make_computer()
    for computer, folder, text in ((one, clones[0], "Uses tabs"), (other, clones[1], "Uses pnpm")):
        note(computer, folder, text), note(computer, folder, "The build needs Node 22")
    other.join(one.start())
    settle(one, other)
    assert notes(one, clones[0]) == notes(other, clones[1]) == ["The build needs Node 22", "Uses pnpm", "Uses tabs"]
    assert len(one.projects.listed()) == len(other.projects.listed()) == 1


@pytest.mark.parametrize("joins_first", [False, True])
def test_unrelated_repositories_at_one_path_stay_apart(make_computer, tmp_path, joins_first):
    one, other, path = make_computer(), make_computer(), tmp_path / "workspace"
    code = one.start()
    if joins_first:
        other.join(code)
    note(one, repository(path, "git@code.example:ann/lantern.git"), "Uses tabs")
    one.exchange()
    path.rename(tmp_path / "first")
    note(other, repository(path, "git@code.example:ann/shop.git"), "Uses pnpm")
    other.join(code)
    settle(one, other)
    assert notes(other, str(path)) == ["Uses pnpm"]
    shutil.rmtree(path), (tmp_path / "first").rename(path)
    assert notes(one, str(path)) == ["Uses tabs"]


@pytest.mark.parametrize("both_ways", [False, True])
def test_a_merge_travels_and_takes_late_notes_with_it(pair, tmp_path, both_ways):
    one, other = pair
    (here := tmp_path / "notes").mkdir(), (there := tmp_path / "Notizen").mkdir()
    note(one, str(here), "Uses tabs"), note(other, str(there), "Uses pnpm")
    settle(one, other)
    one.projects.merge(str(there), str(here))
    note(other, str(there), "Uses Rust")
    if both_ways:
        other.projects.merge(str(here), str(there))
    settle(one, other)
    assert notes(one, str(here)) == notes(other, str(there)) == ["Uses Rust", "Uses pnpm", "Uses tabs"]
