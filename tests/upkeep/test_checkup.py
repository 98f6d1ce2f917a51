import asyncio
import json
import shlex
import sqlite3
from contextlib import closing

import pytest

from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.settings import files
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.progress import Progress
from conch_desktop.model.memory import DAY
from conch_desktop.search.index import Index
from tests.support.story import PLANT


def connect(keeper, program=None):
    wiring = Wiring(str(keeper.home), program) if program else Wiring.of_this_conch(str(keeper.home))
    for name in ("codex", "opencode"):
        files.apply(assistants()[name].edits(wiring), connect=True)


def sql(keeper, statement):
    with closing(sqlite3.connect(keeper.home / "store.db")) as db, db:
        db.execute(statement)


def faults(keeper, step="run"):
    report = asyncio.run(getattr(keeper.service.checkup, step)(Progress()))
    return sorted(finding.name for finding in report.findings if finding.advice), report.repairs


@pytest.fixture
def healthy(keeper):
    keeper.home.chmod(0o700)
    keeper.store.vault.note_recovery_code_saved()
    keeper.say("Is vegan")
    keeper.say("Uses pnpm", project="/code/lantern")
    keeper.learn_from_a_page(PLANT)
    keeper.set("expiry_days", 30)
    connect(keeper)
    assert "opencode" in faults(keeper)[0]  # it hasn't been heard from
    keeper.store.assistants.note("opencode", "hook")
    asyncio.run(keeper.service.backups.back_up())
    assert faults(keeper) == ([], ())
    return keeper


def test_repair_mends_what_is_safe_and_says_so(healthy, open_store):
    known = healthy.known
    sql(healthy, "UPDATE memories SET sealed = x'00' WHERE rowid = (SELECT min(rowid) FROM memories)")
    sql(healthy, "DELETE FROM settings WHERE id = 'option:expiry_days'")
    (healthy.home / "store.db").chmod(0o644)
    healthy.service.finder._index.remove(healthy.catalog.all_usable()[0].id)
    healthy.clock.now += 3 * DAY
    connect(healthy, ("/gone/conch-desktop",))
    assert faults(healthy)[0] == ["backups", "codex", "index", "opencode", "permissions", "seals"]
    left, repairs = faults(healthy, "repair")
    assert (left, len(repairs)) == ([], 6)
    healthy.restart()
    assert (healthy.known, bool(healthy.store.vault.damage), healthy.store.settings.now.expiry_days) == (
        known,
        False,
        30,
    )


def test_what_only_the_person_can_settle_is_reported_and_left(healthy):
    healthy.set("level", "watch")
    sql(healthy, "DELETE FROM activity WHERE seq = 1")
    for number in range(10):
        healthy.learn_from_a_page(f"Room {number} has a skylight", "rooms.example")
    assert faults(healthy, "repair") == (["activity", "burst", "level"], ())


def test_the_canaries_notice_a_search_that_ignores_projects(healthy, monkeypatch):
    in_scope = Index._in_scope
    monkeypatch.setattr(Index, "_in_scope", lambda index, _: in_scope(index, None))
    assert faults(healthy)[0] == ["canaries"]


def test_the_hooks_of_an_earlier_release_are_renewed(healthy):
    hooks = assistants()["codex"].folder() / "hooks.json"
    renewed, wiring = hooks.read_text(), Wiring.of_this_conch(str(healthy.home))
    lines = (json.dumps(line) for line in (wiring.hook_line("codex"), shlex.join(wiring.hook("codex"))))
    hooks.write_text(renewed.replace(*lines))
    assert faults(healthy)[0] == ["codex"]
    left, (repair,) = faults(healthy, "repair")
    assert (left, "trust" in repair, hooks.read_text()) == ([], True, renewed)
