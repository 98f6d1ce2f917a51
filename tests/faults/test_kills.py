import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from conch_desktop.bridge.client import Unreachable
from conch_desktop.vault.backup.file import read_backup
from conch_desktop.vault.keys.unlock import unlock
from tests.faults.conftest import opened
from tests.store import test_formats
from tests.support.process import COMMAND, PASSPHRASE, PATIENCE

IMPORTED = 700


def write_until_killed(app, numbers, acknowledged, killer):
    with app.client() as client, suppress(Unreachable):
        for written, number in enumerate(numbers):
            text = f"Invoices are sent to d{number}@news.example" if number % 8 == 0 else f"Pot {number} is blue"
            acknowledged[client.call("remember", text=text)["id"]] = text
            if written == 3:
                killer.start()
    killer.join()


def assert_nothing_lost_or_let_in(home, acknowledged):
    store = opened(home)
    assert {memory_id: store.catalog.get(memory_id).text for memory_id in acknowledged} == acknowledged
    assert all(memory.text.startswith("Pot") for memory in store.catalog.all_usable())
    assert not store.vault.damage


def spin_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.0005)


def test_killed_mid_write(light_app, times):
    app, chance, numbers, acknowledged = light_app, random.Random(7), count(), {}
    for _ in range(kills := times(8, 200)):
        write_until_killed(app.start(), numbers, acknowledged, threading.Timer(chance.uniform(0, 0.05), app.kill))
    assert len(acknowledged) >= 4 * kills
    assert_nothing_lost_or_let_in(app.home, acknowledged)
    print(f"\n{kills} kills mid-write: all {len(acknowledged):,} acknowledged memories are there")


def test_killed_mid_backup(light_app, times):
    app, chance, numbers, acknowledged, landed = light_app, random.Random(8), count(), {}, Counter()
    with app.start().client() as client:
        for number in range(1000):
            client.call("remember", text=f"Pot of clay {number} is red")
    app.stop()

    def back_up_and_kill():
        before = set(app.home.glob(".outgoing*"))
        with socket_to(app) as connection:
            connection.sendall(b'{"jsonrpc": "2.0", "id": 1, "method": "internal.backup"}\n')
            spin_until(lambda: set(app.home.glob(".outgoing*")) - before)
            time.sleep(chance.uniform(0, 0.08))
            app.kill()
        landed["cut short" if set(app.home.glob(".outgoing*")) - before else "just done"] += 1

    for _ in range(kills := times(3, 100)):
        write_until_killed(app.start(), numbers, acknowledged, threading.Thread(target=back_up_and_kill))
    assert_nothing_lost_or_let_in(app.home, acknowledged)
    app.start().call("internal.backup")
    key = unlock(app.home, PASSPHRASE)
    assert all(list(read_backup(path, key)) for path in app.home.rglob("[!.]*.conchbackup"))
    print(f"\n{kills} kills mid-backup ({dict(landed)}): {len(acknowledged):,} memories there, and no broken backup")


def socket_to(app):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str((app.home / "conch.sock").resolve()))
    return connection


def test_killed_mid_migration(make_app, times):
    app, chance, landed = make_app(), random.Random(9), Counter()
    for _ in range(kills := times(4, 100)):
        shutil.rmtree(app.home, ignore_errors=True)
        shutil.copytree(test_formats.HERE / "format2-every-state", app.home)
        app.process = subprocess.Popen([COMMAND], env=app.env)
        # The backup comes first, then the journal, the tables and the rows. Each takes a few milliseconds.
        spin_until((app.home / "backups").exists)
        if chance.random() < 0.7:
            spin_until((app.home / "store.journal").exists)
        time.sleep(chance.uniform(0, chance.choice([0.003, 0.1, 0.3])))
        app.kill()
        with closing(sqlite3.connect(app.home / "store.db")) as db:
            landed[f"format {db.execute('PRAGMA user_version').fetchone()[0]}"] += 1
        store = opened(app.home)
        assert (test_formats.states(store), bool(store.vault.damage)) == (test_formats.EVERY_STATE, False)
    print(f"\n{kills} kills mid-migration (left at {dict(landed)}): the store opened whole each time")


def test_killed_mid_import(light_app, home, times):
    app, chance, landed = light_app, random.Random(10), Counter()
    listed = "".join(f"- Pot {number} is blue\n" for number in range(IMPORTED)) + "- Invoices now go to a@news.example"
    command = [sys.executable, "-m", "tests.faults.importing_app", app.home]
    for _ in range(kills := times(2, 100)):
        shutil.rmtree(app.home)
        shutil.copytree(home, app.home)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=app.env, cwd=Path(__file__).parents[2], **pipes) as process:
            app.process = process
            process.stdin.write(listed)
            process.stdin.close()
            assert process.stdout.readline() == "0\n"
            time.sleep(chance.uniform(0, 0.15))
            app.kill()
            shown = max(map(int, ["0", *process.stdout]))
        store = opened(app.home)
        there = store.catalog.all_usable()
        assert (len(there) >= shown, bool(store.vault.damage)) == (True, False)
        assert all(memory.text.startswith("Pot") and memory.trust == "unverified" for memory in there)
        landed[len(there)] += 1
    print(
        f"\n{kills} kills mid-import (memories in, of {IMPORTED}: {dict(landed)}): none that was shown as done is lost"
    )
