import json
import os
import random
import shutil
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from conch_desktop.bridge.client import CallError, Client, Unreachable
from tests.faults.conftest import opened
from tests.support import clients, story
from tests.support.isolation import IN_CI
from tests.support.process import COMMAND, wait_for

ON_A_SMALL_DISK = 'mount -t tmpfs -o size=2m none "$CONCH_HOME" && cp -r "$1"/. "$CONCH_HOME" && exec "$2"'


def is_ready(home):
    try:
        with Client(str(home)) as client:
            return client.call("status")["state"] == "ready"
    except Unreachable:
        return False


def test_a_full_disk_gives_a_clear_error_and_saving_resumes_by_itself(light_app, home, tmp_path):
    if reason := clients.missing():
        (pytest.fail if IN_CI else pytest.skip)(f"a small disk takes a namespace: {reason}")
    app = light_app
    enclosed = ["unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK, "sh", home, COMMAND]
    app.process = subprocess.Popen(enclosed, env=app.env)
    disk = Path(f"/proc/{app.process.pid}/root{app.home}")
    (tmp_path / "d").symlink_to(disk)
    acknowledged, refused = {}, 0
    wait_for(lambda: is_ready(tmp_path / "d"))
    with Client(str(tmp_path / "d")) as client:
        for _ in range(3):
            with pytest.raises(OSError, match="No space"):
                (disk / "filler").write_bytes(bytes(2**22))
            for number in range(len(acknowledged) + refused, len(acknowledged) + refused + 30):
                try:
                    acknowledged[client.call("remember", text=f"Pot {number} is blue")["id"]] = f"Pot {number} is blue"
                except CallError as error:
                    assert (error.code, "full" in str(error)) == (-32005, True)
                    refused += 1
            assert len(json.loads(client.call("internal.export", format="json")["text"])["memories"]) == len(
                acknowledged
            )
            (disk / "filler").unlink()
            acknowledged[client.call("remember", text=f"Jug {refused} is red")["id"]] = f"Jug {refused} is red"
    shutil.copytree(disk, tmp_path / "left", ignore=shutil.ignore_patterns("*.sock"))
    store = opened(tmp_path / "left")
    assert ({m.id: m.text for m in store.catalog.all_usable()}, bool(store.vault.damage), refused > 0) == (
        acknowledged,
        False,
        True,
    )


def test_a_read_only_store_or_folder_is_named_and_work_resumes_by_itself(light_app):
    app = light_app
    if os.getuid() == 0:  # who could write anywhere
        app.command = str(app.folder / "unprivileged")
        Path(app.command).write_text(f'#!/bin/sh\nexec setpriv --bounding-set=-dac_override {COMMAND} "$@"\n')
        Path(app.command).chmod(0o700)
    app.home.chmod(0o500)
    failed = app.run()
    assert (failed.returncode, failed.stderr.count("\n"), str(app.home) in failed.stderr) == (1, 1, True)
    app.home.chmod(0o700)
    (app.home / "store.db").chmod(0o400)
    with pytest.raises(CallError, match="read-only"):
        app.start(state="locked").call("remember", text="Likes tea")
    (app.home / "store.db").chmod(0o600)
    app.wait_until("ready")
    app.home.chmod(0o500)
    app.call("remember", text="Likes tea")  # the store's own files are open already
    assert "Permission denied" in app.run("backup", str(app.folder / "copy")).stderr
    app.home.chmod(0o700)
    assert app.run("backup", str(app.folder / "copy")).returncode == 0
    app.kill()
    assert app.start().recalled("tea") == ["Likes tea"]


def harm_rows(path, earlier, chance, how):
    with closing(sqlite3.connect(path)) as db, db:
        (one, sealed), (other, others) = chance.sample(db.execute("SELECT id, sealed FROM memories").fetchall(), 2)
        if how == "swapped":
            db.executemany("UPDATE memories SET sealed = ? WHERE id = ?", [(others, one), (sealed, other)])
        elif how == "deleted":
            db.execute("DELETE FROM memories WHERE id = ?", [one])
        else:
            db.execute("UPDATE memories SET sealed = ? WHERE id = ?", chance.choice(earlier))


def test_no_changed_word_is_recalled_and_every_loss_is_reported(light_app, times, tmp_path):
    app, chance, outcomes = light_app, random.Random(11), Counter()
    story.play(app.start().call)
    gone = [app.call("remember", text=f"Jug {number} is red")["id"] for number in range(3)]
    with closing(sqlite3.connect(app.home / "store.db")) as db:
        earlier = [row for row in db.execute("SELECT sealed, id FROM memories") if row[1] in gone]
    for number, memory_id in zip(count(), gone):
        app.call("forget", id=memory_id)
        for shelf in range(6):
            app.call("remember", text=f"Pot {number}{shelf} is blue")

    def recalled():
        return set(app.recalled("pot jug vegetarian invoices", limit=50))

    true = recalled()
    app.stop()
    sound = shutil.copytree(app.home, tmp_path / "sound", ignore=shutil.ignore_patterns("backups"))
    data = (sound / "store.db").read_bytes()
    places = chance.sample([place for place, byte in enumerate(data) if byte], times(8, 1000))
    for harm in (*places, *["swapped", "deleted", "rolled back"] * times(1, 10)):
        shutil.rmtree(app.home)
        shutil.copytree(sound, app.home)
        if isinstance(harm, int):
            flipped = bytes([data[harm] ^ 1 << chance.randrange(8)])
            (app.home / "store.db").write_bytes(data[:harm] + flipped + data[harm + 1 :])
        else:
            harm_rows(app.home / "store.db", earlier, chance, harm)
        if app.start(state=None).call("status")["state"] == "locked":
            outcome = "it didn't open, and said why"
        else:
            assert (found := recalled()) <= true
            faults = {row["name"] for row in app.call("internal.doctor")["findings"] if not row["ok"]}
            outcome = "reported" if faults & {"seals", "activity"} else "no effect on any memory"
            assert outcome == "reported" or (found == true and isinstance(harm, int))
        outcomes["flipped" if isinstance(harm, int) else "rows", outcome] += 1
        app.kill()
    print(f"\nDamage, with no backup: {dict(outcomes)}")
