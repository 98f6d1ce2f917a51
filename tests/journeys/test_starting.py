import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import conch_desktop
from conch_desktop.app.startup import WordlessFormatter
from conch_desktop.bridge.client import Unreachable
from tests.support.isolation import INSTALLER_SETTINGS, environment
from tests.support.process import COMMAND, PASSPHRASE, PATIENCE, wait_for


def test_a_second_start_shows_the_running_one(desk, desk_app):
    app = desk_app.start("--background")
    assert app.run().returncode == 0
    desk.window("Conch")
    assert app.call("status")["state"] == "ready"


def test_callers_coming_and_going_while_the_window_is_built_and_used(app):
    for _ in range(3):
        for number in range(300):
            app.call("suggest", text=f"Likes tea {number}")
            app.call("internal.review" if number % 20 == 0 else "status")
        assert app.stop() == 0
        app.start()


def test_of_several_started_at_once_one_stays(make_app):
    app = make_app()
    processes = [subprocess.Popen([COMMAND], env=app.env) for _ in range(3)]
    try:
        wait_for(lambda: [process.poll() for process in processes].count(0) == 2, "two to leave")
        assert app.call("remember", text="Likes tea")["status"] == "remembered"
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize("folder", ["short", "long" * 40], ids=["short", "long"])
def test_the_socket_is_private_recovers_from_a_crash_and_is_removed(folder, make_app):
    app = make_app(folder).start()
    path = app.home / "conch.sock"
    stale = path.resolve()
    assert path.is_socket()
    assert path.stat().st_mode & 0o077 == 0
    app.kill()
    assert app.run("status").returncode == 1
    app.start()
    live = path.resolve()
    assert app.run("status").returncode == 0
    assert app.stop() == 0
    assert not any(map(os.path.lexists, (path, stale, live)))


@pytest.mark.parametrize("screen", [{}, {"DISPLAY": ":4711"}])
def test_with_no_screen_it_says_so_in_a_sentence(screen, make_app):
    app = make_app()
    del app.env["QT_QPA_PLATFORM"]
    app.env |= screen
    failed = app.run()
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "screen" in failed.stderr


def test_the_passphrase_file_is_utf8_however_it_ends(make_app):
    app = make_app().start()
    for content in (PASSPHRASE.encode(), f"{PASSPHRASE}\r\n".encode("utf-8-sig")):
        app.stop()
        (app.folder / "passphrase").write_bytes(content)
        app.start()
    app.stop()
    (app.folder / "passphrase").write_text("\n")
    assert "is empty" in app.run().stderr
    (app.folder / "passphrase").write_bytes(PASSPHRASE.encode("utf-16"))
    assert "isn't UTF-8" in app.run().stderr
    (app.folder / "passphrase").unlink()
    assert "No such file" in app.run().stderr


def test_the_log_has_the_place_of_a_failure_but_not_its_message():
    words = "Likes tea"
    try:
        raise KeyError(words)
    except KeyError:
        record = logging.makeLogRecord({"msg": "Failed", "exc_info": sys.exc_info()})
    line = WordlessFormatter().format(record)
    assert ("KeyError" in line, "test_starting.py" in line, words in line) == (True, True, False)


def test_the_installed_package_plays_the_demo_with_no_screen(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path / "site"]
    checkout = Path(__file__).parents[2]
    subprocess.run([*install, checkout], env=environment(tmp_path, **INSTALLER_SETTINGS), check=True, cwd=tmp_path)
    shipped = {path.name for path in (tmp_path / "site/conch_desktop/resources").iterdir()}
    assert {"conch.svg", "lookalikes.json"} <= shipped

    (tmp_path / "home").mkdir()
    env = environment(tmp_path / "home", PYTHONPATH=str(tmp_path / "site"))
    del env["QT_QPA_PLATFORM"]
    demo = subprocess.run(
        [tmp_path / "site/bin/conch-desktop", "demo"], env=env, capture_output=True, text=True, timeout=PATIENCE
    )
    assert (demo.returncode, demo.stderr) == (0, "")
    answers = [line.split(": ")[1] for line in demo.stdout.splitlines() if "Conch answers" in line]
    assert answers == ["remembered", "waiting", "declined"]
    assert "It would change where invoices go." in demo.stdout
    assert not list((tmp_path / "home").rglob("store.db"))


def test_after_an_upgrade_it_restarts_by_itself_and_hooks_go_on_working(desk, desk_app, tmp_path):
    site = tmp_path / "site"
    shutil.copytree(Path(conch_desktop.__file__).parent, site / "conch_desktop")
    shutil.copytree(Path(__file__).parents[2] / "resources", site / "conch_desktop/resources")
    (watcher := site / "conch_desktop/ui/shell/upgrades.py").write_text(watcher.read_text().replace("15_000", "100"))
    app = desk_app
    app.command, app.env["PYTHONPATH"] = str(Path(sys.executable).with_name("conch-desktop")), str(site)
    app.start("--background").call("remember", text="Likes tea")
    (site / "conch_desktop/__init__.py").write_text('__version__ = "9.9.9"\n')

    def version():
        with suppress(Unreachable):
            return app.call("status")["version"]
        return None

    wait_for(lambda: version() == "9.9.9", "the new release")
    assert (
        "Likes tea" in app.run("hook", "codex", stdin='{"session_id": "a", "hook_event_name": "SessionStart"}').stdout
    )
    assert app.stop() == 0
